"""A tool is its parameters, its description, and one call down."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Protocol

from pydantic import Field

from daimon.hands import observing
from daimon.hands.runner import Request, Result, Runner
from daimon.model.call import Call
from daimon.model.settings import Level
from daimon.tools.arguments import Arguments

if TYPE_CHECKING:
    from daimon.hands.gate import Gate
    from daimon.hands.hand_over import HandOver
    from daimon.hands.hands import Hands
    from daimon.model.system import Check
    from daimon.sight.eyes import Eyes
    from daimon.sight.indicator import Indicator
    from daimon.store.profiles import Profiles
    from daimon.touch.reader import Reader
    from daimon.touch.surveyor import Surveyor

Text = Annotated[str, Field(max_length=100_000)]
Name = Annotated[str, Field(max_length=2_000)]
_SIGHT = ("vue_snapshot", "vue_find", "vue_read", "vue_wait")


@dataclass(frozen=True, slots=True)
class Services:
    eyes: Eyes
    surveyor: Surveyor
    reader: Reader
    hands: Hands
    hand_over: HandOver
    indicator: Indicator


class Host(Protocol):
    gate: Gate
    profiles: Profiles
    tools: Mapping[str, type[Tool]]

    @property
    def services(self) -> Services:
        """Raises `NoDesktop` without one."""

    def checks(self) -> list[Check]: ...

    def run(self, tool: Tool, call: Call) -> object:
        """Runs it, and records it if it is a reading."""


@dataclass(frozen=True, slots=True)
class Illustrated:
    fields: object
    png: bytes


class Tool(Arguments):
    """The docstring is the description that the model reads."""

    name_: ClassVar[str]
    read_only: ClassVar[bool] = True
    level: ClassVar[Level] = Level.L0

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    def reads_screen(self) -> bool:
        return self.name_.startswith("touche_") or self.name_ in _SIGHT

    @classmethod
    def destructive(cls) -> bool:
        return cls.level >= Level.L2

    def run(self, host: Host, call: Call) -> object:
        raise NotImplementedError


class Reading(Tool):
    """Of a window, once the last action has had its effect on it."""

    def read(self, services: Services) -> object:
        raise NotImplementedError

    def run(self, host: Host, call: Call) -> object:
        services = host.services
        return services.hands.settling.read(call, lambda: self.read(services))


class Action(Tool):
    read_only = False

    intent: Annotated[str, Field(min_length=1, max_length=2_000)]
    observe: bool = False

    @property
    def secrets(self) -> tuple[str, ...]:
        """What it enters, which must stay out of the log."""
        return ()

    @property
    def request(self) -> Request:
        return Request(self.name_, self.level, self.intent)

    def prepare(self, host: Host) -> None:
        """Raises on arguments that are wrong whatever the screen shows."""

    def act(self, runner: Runner) -> Result:
        raise NotImplementedError

    def run(self, host: Host, call: Call) -> Result:
        self.prepare(host)
        hands = host.services.hands
        before = observing.beforehand(hands, call, getattr(self, "query", None)) if self.observe else None

        def gesture(runner: Runner) -> Result:
            if not host.gate.settings.motor().sign:
                return self.act(runner)
            with host.services.indicator.acting(by_hotkey=hands.has_stop_key):
                return self.act(runner)

        reply = hands.perform(call.hiding(self.secrets), self.request, gesture)
        return reply if before is None else reply | {"changes": observing.changes(hands, call, before)}


class Commitment(Action):
    reversible: bool = True

    @property
    def request(self) -> Request:
        return Request(self.name_, self.level, self.intent, self.reversible)
