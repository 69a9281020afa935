import contextlib
import json
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from daimon.cli.terminal import say
from daimon.model.diagnostics import swallowed
from daimon.model.errors import InvalidArguments
from daimon.store import audit_reader, paths

_POLL_SECONDS = 0.2
_FIELD_CHARACTERS = 200


@click.command("audit")
@click.option("--verify", is_flag=True, help="Check the whole chain; name the first broken record.")
@click.option("--follow", "-f", is_flag=True, help="Keep printing new records, until Ctrl+C.")
@click.option("--last", "-n", type=click.IntRange(0), default=40, show_default=True, help="How many records.")
def command(verify: bool, follow: bool, last: int) -> None:
    """Read what the assistant read and did, and what it was refused."""
    root = paths.data_root()
    if verify and follow:
        raise InvalidArguments("Give --verify or --follow, not both.")
    if verify:
        _verify(root)
        return
    records = audit_reader.recent(root, max(last, 1))
    if not records:
        say(f"No records yet in {root / paths.LOGS}.")
    for record in records if last else ():
        say(_describe(record))
    if follow:
        with contextlib.suppress(KeyboardInterrupt):
            _follow(root, records[-1]["seq"] if records else 0)


def _verify(root: Path) -> None:
    first, last, torn = audit_reader.verify(root)
    if last < first:
        say(f"No records yet in {root / paths.LOGS}.")
        return
    say(f"The audit log is intact: records {first} to {last}.")
    if torn:
        say(f"Lines cut short by a crash or a full disk: {torn}.")


def _follow(root: Path, seen: int) -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        for record in audit_reader.recent(root, after=seen):
            say(_describe(record))
            seen = record["seq"]


def _describe(record: Mapping[str, Any]) -> str:
    if "of" in record:
        parts = [f"  -> #{_plain(record['of'])} {_plain(record.get('outcome'))}"]
    else:
        parts = [_plain(record.get(key)) for key in ("client", "tool", "decision")]
        parts += [_target(record.get("target")), _plain(record.get("detail"))]
        parts += [f"{_plain(record['repeats'])} more times"] if "repeats" in record else []
    # Quoted, so that the assistant's words can't pass for Daimon's own.
    parts += [f"{key}: {_quoted(record[key])}" for key in ("reason", "intent") if record.get(key)]
    return "  ".join([f"#{record['seq']}", _local_time(record.get("time")), *filter(None, parts)])


def _target(target: object) -> str:
    if not isinstance(target, dict):
        return _plain(target)
    role, label, app, window = (target.get(key) for key in ("role", "label", "app", "window"))
    words = [_plain(role), label and _quoted(label), app and f"in {_plain(app)}", window and _quoted(window)]
    return " ".join(filter(None, words))


def _plain(value: object) -> str:
    if not value:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _FIELD_CHARACTERS else text[:_FIELD_CHARACTERS] + "..."


def _quoted(value: object) -> str:
    return json.dumps(_plain(value), ensure_ascii=False)


def _local_time(stamp: object) -> str:
    try:
        return f"{datetime.fromisoformat(str(stamp)).astimezone():%Y-%m-%d %H:%M:%S}"
    except (ValueError, OverflowError, OSError):
        swallowed()
        return _plain(stamp)
