import contextlib
import json
import re
import signal
import sys
from pathlib import Path

import click

from daimon.cli.options import ceiling_option, verbose_option
from daimon.model.budget import to_json
from daimon.model.call import Call
from daimon.model.errors import InvalidArguments
from daimon.model.settings import Level
from daimon.server.wiring import Daimon
from daimon.store.diagnostics import keep_log
from daimon.store.paths import data_root
from daimon.tools.replies import is_error

# JSON leaves these as they are, and a terminal would obey them.
_OBEYED = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@click.command("call")
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@ceiling_option
@verbose_option
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the image to this file.")
def command(tool: str, arguments: str, ceiling: Level | None, verbose: bool, out: Path | None) -> None:
    """Make one tool call, under the same rules as a server, and print the reply."""
    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError) as error:
        raise InvalidArguments(
            f"The arguments are not JSON ({error}). Write them as '{{\"x\": 10}}'."
        ) from None
    keep_log(data_root(), verbose=verbose)
    call = Call("daimon call")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: call.cancelled.set())
    with contextlib.closing(Daimon(data_root(), ceiling)) as daimon:
        reply = daimon.call(tool, given, call)
    click.echo(_OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(reply.fields)).encode())
    if out is not None and reply.png:
        try:
            out.write_bytes(reply.png)
        except OSError as error:
            raise click.FileError(str(out), error.strerror) from None
    fields = reply.fields if isinstance(reply.fields, dict) else {}
    if fields.get("error") == InvalidArguments.code:
        sys.exit(2)
    sys.exit(int(is_error(fields) or fields.get("status") == "refused"))
