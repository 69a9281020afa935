import click

from daimon.cli.terminal import say
from daimon.model.errors import InvalidArguments
from daimon.model.hosts import site_of
from daimon.server.known import known_here
from daimon.store import paths
from daimon.store.editing import protect_app, protect_site, require_editable


@click.command("protect")
@click.argument("app", required=False)
@click.option("--site", metavar="HOST", help="Protect browser tabs on this host and below it.")
@click.option("--force", is_flag=True, help="Add APP although nothing here goes by that name.")
def command(app: str | None, site: str | None, force: bool) -> None:
    """Hide an application or a site from the assistant, and keep its hands off it.

    APP is the application's name in the menu or in the title of its open window, or its program, window
    class or bundle id, in any letter case.
    """
    if (app is None) == (site is None):
        raise InvalidArguments(
            "Name one application or one site: `daimon protect signal`, or `--site bank.example`."
        )
    root = paths.data_root()
    require_editable(root)
    if site is not None:
        name = site_of(site)
        if not name:
            raise InvalidArguments(
                "That is no host. Give one such as bank.example, or paste a page's address."
            )
        added, meaning = protect_site(root, name), f"browser tabs on {name} and on every host below it"
    else:
        name, meaning = _identified((app or "").strip(), force)
        added = protect_app(root, name)
    file = root / paths.EXCLUSIONS
    say(
        f"Added {name} to {file}. Running servers apply it from their next call."
        if added
        else f"{name} is already in {file}."
    )
    say(f"It matches {meaning}." if meaning else "It matches nothing that is installed or open now.")


def _identified(name: str, force: bool) -> tuple[str, str]:
    """What to write in the file, and what that stands for."""
    if not name or not name.replace("\xa0", " ").isprintable() or len(name) > 1000:
        raise InvalidArguments("Name one application, such as `daimon protect signal`.")
    known = known_here()
    if (meaning := known.meaning(name)) or force:
        return name, meaning
    titled = known.titled(name)
    if len(titled) == 1:
        return titled[0], f"every window of {titled[0]}, which shows the window of that title"
    if titled:
        raise InvalidArguments(
            f"Windows of several applications have that title: {', '.join(titled)}. Name one."
        )
    nearest = f" Nearest: {', '.join(near)}." if (near := known.nearest(name)) else ""
    site = f" For a site, use --site {name}." if "." in name and site_of(name) else ""
    raise InvalidArguments(
        f"No installed or open application is called {name!r}, so nothing was protected.{nearest}{site} "
        "Open the application and try again, or add the name as it is with --force."
    )
