import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import click

from daimon.cli.ceiling import MEANINGS
from daimon.cli.terminal import say
from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.settings import Level
from daimon.store import login_environment, paths
from daimon.store.ceiling_file import read_ceiling, set_ceiling
from daimon.store.clients import registration
from daimon.store.clients.catalogue import ANY_APPROVAL, APPROVALS, Client, known_clients

_Pending = list[tuple[Client, registration.Change]]


@click.command("setup")
@click.argument("names", metavar="[CLIENT]...", nargs=-1)
@click.option("--remove", is_flag=True, help="Take Daimon's entry out instead.")
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
def command(names: tuple[str, ...], remove: bool, dry_run: bool) -> None:
    """Register Daimon with MCP clients.

    CLIENT is claude-code, claude-desktop, cursor, vscode, codex, gemini or windsurf.
    The default is every one that is installed.
    """
    clients = _choose(names)
    executable = None if remove else _executable()
    if not clients and remove:
        say("No MCP client was found, so there is nothing to remove.")
        return
    if not clients:
        entry = json.dumps({"command": executable, "args": registration.ARGUMENTS}, ensure_ascii=False)
        raise DaimonError(
            f"No MCP client was found. Name one, as in `daimon setup cursor`, "
            f"or give yours this server: {entry}"
        )
    failures: list[DaimonError] = []
    pending = _preview(clients, executable, failures)
    asking = not dry_run and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    if dry_run:
        say("Dry run: nothing was written.")
    elif pending and asking and not click.confirm("Make these changes?", default=True):
        say("Nothing was written.")
        return
    else:
        _write(pending, executable, failures)
    # Other clients may still need it, unless all are removed.
    if sys.platform == "linux" and len(failures) < len(clients) and not (remove and names):
        _settle_browsers(remove, dry_run)
    if not remove and len(failures) < len(clients):
        _explain_approvals(clients)
        _offer_ceiling(asking)
    if failures:
        raise DaimonError(" ".join(map(str, failures)))


def _choose(names: tuple[str, ...]) -> list[Client]:
    clients = known_clients(sys.platform, Path.home(), os.environ)
    if not names:
        return [client for client in clients if client.installed]
    spellings = {_squeezed(text): client.name for client in clients for text in (client.name, client.title)}
    if unknown := [name for name in names if _squeezed(name) not in spellings]:
        known = ", ".join(dict.fromkeys(spellings.values()))
        raise InvalidArguments(f"Unknown client {unknown[0][:40]!r}. Give one of {known}.")
    chosen = {spellings[_squeezed(name)] for name in names}
    return [client for client in clients if client.name in chosen]


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _executable() -> str:
    """Absolute, since clients have their own PATH. A link is kept, since upgrades move its target."""
    started = os.path.abspath(sys.argv[0])
    folders = [os.path.dirname(started)] if Path(started).stem == "daimon" else []
    for folder in (*folders, sysconfig.get_path("scripts")):
        if found := shutil.which(os.path.join(folder, "daimon.exe" if sys.platform == "win32" else "daimon")):
            return found
    raise DaimonError("The `daimon` command is not installed. Install it with `uv tool install` or `pipx`.")


def _plan(client: Client, executable: str | None) -> registration.Change:
    # A client would not pass the variable on, and the server would then read other settings.
    environment = {"DAIMON_DATA_DIR": str(paths.data_root())} if os.environ.get("DAIMON_DATA_DIR") else {}
    return registration.plan(client, executable, environment)


def _preview(clients: list[Client], executable: str | None, failures: list[DaimonError]) -> _Pending:
    pending = []
    for client in clients:
        try:
            change = _plan(client, executable)
        except DaimonError as error:
            failures.append(error)
            say(f"{client.title}: left alone.")
            continue
        summary = change.summary
        unchanged = "already set up in" if executable else "no entry in"
        say(f"{client.title}: {client.file}" if summary else f"{client.title}: {unchanged} {client.file}")
        for line in summary:
            say(f"  {line}")
        if summary:
            pending.append((client, change))
    return pending


def _write(pending: _Pending, executable: str | None, failures: list[DaimonError]) -> None:
    for client, shown in pending:
        try:
            # A running client may have saved its file while the person was reading.
            change = _plan(client, executable) if shown.outdated() else shown
            backup = registration.apply(change) if change.summary else None
        except DaimonError as error:
            failures.append(error)
        else:
            say(f"Updated {client.title}; restart it." + (f" Backup: {backup}" if backup else ""))


def _explain_approvals(clients: list[Client]) -> None:
    say()
    say(
        "A client asks before most calls, though Daimon itself holds back what is irreversible. To stop that:"
    )
    for name, title in {client.name: client.title for client in clients}.items():
        say(f"  {title}: {APPROVALS.get(name, ANY_APPROVAL)}")


def _settle_browsers(remove: bool, dry_run: bool) -> None:
    file = login_environment.file()
    if file.exists() != remove:
        return
    if dry_run:
        say(f"Accessibility for Chromium and Electron: would {'remove' if remove else 'write'} {file}")
    elif remove:
        login_environment.remove()
        say(f"Removed {file}.")
    else:
        login_environment.write()
        say(f"Wrote {file}. From your next login, Chromium and Electron show Daimon their controls.")


def _offer_ceiling(asking: bool) -> None:
    root = paths.data_root()
    state = read_ceiling(root)
    say()
    say("The ceiling sets how far the assistant may go:")
    for level, meaning in MEANINGS.items():
        say(f"  {level.name}  {meaning}" + ("  <- now" if level is state.level else ""))
    if state.problem:
        say(state.problem)
    elif state.saved < Level.L3:
        if asking and click.confirm("Set it to L3?", default=False):
            set_ceiling(root, Level.L3, None)
            say("The ceiling is L3. `daimon stop` halts the assistant at any time.")
        else:
            say("To let it act, and ask you before anything irreversible, run `daimon ceiling L3`.")
