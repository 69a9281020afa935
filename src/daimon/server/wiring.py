"""One Daimon: its stores, its desktop, and the call that every front end makes."""

import difflib
import importlib
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from daimon import backends
from daimon.backends.checking import failed
from daimon.hands.gate import Gate
from daimon.model.call import Call
from daimon.model.diagnostics import describe, ignoring, log
from daimon.model.errors import (
    DaimonError,
    ExclusionsUnreadable,
    Failed,
    InvalidArguments,
    NoDesktop,
    Refused,
)
from daimon.model.settings import Exclusions, Level
from daimon.model.system import Check
from daimon.policy.rule_check import Known
from daimon.ports import Desktop
from daimon.server.checks import browser_checks, person_checks, settings_checks
from daimon.server.known import known_here, known_on
from daimon.store.audit import AuditLog
from daimon.store.brake import Brake
from daimon.store.profiles import Profiles
from daimon.store.reading_log import ReadingLog
from daimon.store.settings import LiveSettings
from daimon.tools.base import Illustrated, Services, Tool
from daimon.tools.catalogue import TOOLS
from daimon.tools.redaction import redacted
from daimon.tools.replies import failure
from daimon.touch import front, readings


@dataclass(frozen=True, slots=True)
class Reply:
    fields: object
    png: bytes = b""


class Daimon:
    tools: Mapping[str, type[Tool]] = TOOLS

    def __init__(
        self, root: Path, ceiling: Level | None, open_desktop: Callable[[], Desktop] | None = None
    ) -> None:
        self.gate = Gate(LiveSettings(root, ceiling), Brake(root))
        self.profiles = Profiles(root)
        self._root = root
        self._readings = ReadingLog(AuditLog(root))
        self._open_desktop = open_desktop or backends.open_desktop
        self._desktop: Desktop | None = None
        self._services: Services | None = None
        self._opening = threading.Lock()

    @property
    def services(self) -> Services:
        with self._opening:
            if self._services is None:
                self._desktop = self._open_desktop()
                builder = importlib.import_module("daimon.server.services")
                self._services = builder.build(self._desktop, self.gate, AuditLog(self._root))
                # X11 can vouch only for what windows have drawn since we connected.
                with ignoring(DaimonError):
                    self._desktop.windows.stack()
            assert self._services
            return self._services

    def call(self, name: str, arguments: object, call: Call) -> Reply:
        reply, rules = self._answer(name, arguments, call), Exclusions()
        with ignoring(ExclusionsUnreadable):
            rules = self.gate.settings.exclusions()
        return Reply(redacted(reply.fields, rules), reply.png)

    def run(self, tool: Tool, call: Call) -> object:
        if not tool.reads_screen():
            return tool.run(self, call)
        with readings.collecting() as applications:
            try:
                answer = tool.run(self, call)
                self.services.surveyor.require_allowed_to_look()  # a hand-over may have begun meanwhile
            except Refused as error:
                self._readings.add(call.client, tool.name_, (), error.grounds)
                raise
        self._readings.add(call.client, tool.name_, applications)
        return answer

    def _answer(self, name: str, arguments: object, call: Call) -> Reply:
        began, known = time.monotonic(), name if name in self.tools else "an unknown tool"
        try:
            if name not in self.tools:
                nearest = difflib.get_close_matches(name[:60], self.tools, n=1, cutoff=0)[0]
                raise InvalidArguments(f"There is no tool {name[:60]!r}. Did you mean {nearest}?")
            tool = self.tools[name].parse(arguments)
            call.check()
            with front.for_one_call():
                answer = self.run(
                    tool, replace(call, changes=self._desktop.changes) if self._desktop else call
                )
        except DaimonError as error:
            log.info("%s ended with %s", known, describe(error))
            return Reply(failure(name, error))
        except Exception as error:  # noqa: BLE001 - the server lives on
            log.error("%s hit a fault: %s", known, describe(error, whole=True))
            fault = Failed(
                f"Daimon hit a fault ({type(error).__name__}). Look at the screen before you retry."
            )
            return Reply(failure(name, fault))
        log.debug("%s took %.0f ms", known, 1000 * (time.monotonic() - began))
        return Reply(answer.fields, answer.png) if isinstance(answer, Illustrated) else Reply(answer)

    def checks(self) -> list[Check]:
        try:
            desktop = [*self._opened().checks(), *browser_checks(self._opened())]
            desktop += person_checks(self._opened())
        except NoDesktop as error:
            desktop = [failed("desktop", error)]
        return [*desktop, *settings_checks(self.gate, AuditLog(self._root), self._known)]

    def _known(self) -> Known:
        return known_on(self._desktop) if self._desktop else known_here()

    def _opened(self) -> Desktop:
        _ = self.services
        assert self._desktop
        return self._desktop

    def let_go(self) -> None:
        if self._services is not None:
            self._services.hands.held.release_all()

    def close(self) -> None:
        self.let_go()
        self._readings.close()
        if self._services is not None:
            self._services.indicator.close()
        if self._desktop is not None:
            self._desktop.close()
