"""Printing text that others wrote."""

import sys

import click


def say(line: str = "", *, error: bool = False) -> None:
    """Spells out control characters, and those that the terminal's encoding lacks."""
    if not line.isprintable():
        line = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)
    encoding = (sys.stderr if error else sys.stdout).encoding or "utf-8"
    click.echo(line.encode(encoding, "backslashreplace").decode(encoding), err=error)
