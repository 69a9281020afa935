import click

from daimon.cli.terminal import say
from daimon.store import paths
from daimon.store.editing import protect_app


@click.command("protect")
@click.argument("app")
def command(app: str) -> None:
    """Hide an application from the assistant, and keep its hands off it.

    APP is a bundle id, an executable's name or path, a window class or an app id, in any letter case.
    `daimon call touche_windows` shows these as `bundle`.
    """
    root = paths.data_root()
    if protect_app(root, app):
        say(f"Added {app} to {root / paths.EXCLUSIONS}. Running servers apply it from their next call.")
    else:
        say(f"{app} is already in {root / paths.EXCLUSIONS}.")
