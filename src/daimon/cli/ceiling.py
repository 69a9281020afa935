import re
import time
from pathlib import Path

import click

from daimon.cli.terminal import say
from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.settings import Level
from daimon.store import paths
from daimon.store.brake import Brake
from daimon.store.ceiling_file import read_ceiling, set_ceiling
from daimon.store.schema import level_named

MEANINGS = {
    Level.L0: "looks and reads; never acts",
    Level.L1: "also hovers, scrolls and arranges windows",
    Level.L2: "also clicks and types; refuses what can't be undone",
    Level.L3: "also sends, pays or deletes, each time after you allow it in a dialog",
    Level.L4: "does all of that without asking",
}
_L4_SECONDS = 30 * 60
_MAX_SECONDS = 24 * 3600


@click.command("ceiling")
@click.argument("level", required=False)
@click.option("--for", "duration", metavar="TIME", help="Go back afterwards: 90s, 30m, 1h30m; 24h at most.")
def command(level: str | None, duration: str | None) -> None:
    """Show or set how far the assistant may go.

    LEVEL is L0 to L4. Every running server that is higher drops to it, whatever its --ceiling.
    L4 always expires, after 30 minutes unless --for says otherwise.
    """
    root = paths.data_root()
    if level is not None:
        _set(root, level, duration)
    elif duration is not None:
        raise InvalidArguments("--for needs a level, as in `daimon ceiling L3 --for 30m`.")
    else:
        _show(root)
    if Brake(root).stopped():
        say("The hands are stopped, whatever the ceiling, until you run `daimon resume`.")


def _set(root: Path, name: str, duration: str | None) -> None:
    level = level_named(name)
    if level is None:
        levels = ", ".join(f"{each.name} ({each.word})" for each in Level)
        raise InvalidArguments(f"Unknown level {name[:40]!r}. Give one of {levels}.")
    default = _L4_SECONDS if level is Level.L4 else None
    set_ceiling(root, level, default if duration is None else _seconds(duration))
    _show(root)
    say("Running servers that were higher have dropped to it.")
    if level:
        say("Those that are lower ask you at their next action, and never pass their own --ceiling.")


def _seconds(duration: str) -> int:
    parts = re.fullmatch(
        r"(?:(\d{1,6})h)?(?:(\d{1,6})m(?:in)?)?(?:(\d{1,6})s)?", duration.lower().replace(" ", "")
    )
    hours, minutes, seconds = map(int, parts.groups("0")) if parts else (0, 0, 0)
    total = hours * 3600 + minutes * 60 + seconds
    if not 0 < total <= _MAX_SECONDS:
        raise InvalidArguments("--for takes a time from 1s to 24h, with its unit: 90s, 30m, 1h30m.")
    return total


def _show(root: Path) -> None:
    state = read_ceiling(root)
    say(f"{state.level.name} ({state.level.word}): the assistant {MEANINGS[state.level]}.")
    if state.problem:
        raise DaimonError(f"{state.problem} Until then, nothing acts.")
    if state.expires:
        until = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(state.expires))
        say(f"It expires at {until}, and goes back to {state.saved.name}.")
