"""Options that several commands share."""

import click

from daimon.model.settings import Level
from daimon.store.schema import level_named


def _level(context: click.Context, parameter: click.Parameter, text: str | None) -> Level | None:
    if text is None:
        return None
    if (level := level_named(text)) is None or text != text.strip():
        raise click.BadParameter("give L0, L1, L2, L3 or L4")
    return level


ceiling_option = click.option(
    "--ceiling", metavar="L0..L4", callback=_level, help="Replaces the saved ceiling for this process."
)
verbose_option = click.option("--verbose", is_flag=True, help="Write every step to the diagnostic log.")
