import contextlib
import gc
import importlib
import re
import shlex
import sys

import click

from daimon.cli.options import ceiling_option, verbose_option
from daimon.model.settings import Level
from daimon.store.diagnostics import keep_log
from daimon.store.paths import data_root

_SIDES = range(200, 8193)


@click.command("serve")
@ceiling_option
@verbose_option
@click.option("--find-desktop", is_flag=True, help="Look up your graphical login if the client passed none.")
@click.option(
    "--virtual", metavar="[WxH]", is_flag=False, flag_value="1920x1080", help="Use a private desktop (Linux)."
)
@click.option("--run", metavar="CMD", default="", help="Start this program on the private desktop.")
@click.option("--watch", is_flag=True, help="Show the private desktop in a view-only window.")
def command(
    ceiling: Level | None, verbose: bool, find_desktop: bool, virtual: str | None, run: str, watch: bool
) -> None:
    """Speak MCP on standard input and output. Your client starts this."""
    if virtual is None and (run or watch):
        raise click.UsageError("--run and --watch need --virtual.")
    if virtual is not None and sys.platform != "linux":
        raise click.UsageError("--virtual works on Linux only.")
    root = data_root()  # before a private desktop changes HOME
    keep_log(root, verbose=verbose)
    cleanup = contextlib.ExitStack()
    open_desktop = None
    if sys.platform == "linux" and (virtual is not None or find_desktop):
        desktops = importlib.import_module("daimon.server.desktops")
        open_desktop = desktops.open_found
        if virtual is not None:
            private = desktops.virtual(_size(virtual), _words(run), watch=watch, find=find_desktop)
            open_desktop = cleanup.enter_context(private)
    # Loaded here so that `daimon --help` does not wait for it. Imports make no garbage worth collecting.
    gc.disable()
    protocol = importlib.import_module("daimon.server.protocol")
    gc.freeze()
    gc.enable()
    protocol.serve(protocol.Daimon(root, ceiling, open_desktop), cleanup.close)


def _size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"([0-9]{1,5})[xX]([0-9]{1,5})", text)
    if size is None or int(size[1]) not in _SIDES or int(size[2]) not in _SIDES:
        raise click.BadParameter("write it as 1280x800, each side from 200 to 8192", param_hint="--virtual")
    return int(size[1]), int(size[2])


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--run") from None
