import click

from daimon.store.brake import Brake
from daimon.store.paths import data_root


@click.command("resume")
def command() -> None:
    """Let servers act again after `daimon stop`."""
    brake = Brake(data_root())
    was_stopped = brake.stopped()
    brake.resume()
    click.echo(
        "Resumed. Servers act again, within their ceilings." if was_stopped else "Nothing was stopped."
    )
