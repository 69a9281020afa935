"""Touch: windows and the accessibility tree."""

from typing import Annotated

from pydantic import Field

from daimon.model.cells import parse_range
from daimon.model.errors import InvalidArguments
from daimon.model.roles import parse_role
from daimon.tools.base import Name, Reading, Services
from daimon.tools.blocks import InWindow, Positioning
from daimon.touch.reader import Fields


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


class Read(InWindow, Reading):
    """The full text of a field or document, or a table's rows. Without ref or label: the window's main
    document, sheet or display."""

    name_ = "touche_read"

    ref: Name = ""
    label: Name = ""
    range: Name = Field("", description='Cells, e.g. "A1:C20"')
    offset: Annotated[int, Field(ge=0, description="A previous next_offset")] = 0

    def read(self, services: Services) -> Fields:
        if self.range:
            parse_range(self.range)
        return services.reader.read(self.query, self.ref, self.label, self.range, self.offset)


class Windows(Reading):
    """The open windows, front first."""

    name_ = "touche_windows"

    def read(self, services: Services) -> Fields:
        return services.reader.windows(services.eyes.displays())
