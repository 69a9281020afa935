import contextlib
import sys
from typing import Any

import click

from daimon.cli.terminal import say
from daimon.model.budget import to_json
from daimon.model.call import Call
from daimon.server.wiring import Daimon
from daimon.store.paths import data_root


@click.command("doctor")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(as_json: bool) -> None:
    """Say what works, what does not, and how to mend it."""
    with contextlib.closing(Daimon(data_root(), None)) as daimon:
        report: Any = daimon.call("daimon_doctor", {}, Call("daimon doctor")).fields
    if as_json:
        click.echo(to_json(report).encode())
    else:
        say(f"Daimon on {report['platform']}, ceiling {report['ceiling']}")
        for check in report["checks"]:
            say(f"{'ok  ' if check['ok'] else 'FAIL'}  {check['name']}: {check['detail']}")
            if not check["ok"]:
                say(f"      {check['remedy']}")
    sys.exit(0 if report["ok"] else 1)
