"""Options that several commands share."""

import click

from daimon.model.settings import Level


def _level(context: click.Context, parameter: click.Parameter, text: str | None) -> Level | None:
    names = {name: level for level in Level for name in (level.name, level.word)}
    if text is not None and text.upper() not in names:
        raise click.BadParameter("give L0, L1, L2, L3 or L4")
    return None if text is None else names[text.upper()]


ceiling_option = click.option(
    "--ceiling", metavar="L0..L4", callback=_level, help="Replaces the saved ceiling for this process."
)
