import click

from daimon.store.brake import Brake
from daimon.store.paths import data_root


@click.command("stop")
def command() -> None:
    """Halt every server's hands at once, until `daimon resume`."""
    Brake(data_root()).stop()
    click.echo("Stopped. No server acts until you run `daimon resume`.")
