"""The `daimon` command. Each subcommand is a module, loaded only when it is asked for."""

import importlib

import click

from daimon import __version__
from daimon.cli.terminal import say
from daimon.model.errors import DaimonError, InvalidArguments

_COMMANDS = ("setup", "doctor", "ceiling", "protect", "secret", "stop", "resume", "audit", "serve", "call")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except DaimonError as error:
            say(str(error), error=True)
            ctx.exit(2 if isinstance(error, InvalidArguments) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="daimon")
def main() -> None:
    """Sight, touch and hands on your desktop for an AI assistant, within limits that you set."""
