import contextlib
import gc
import importlib
import re
import shlex
import sys
from types import ModuleType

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
    protocol = _load_protocol()
    protocol.serve(protocol.Daimon(root, ceiling, open_desktop), cleanup.close)


def _load_protocol() -> ModuleType:
    """Late, so that `daimon --help` does not wait for it. Some clients give a server only a second."""
    gc.disable()  # imports make no garbage worth collecting
    # The SDK defines hundreds of models, of which a server uses a few. Each is then built on first use.
    defaults = importlib.import_module("pydantic").BaseModel.model_config
    defaults["defer_build"] = True
    protocol = importlib.import_module("daimon.server.protocol")
    del defaults["defer_build"]
    gc.freeze()
    gc.enable()
    return protocol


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
