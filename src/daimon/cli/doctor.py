import contextlib
import dataclasses
import importlib
import platform
import sys
from pathlib import Path
from typing import Any

import click

from daimon import __version__
from daimon.cli.terminal import say
from daimon.model.budget import to_json
from daimon.model.call import Call
from daimon.model.diagnostics import ignoring
from daimon.model.errors import NoDesktop
from daimon.model.settings import Level
from daimon.model.system import Check
from daimon.server.wiring import Daimon
from daimon.store import files
from daimon.store.paths import data_root


@click.command("doctor")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--self-test", is_flag=True, help="Also capture, click, type into and read a small window.")
@click.option(
    "--report",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write what a bug report needs to this file, with nothing from the screen.",
)
def command(as_json: bool, self_test: bool, file: Path | None) -> None:
    """Say what works, what does not, and how to mend it."""
    with contextlib.closing(Daimon(data_root(), None)) as daimon:
        report: Any = daimon.call("daimon_doctor", {}, Call("daimon doctor")).fields
    if "checks" not in report:
        raise click.ClickException(report["message"])
    if self_test or file:
        with contextlib.closing(Daimon(data_root(), Level.L2)) as daimon:
            checks = _on_the_desktop(daimon, self_test=self_test)
            report["checks"] += map(dataclasses.asdict, checks)
            report["ok"] &= all(check.ok for check in checks)
            if file:
                with files.explained("write", file):
                    files.replace(file, _server("bug_report").compose(daimon, data_root(), report))
    if as_json:
        click.echo(to_json(report).encode())
    else:
        _print(report)
    sys.exit(0 if report["ok"] else 1)


def _on_the_desktop(daimon: Daimon, *, self_test: bool) -> list[Check]:
    checks: list[Check] = []
    with ignoring(NoDesktop):  # the report already says so
        checks += _server("obstacles").checks(daimon.services)
        if self_test:
            checks += _server("trials").checks(daimon.services)
            checks += _server("self_test").self_test(daimon)
    return checks


def _server(module: str) -> Any:
    return importlib.import_module(f"daimon.server.{module}")


def _print(report: Any) -> None:
    say(f"Daimon {__version__}, Python {platform.python_version()}, {platform.platform(terse=True)}")
    width = max(len(check["name"]) for check in report["checks"])
    for check in report["checks"]:
        say(f"{'ok  ' if check['ok'] else 'FAIL'}  {check['name']:{width}}  {check['detail']}")
        if not check["ok"]:
            say(f"{'':{width + 8}}{check['remedy']}")
    failures = sum(not check["ok"] for check in report["checks"])
    say(f"{failures} to mend." if failures else "All is well.")
