"""The doctor's checks. None of them asks the person for consent."""

from collections.abc import Callable

from daimon.backends.linux.wayland.compositor import Compositor, Login
from daimon.backends.linux.wayland.portal import bus, pipewire
from daimon.backends.linux.wayland.portal.camera import PortalCamera
from daimon.backends.linux.wayland.portal.devices import PortalDevices
from daimon.backends.linux.xkb import library as xkb_library
from daimon.model.errors import DaimonError
from daimon.model.system import Check


def checks(login: Login) -> list[Check]:
    display = _check(
        "display", lambda: _displays(login.compositor()), "No compositor with a display answers."
    )
    if not display.ok:
        return [display]
    compositor = login.compositor()
    return [
        display,
        _check("capture", lambda: _capture(compositor), "The screen can't be captured."),
        _check("input", lambda: _input(compositor), "The pointer and keyboard can't be driven."),
        _check(
            "windows",
            lambda: f"{len(compositor.manager.stack())} placed",
            "Windows can't be placed, so a snapshot is all tint whenever one may have to be protected.",
        ),
        _check("clipboard", lambda: _clipboard(compositor), "The clipboard can't be reached."),
    ]


def _check(name: str, describe: Callable[[], str], failure: str) -> Check:
    try:
        return Check(name, True, describe())
    except DaimonError as error:
        return Check(name, False, failure, str(error))


def _displays(compositor: Compositor) -> str:
    shapes = (f"{o.bounds.width}x{o.bounds.height} at scale {o.scale:g}" for o in compositor.outputs.now())
    return f"Wayland, {compositor.wire.path.name}: {', '.join(shapes)}"


def _capture(compositor: Compositor) -> str:
    if not isinstance(compositor.camera, PortalCamera):
        return "wlr-screencopy"
    pipewire.library()
    compositor.consent.portal_version(bus.SCREEN_CAST)
    return f"ScreenCast portal; {_consent(compositor)}"


def _input(compositor: Compositor) -> str:
    if not isinstance(compositor.devices, PortalDevices):
        return "virtual pointer and keyboard"
    xkb_library()
    return f"RemoteDesktop portal; {_consent(compositor)}"


def _consent(compositor: Compositor) -> str:
    remembers = compositor.consent.portal_version(bus.REMOTE_DESKTOP) >= bus.REMEMBERING_VERSION
    if compositor.consent.granted:
        return "the person has allowed it"
    return "the desktop asks the person " + ("once" if remembers else "each time the server starts")


def _clipboard(compositor: Compositor) -> str:
    compositor.selection.offer()
    return "reachable"
