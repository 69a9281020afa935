"""Stand-ins for IBus and Fcitx 5, on the desktop's own bus, that answer as those do."""

import subprocess
import sys
from pathlib import Path

import pytest
from xcffib.xproto import Atom

from daimon.model.errors import Unsupported
from tests.x11.helpers import Painter, type_text

SERVICE = """if True:
    import asyncio, sys
    from dbus_fast import Message, Variant
    from dbus_fast.aio import MessageBus

    def answer(call):
        if call.member == "CurrentInputMethod":
            return Message.new_method_return(call, "s", [sys.argv[2]])
        if call.member == "GetGlobalEngine":
            description = Variant("(sa{sv}s)", ["IBusEngineDesc", {}, sys.argv[2]])
            return Message.new_method_return(call, "v", [description])

    async def serve():
        bus = await MessageBus().connect()
        bus.add_message_handler(answer)
        await bus.request_name(sys.argv[1])
        print(flush=True)
        await bus.wait_for_disconnect()

    asyncio.run(serve())
"""


@pytest.mark.parametrize(
    ("service", "plain", "composing"),
    [("org.freedesktop.IBus", "xkb:us::eng", "libpinyin"), ("org.fcitx.Fcitx5", "keyboard-us", "pinyin")],
)
def test_nothing_is_typed_through_an_engine_that_composes(
    rig, ports, stage, start, enter, service, plain, composing
):
    painter = enter(Painter())
    painter.set(painter.screen.root, "XIM_SERVERS", [painter.atom("@server=any")], Atom.ATOM)
    address = Path(rig.env["HOME"], f".config/ibus/bus/machine-unix-{rig.env['DISPLAY'][1:]}")
    address.parent.mkdir(parents=True, exist_ok=True)
    address.write_text(f"IBUS_ADDRESS={rig.env['DBUS_SESSION_BUS_ADDRESS']}\n")

    engine = start(sys.executable, "-c", SERVICE, service, composing, stdout=subprocess.PIPE)
    engine.stdout.readline()
    with pytest.raises(Unsupported, match="input method"):
        type_text(ports, "lost")
    engine.kill()
    engine.wait()
    start(sys.executable, "-c", SERVICE, service, plain, stdout=subprocess.PIPE).stdout.readline()
    type_text(ports, "nihao 123")
    assert stage.value("name") == "nihao 123"
