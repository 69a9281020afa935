"""Touch: windows and the accessibility tree."""

from typing import Annotated

from pydantic import Field

from daimon.hands.gestures import collecting
from daimon.hands.runner import Request, Runner
from daimon.model.call import Call
from daimon.model.errors import InvalidArguments
from daimon.model.roles import parse_role
from daimon.model.settings import Level
from daimon.model.spans import parse_span
from daimon.tools.base import Host, Name, Reading, Services, Tool
from daimon.tools.blocks import InWindow, Positioning
from daimon.touch.reader import Fields
from daimon.touch.surveyor import Survey


class Probe(Positioning, Reading):
    """The element at a point, with its ref and window."""

    name_ = "touche_probe"

    x: int
    y: int

    def read(self, services: Services) -> Fields:
        return services.reader.probe(self.resolve(services.eyes.displays, self.x, self.y))


class Tree(InWindow, Reading):
    """What a window shows, one element a line: the cheapest way to look. Act on the result by label or
    [ref]. Default: the front window."""

    name_ = "touche_tree"

    ref: Name = Field("", description="Only this element's subtree")
    roles: Annotated[list[Name], Field(max_length=50)] = Field([], description='Only these, e.g. ["textbox"]')
    max_depth: Annotated[int, Field(ge=0)] = 0

    def read(self, services: Services) -> Fields:
        roles = frozenset(role for name in self.roles for role in parse_role(name))
        return services.reader.tree(self.query, self.ref, roles or None, self.max_depth)


class Find(InWindow, Reading):
    """Showing elements by label or role, best first, with refs, values and positions."""

    name_ = "touche_find"

    label: Name = ""
    role: Name = ""

    def read(self, services: Services) -> Fields:
        if not self.label.strip() and not self.role:
            raise InvalidArguments("Give a label, a role, or both.")
        return services.reader.find(self.query, self.label, parse_role(self.role) if self.role else None)


class Read(InWindow, Tool):
    """The full text of a field or document, or a table's rows. Without ref or label: the window's main
    document, sheet or display. Scrolls through what isn't drawn, and back, if you read on."""

    name_ = "touche_read"
    read_only = False  # it may scroll

    ref: Name = ""
    label: Name = ""
    range: Name = Field("", description='"A1:C20", "lines 5-9", "pages 2-3", "selection" or "all"')
    offset: Annotated[int, Field(ge=0, description="A previous next_offset")] = 0

    def run(self, host: Host, call: Call) -> Fields:
        span, hands, reader = parse_span(self.range), host.services.hands, host.services.reader

        def collect(survey: Survey) -> Survey:
            filled: list[Survey] = []

            def gesture(runner: Runner) -> Fields:
                filled.append(collecting.collect(runner, survey))
                return {}

            hands.perform(call, Request(self.name_, Level.L1, "Read what is out of view"), gesture)
            return filled[0]

        def read() -> Fields:
            may_scroll = collect if host.gate.ceiling >= Level.L1 else None
            return reader.read(self.query, self.ref, self.label, span, self.offset, may_scroll)

        return hands.settling.read(call, read)


class Windows(Reading):
    """The open windows, front first."""

    name_ = "touche_windows"

    def read(self, services: Services) -> Fields:
        return services.reader.windows(services.eyes.displays())
