"""The log verifies after any crash, and never after a loss."""

import errno
import itertools
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from daimon.model.errors import DaimonError, Refused
from daimon.store import files
from daimon.store.audit import AuditLog
from daimon.store.audit_format import seal
from daimon.store.audit_reader import recent, verify
from tests.support.waiting import wait_for

RECORD = {"client": "test", "tool": "main_click", "intent": "é\n\ud800", "decision": "allowed"}
WRITER = """
import pathlib, sys
from daimon.store.audit import AuditLog
log = AuditLog(pathlib.Path(sys.argv[1]), file_bytes=50_000, kept_files=10_000)
for count in range(int(sys.argv[2])):
    log.append({"intent": "x" * (count % 7 * 100)})
"""


def fill(root, count, **options):
    log = AuditLog(root, **options)
    return [log.append(RECORD) for _ in range(count)]


def rewrite(root, change):
    path = root / "logs/audit.jsonl"
    path.write_bytes(b"".join(change(path.read_bytes().splitlines(keepends=True))))


def test_records_are_numbered_json_lines(tmp_path):
    assert fill(tmp_path, 3) == [1, 2, 3]
    records = [json.loads(line) for line in (tmp_path / "logs/audit.jsonl").read_bytes().splitlines()]
    assert records[2].items() >= {**RECORD, "v": 1, "seq": 3, "prev": records[1]["hash"]}.items()
    assert verify(tmp_path) == (1, 3, 0)
    assert recent(tmp_path, 2) == recent(tmp_path, after=1) == records[1:]


def test_rotation_keeps_the_chain_and_bounds_the_size(tmp_path):
    fill(tmp_path, 100, file_bytes=1000, kept_files=3)
    assert len(list(tmp_path.glob("logs/*.jsonl"))) == 4
    first, last, _ = verify(tmp_path)
    assert (first > 1, last) == (True, 100)
    assert [record["seq"] for record in recent(tmp_path)] == list(range(first, 101))


def resealed(line):
    record = json.loads(line) | {"decision": "refused"}
    del record["hash"]
    return seal(record)[0]


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        (lambda lines: [lines[0], lines[1].replace(b"allowed", b"refused"), *lines[2:]], 2),
        (lambda lines: [*lines[:4], lines[4].replace(b"allowed", b"not allowed")], 5),
        (lambda lines: [lines[0], resealed(lines[1]), *lines[2:]], 3),
        (lambda lines: [*lines[:4], resealed(lines[4])], "[56]"),
        (lambda lines: [lines[0], lines[1][:50] + b"\n", *lines[2:]], 2),
        (lambda lines: [*lines[:2], *lines[3:]], 3),
        (lambda lines: [*lines[:2], b"note\n", *lines[2:]], 3),
        (lambda lines: [lines[1], lines[0], *lines[2:]], 1),
        (lambda lines: lines[1:], 1),
        (lambda lines: lines[:3], 4),
        (lambda lines: [*lines[:4], lines[4][:-20]], 5),
        (lambda lines: [*lines, lines[4]], 6),
        (lambda lines: [*lines, b'{"seq": 6}\n'], 6),
        (lambda lines: [], 1),
    ],
)
def test_damage_is_found_and_stays_found(tmp_path, change, broken):
    fill(tmp_path, 5)
    rewrite(tmp_path, change)
    for _ in range(2):
        with pytest.raises(DaimonError, match=rf"broken at record {broken}\b"):
            verify(tmp_path)
        fill(tmp_path, 3)


@pytest.mark.parametrize("kept_files", [3, 100])
@pytest.mark.parametrize("index", [0, 1, -3, -2, -1])
def test_any_removed_file_is_found_and_stays_found(tmp_path, index, kept_files):
    fill(tmp_path, 30, file_bytes=1000, kept_files=kept_files)
    sorted((tmp_path / "logs").iterdir())[index].unlink()
    for _ in range(2):
        with pytest.raises(DaimonError, match="broken"):
            verify(tmp_path)
        fill(tmp_path, 2)


def test_a_record_torn_at_any_byte_is_acknowledged(tmp_path):
    fill(tmp_path, 2)
    log, head = tmp_path / "logs/audit.jsonl", tmp_path / "logs/audit.head"
    before, old_head = log.stat().st_size, head.read_bytes()
    fill(tmp_path, 1)
    whole = log.read_bytes()
    for size in range(before + 1, len(whole) + 1):
        log.write_bytes(whole[:size])
        head.write_bytes(old_head)
        expected = (2, 1) if size < len(whole) - 1 else (3, 0)
        assert verify(tmp_path)[1:] == expected
        assert fill(tmp_path, 1) == [expected[0] + 1]
        assert verify(tmp_path)[1:] == (expected[0] + 1, expected[1])


class Killed(BaseException):
    pass


def test_two_deaths_at_any_two_steps_leave_a_log_that_verifies(tmp_path, monkeypatch):
    def die_after(steps, root):
        left = itertools.count(steps, -1)
        real_write = os.write

        def step(function):
            def stepped(*arguments, **options):
                if next(left) <= 0:
                    raise Killed
                return function(*arguments, **options)

            return stepped

        with monkeypatch.context() as patch:
            # A record goes out in two pieces; the head fits one page, which the kernel writes whole.
            patch.setattr(os, "write", step(lambda file, content: real_write(file, content[:256])))
            for name in ("rename", "unlink"):
                patch.setattr(os, name, step(getattr(os, name)))
            with pytest.raises(Killed):
                fill(root, 100, file_bytes=400, kept_files=1)

    for first, second in itertools.product(range(24), range(7)):
        root = tmp_path / f"{first}-{second}"
        for steps in (first, second):
            die_after(steps, root)
            verify(root)
        last = fill(root, 1)[0]
        assert verify(root).last == last


def test_four_servers_share_it_and_survive_being_killed(tmp_path):
    def start(count):
        return [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, str(count)]) for _ in range(4)]

    assert [writer.wait() for writer in start(300)] == [0] * 4
    assert verify(tmp_path) == (1, 1200, 0)
    writers = start(50_000)
    try:
        wait_for(lambda: verify(tmp_path).last > 2000, "the writers", 60)
    finally:
        for writer in writers:
            writer.kill()
            writer.wait()
    last = verify(tmp_path).last
    assert fill(tmp_path, 1) == [last + 1]
    assert verify(tmp_path).last == last + 1


def test_threads_share_it(tmp_path):
    log = AuditLog(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(log.append, [RECORD] * 200)) == list(range(1, 201))
    assert verify(tmp_path) == (1, 200, 0)


def test_a_full_disk_refuses_and_the_log_recovers(tmp_path, monkeypatch):
    fill(tmp_path, 2)
    room, real_write = [30], os.write

    def write(file, content):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_write(file, content[: room.pop()])

    with monkeypatch.context() as patch:
        patch.setattr(os, "write", write)
        for _ in range(2):
            with pytest.raises(Refused, match="No space left"):
                fill(tmp_path, 1)
    assert fill(tmp_path, 1) == [3]
    assert verify(tmp_path) == (1, 3, 1)


def test_a_stuck_writer_refuses_in_time(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LOCK_SECONDS", 0.02)
    with files.locked(tmp_path / "logs/audit.head"), pytest.raises(Refused, match="locked"):
        fill(tmp_path, 1)


def test_a_newer_format_is_left_alone(tmp_path):
    fill(tmp_path, 1)
    head = tmp_path / "logs/audit.head"
    head.write_text('{"version": 2}')
    with pytest.raises(Refused, match="newer"):
        fill(tmp_path, 1)
    assert head.read_text() == '{"version": 2}'
