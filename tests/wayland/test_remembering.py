"""Consent that is restored, against a stand-in: the portal of GNOME 43 can't remember."""

import contextlib
import os
import stat
from unittest import mock

import pytest
from dbus_fast import Message, Variant

from daimon.backends.linux.loop import Loop
from daimon.backends.linux.wayland.parts import Manager
from daimon.backends.linux.wayland.portal import bus
from daimon.backends.linux.wayland.portal.session import Consent
from daimon.model.errors import PermissionDenied
from tests.support.waiting import wait_for
from tests.wayland.desktops import Headless


class Portal(Headless):
    """Grants every session, with a new token each time."""

    def start(self):
        self.offered = []
        self.loop = Loop("The stand-in portal is not answering.")
        with mock.patch.dict(os.environ, self.env):
            self.bus = self.loop.run(bus.connect(), 30)
        self.bus.add_message_handler(self.answer)
        self.loop.run(self.bus.request_name(bus.PORTAL), 30)

    def answer(self, call):
        if call.path != bus.PATH:
            return None
        if call.member == "Get":
            return Message.new_method_return(call, "v", [Variant("u", 2)])
        options = {key: value.value for key, value in call.body[-1].items()}
        if call.member == "SelectDevices":
            self.offered.append((options["persist_mode"], options.get("restore_token")))
        results = {"session_handle": "/session", "restore_token": f"token{len(self.offered)}"}
        request = f"/request/{options['handle_token']}"
        self.signal(
            request, "Request", "Response", "ua{sv}", 0, {k: Variant("s", v) for k, v in results.items()}
        )
        return Message.new_method_return(call, "o", [request])

    def signal(self, path, interface, member, signature, *body):
        self.bus.send(
            Message.new_signal(path, f"org.freedesktop.portal.{interface}", member, signature, [*body])
        )

    async def stop_sharing(self):
        self.signal("/session", "Session", "Closed", "a{sv}", {})


def test_consent_is_restored_until_the_person_stops_sharing(enter):
    portal = enter(Portal())
    enter(contextlib.closing(portal.loop))
    enter(mock.patch.dict(os.environ, portal.env, clear=True))
    with contextlib.closing(Consent(Manager())) as earlier:
        earlier.session()
    assert stat.S_IMODE((portal.home / ".local/state/daimon/portal-consent").stat().st_mode) == 0o600

    consent = enter(contextlib.closing(Consent(Manager())))
    consent.session()
    portal.loop.run(portal.stop_sharing(), 30)
    wait_for(lambda: not consent.granted)
    with pytest.raises(PermissionDenied, match="was stopped"):
        consent.session()
    consent.session()
    assert portal.offered == [(2, None), (2, "token1"), (2, None)]
