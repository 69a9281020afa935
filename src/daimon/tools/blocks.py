"""Blocks of parameters that several tools share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from daimon.hands.locating import Address
from daimon.model.errors import InvalidArguments
from daimon.model.framing import Framing, display_at
from daimon.model.geometry import Display, Point, Rect
from daimon.model.roles import parse_role
from daimon.tools.arguments import Arguments
from daimon.tools.base import Name, Services
from daimon.touch.scene import WindowQuery

if TYPE_CHECKING:
    from daimon.sight.eyes import Reading

Displays = Callable[[], list[Display]]
MaxWidth = Annotated[int, Field(ge=0)]


class Region(Arguments):
    x: int
    y: int
    width: int
    height: int

    @property
    def rect(self) -> Rect:
        if self.width <= 0 or self.height <= 0:
            raise InvalidArguments("A region needs a width and a height above 0.")
        return Rect(self.x, self.y, self.width, self.height)


class InWindow(Arguments):
    window_bundle: Name = ""
    window_title: Name = ""
    window_pid: int = 0

    @property
    def query(self) -> WindowQuery:
        return WindowQuery(self.window_bundle, self.window_title, self.window_pid)


class TargetWindow(InWindow):
    ensure_focus: bool = True


class OfDisplay(Arguments):
    display: int = 0
    region: Region | None = None

    def framing(self, displays: list[Display], max_width: int) -> Framing:
        return Framing.of(display_at(displays, self.display), _rect(self.region), max_width)


@dataclass(frozen=True, slots=True)
class Area:
    framing: Framing
    own: Callable[[Point], bool] | None = None
    """For a window that others cover: whether a point shows it."""

    @property
    def remarks(self) -> dict[str, object]:
        return (
            {"covered": "Another window lies over it. Use main_activate to see it whole."} if self.own else {}
        )

    def read(self, services: Services, wanted: str = "", room: int = 0) -> "Reading":
        if self.own is None:
            return services.eyes.read(self.framing, wanted, room)
        reading = services.eyes.read(self.framing)
        return replace(reading, lines=[line for line in reading.lines if self.own(line.bounds.centre)])


class OfScreen(OfDisplay, InWindow):
    """A display, a region of one, or a window."""

    def view(self, services: Services, max_width: int) -> Area:
        if not self.query:
            return Area(self.framing(services.eyes.displays(), max_width))
        if self.region is not None:
            raise InvalidArguments("Give a window or a region, not both.")
        scene = services.surveyor.scene()
        window = scene.window(self.query)
        if window.minimized:
            raise InvalidArguments("That window is not showing. Bring it back with main_window_show.")
        framing = services.eyes.framing_of(window.bounds, max_width)
        return Area(framing, partial(scene.shows, window) if scene.is_covered(window) else None)


class Positioning(Arguments):
    space: Literal["global", "image"] = "global"
    display: int | None = None
    max_width: MaxWidth = 720
    region: Region | None = None

    def require_frame(self) -> None:
        if self.space == "image" and self.display is None:
            raise InvalidArguments('space="image" needs display. Pass the click_with of the snapshot.')

    def resolve(self, displays: Displays, x: int, y: int) -> Point:
        self.require_frame()
        layout = displays()
        point = Point(x, y)
        if self.space == "image" and self.display is not None:
            framing = Framing.of(display_at(layout, self.display), _rect(self.region), self.max_width)
            width, height = framing.size
            if not (0 <= x <= width and 0 <= y <= height):
                raise InvalidArguments(
                    f"({x}, {y}) is outside that {width}x{height} image. Pass the click_with of the snapshot."
                )
            point = framing.to_global(x, y)
        if not any(display.bounds.contains(point) for display in layout):
            raise InvalidArguments(f"The point ({point.x}, {point.y}) is on no display. See vue_displays.")
        return point

    def place(self, displays: Displays, x: int | None, y: int | None, ref: str, label: str) -> Address:
        require_place(x, y, ref, label)
        return Address(None if x is None or y is None else self.resolve(displays, x, y), ref, label)


class Positioned(Positioning):
    x: int | None = None
    y: int | None = None
    ref: Name = ""
    label: Name = ""
    role: Name = ""

    def require_address(self) -> None:
        self.require_frame()
        require_place(self.x, self.y, self.ref, self.label)
        if self.role and self.x is None and not self.ref:
            parse_role(self.role)

    def address(self, displays: Displays) -> Address:
        place = self.place(displays, self.x, self.y, self.ref, self.label)
        return Address(place.point, place.ref, place.label, self.role)


def require_place(x: int | None, y: int | None, ref: str, label: str) -> None:
    if (x is None) != (y is None):
        raise InvalidArguments("Give both x and y.")
    if x is not None and ref:
        raise InvalidArguments("Give x and y, or a ref, not both.")
    if x is None and not ref and not label.strip():
        raise InvalidArguments("Say where: give a label, a ref, or x and y.")


def _rect(region: Region | None) -> Rect | None:
    return None if region is None else region.rect
