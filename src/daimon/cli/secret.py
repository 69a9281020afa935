import sys

import click

from daimon.cli.terminal import say
from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.places import Place, Program, Site
from daimon.policy.applications import BROWSERS, spellings
from daimon.policy.rule_names import called, identifiers
from daimon.server.known import known_here
from daimon.store.keystore import LONGEST, KeyStore, Stored, checked_name, checked_value

_MOST_NAMES = 400
"""In characters, all together."""


@click.group("secret")
def command() -> None:
    """Keep passwords that the assistant can enter but never sees, each for one site or application."""


@command.command("set", context_settings={"allow_extra_args": True})
@click.argument("name")
@click.option("--site", metavar="HOST", help="Only on this host. *.HOST adds the hosts below it.")
@click.option("--app", metavar="APP", help="Only in this application.")
@click.option("--force", is_flag=True, help="Take APP although nothing here goes by that name.")
@click.pass_context
def set_secret(context: click.Context, name: str, site: str | None, app: str | None, force: bool) -> None:
    """Store a secret in the system's key store. It is asked for, or read from standard input."""
    if context.args:  # click's own error would print them
        raise InvalidArguments("A secret is never an argument. Type it at the prompt, or pipe it in.")
    name, place, store = checked_name(name), _place(site, app, force), KeyStore()
    known = store.names()  # before the person types anything
    store.set(name, Stored(place, checked_value(_read_value())))
    say(f"{'Replaced' if name in known else 'Stored'} {name}, for {_in_words(place)} only.")
    say(f'The assistant enters it with main_fill(secret: "{name}"). You are asked the first time.')


@command.command("list")
def list_secrets() -> None:
    """Show each secret's name and place, never its value."""
    places = KeyStore().places()
    for name, place in places.items():
        say(f"{name:{max(map(len, places))}}  {_in_words(place) if place else 'unreadable: store it again'}")
    if not places:
        say("No secret is stored. Add one with `daimon secret set NAME --site HOST`.")


@command.command("remove")
@click.argument("name")
def remove_secret(name: str) -> None:
    """Delete a secret from the key store."""
    if not KeyStore().remove(name := checked_name(name)):
        raise DaimonError(f"There is no secret named {name}. See `daimon secret list`.")
    say(f"Removed {name}.")


def _read_value() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Secret", hide_input=True, confirmation_prompt=True, err=True))
    # PowerShell puts a byte-order mark first.
    piped = sys.stdin.buffer.read(4 * LONGEST + 8).decode("utf-8-sig", "surrogateescape")
    return piped.removesuffix("\n").removesuffix("\r")


def _place(site: str | None, app: str | None, force: bool) -> Place:
    if (site is None) == (app is None):
        raise InvalidArguments("Name one place for it: --site bank.example, or --app thunderbird.")
    if site is None:
        return _program((app or "").strip(), force)
    if (parsed := Site.parse(site)) is None:
        raise InvalidArguments("That is no host. Give one such as bank.example, or paste a page's address.")
    return parsed


def _program(name: str, force: bool) -> Program:
    if not name or not name.isprintable() or len(name) > _MOST_NAMES:
        raise InvalidArguments("Name one application, such as --app thunderbird.")
    known = known_here()
    installed, titled = called(name, known.applications), known.titled(name)
    if len({identifiers(each) for each in installed}) > 1:
        several = ", ".join(f"{each.name} ({identifiers(each)[0]})" for each in installed[:5])
        raise InvalidArguments(f"Several applications go by that name: {several}. Name one.")
    if installed:
        names = identifiers(installed[0])
    elif known.meaning(name) or force:
        names = (name,)
    elif len(titled) == 1:
        names = (titled[0],)
    else:
        nearest = f" Nearest: {', '.join(near)}." if (near := known.nearest(name)) else ""
        raise InvalidArguments(
            f"No installed or open application is called {name!r}, so nothing was stored.{nearest} "
            "Open the application and try again, or take the name as it is with --force."
        )
    if not spellings(*names).isdisjoint(BROWSERS):
        raise InvalidArguments("In a browser, any page could ask for it. Use --site HOST.")
    return Program(tuple(dict.fromkeys(" ".join(each.casefold().split()) for each in names)))


def _in_words(place: Place) -> str:
    return f"the {'site' if isinstance(place, Site) else 'application'} {place}"
