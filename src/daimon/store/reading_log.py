"""Records readings in the audit log. Repeats are counted, so that a polling client can't fill it."""

import threading
import time
from collections.abc import Collection
from dataclasses import dataclass

from daimon.model.diagnostics import ignoring
from daimon.model.errors import Refused
from daimon.store.audit import AuditLog

_REPEAT_SECONDS = 60
_MOST_APPLICATIONS = 20


@dataclass(slots=True)
class _Run:
    record: dict[str, object]
    began: float
    repeats: int = 0


class ReadingLog:
    def __init__(self, log: AuditLog) -> None:
        self._log = log
        self._runs: dict[tuple[str, ...], _Run] = {}
        self._lock = threading.Lock()

    def add(self, client: str, tool: str, applications: Collection[str], refusal: str = "") -> None:
        names = ", ".join(name[:100] for name in sorted(filter(None, applications))[:_MOST_APPLICATIONS])
        key, now = (client, tool, names, refusal), time.monotonic()
        with self._lock:
            self._end_runs(now - _REPEAT_SECONDS)
            if run := self._runs.get(key):
                run.repeats += 1
                return
            fields = {"target": names and {"app": names}, "decision": "refused" if refusal else "read"}
            record: dict[str, object] = {"client": client[:100], "tool": tool}
            record |= {name: value for name, value in (fields | {"reason": refusal}).items() if value}
            if self._write(record):
                self._runs[key] = _Run(record, now)

    def close(self) -> None:
        with self._lock:
            self._end_runs(float("inf"))

    def _end_runs(self, begun_by: float) -> None:
        for key in [key for key, run in self._runs.items() if run.began <= begun_by]:
            run = self._runs.pop(key)
            if run.repeats:
                self._write(run.record | {"repeats": run.repeats})

    def _write(self, record: dict[str, object]) -> bool:
        with ignoring(Refused):  # a full disk stops the hands, not the eyes; the doctor reports it
            return bool(self._log.append(record))
        return False
