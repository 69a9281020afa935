"""Asks IBus and Fcitx 5 whether they would turn keys into other text, as pinyin does."""

from __future__ import annotations

import asyncio
import contextlib
import os
import re
from pathlib import Path

from daimon.backends.linux.atspi.connection import Connection
from daimon.backends.linux.atspi.protocol import DAEMON, DAEMON_PATH, Call
from daimon.backends.linux.sockets import session_bus
from daimon.model.diagnostics import ignoring, swallowed

_IBUS = "org.freedesktop.IBus"
_FCITX = "org.fcitx.Fcitx5"
_PLAIN_LAYOUTS = ("xkb:", "keyboard-")
_ANSWER_SECONDS = 1.0


def is_composing(display: str, xim_runs: bool) -> bool:
    """With neither of them there, it connects to nothing. One that doesn't answer may be composing."""
    ibus = _ibus_addresses(display)
    if not ibus and not xim_runs:
        return False
    try:
        engines = asyncio.run(asyncio.wait_for(_engines(ibus, xim_runs), _ANSWER_SECONDS))
    except TimeoutError:
        swallowed()
        return True
    return any(engine and not engine.startswith(_PLAIN_LAYOUTS) for engine in engines)


async def _engines(ibus: list[str], xim_runs: bool) -> list[str]:
    questions = [(address, _ibus_engine) for address in ibus] + [(session_bus(), _fcitx_engine)] * xim_runs
    engines = []
    for address, ask in questions:
        # An address may outlive what listened there.
        with ignoring(OSError), contextlib.closing(await Connection.to(address)) as bus:
            engines.append(await ask(bus))
    return engines


async def _ibus_engine(bus: Connection) -> str:
    description = await bus.ask(_IBUS, "/org/freedesktop/IBus", Call(_IBUS, "GetGlobalEngine"))
    return str(description[2]) if description else ""


async def _fcitx_engine(bus: Connection) -> str:
    # A call to its name would start it.
    if not await bus.ask(DAEMON, DAEMON_PATH, Call(DAEMON, "NameHasOwner", "s", (_FCITX,))):
        return ""
    return (
        await bus.ask(_FCITX, "/controller", Call("org.fcitx.Fcitx.Controller1", "CurrentInputMethod")) or ""
    )


def _ibus_addresses(display: str) -> list[str]:
    number = display.rpartition(":")[2].partition(".")[0]
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "ibus/bus")
    files = [file.read_text(errors="replace") for file in folder.glob(f"*-unix-{number}")]
    return re.findall(r"^IBUS_ADDRESS=(.+)", "\n".join(files), re.MULTILINE)
