"""Actions with the pointer."""

import re
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from daimon.hands.gestures import browsing, dragging, pointer
from daimon.hands.locating import Address
from daimon.hands.runner import Request, Result, Runner, done
from daimon.model.call import Call
from daimon.model.errors import InvalidArguments, Refused
from daimon.model.keys import parse_modifiers
from daimon.model.settings import Level
from daimon.tools.arguments import Arguments
from daimon.tools.base import Action, Commitment, Host, Name
from daimon.tools.blocks import Positioned, Positioning, TargetWindow, require_place

Modifiers = Annotated[list[Name], Field(max_length=8)]
MouseButton = Literal["left", "right", "middle"]
Amount = Annotated[int, Field(ge=-100_000, le=100_000)]


class _AtPlace(Positioned, Action):
    def prepare(self, host: Host) -> None:
        self.require_address()

    def where(self, runner: Runner) -> Address:
        return self.address(runner.hands.eyes.displays)


class _AtTarget(TargetWindow, _AtPlace, Commitment):
    def where(self, runner: Runner) -> Address:
        return replace(super().where(runner), window=self.query, ensure_focus=self.ensure_focus)


class Click(_AtTarget):
    """Click by `label` (best; found by OCR if there is no tree), `ref`, or x and y. With x and y, role and
    label are checked against what is there."""

    name_ = "main_click"
    level = Level.L2

    button: MouseButton = "left"
    count: Annotated[int, Field(ge=1, le=2)] = 1
    modifiers: Modifiers = Field([])

    def prepare(self, host: Host) -> None:
        super().prepare(host)
        parse_modifiers(self.modifiers)

    def act(self, runner: Runner) -> Result:
        modifiers = parse_modifiers(self.modifiers)
        return done("click", pointer.click(runner, self.where(runner), self.button, self.count, modifiers))


class Press(_AtTarget):
    """Activate a committing button through accessibility. The person is asked, unless it only goes back and
    is declared reversible. For ordinary buttons use main_click."""

    name_ = "main_press"
    level = Level.L3

    reversible: bool = False

    def act(self, runner: Runner) -> Result:
        return pointer.press(runner, self.where(runner))


class Hover(_AtPlace):
    """Move the pointer to a label, ref or point, without clicking."""

    name_ = "main_hover"
    level = Level.L1

    def act(self, runner: Runner) -> Result:
        return pointer.hover(runner, self.where(runner))


class Navigate(_AtPlace):
    """With `url`, go to that address in the front browser's tab (needs ceiling L2). Else scroll at a label,
    ref or point; by default where the pointer is. Positive is up or right. 120 is a notch (macOS: pixels)."""

    name_ = "main_navigate"
    level = Level.L1

    scroll_y: Amount = 0
    scroll_x: Amount = 0
    url: Annotated[str, Field(max_length=8_000)] = ""

    @classmethod
    def destructive(cls) -> bool:
        """Going to an address leaves a page, with whatever was entered in it."""
        return True

    @property
    def secrets(self) -> tuple[str, ...]:
        return (self.url,)

    @property
    def request(self) -> Request:
        return Request(self.name_, Level.L2 if self.url else self.level, self.intent)

    @property
    def placed(self) -> bool:
        return self.x is not None or self.y is not None or bool(self.ref or self.label)

    def prepare(self, host: Host) -> None:
        if self.url and (self.placed or self.scroll_x or self.scroll_y):
            raise InvalidArguments("Give a url, or else a place and an amount to scroll.")
        if self.url and not (re.fullmatch(r"(?i)https?://\S+", self.url) and self.url.isprintable()):
            raise InvalidArguments("`url` must be an http or https address, with no spaces.")
        if self.placed:
            super().prepare(host)

    def act(self, runner: Runner) -> Result:
        if self.url:
            return browsing.go_to(runner, self.url)
        return pointer.scroll(
            runner, self.where(runner) if self.placed else None, self.scroll_x, self.scroll_y
        )


class Waypoint(Arguments):
    x: int
    y: int


class Drag(TargetWindow, Positioning, Commitment):
    """Drag and drop. Each end is a label, a ref or a point. The drop is judged at its destination."""

    name_ = "main_drag"
    level = Level.L2

    from_label: Name = ""
    to_label: Name = ""
    from_ref: Name = ""
    to_ref: Name = ""
    from_x: int | None = None
    from_y: int | None = None
    to_x: int | None = None
    to_y: int | None = None
    drop: Literal["on", "before", "after"] = Field("on", description="Relative to the to_label or to_ref")
    via: Annotated[list[Waypoint], Field(max_length=100)] = Field([])
    button: MouseButton = "left"
    modifiers: Modifiers = Field([])

    def prepare(self, host: Host) -> None:
        self.require_frame()
        require_place(self.from_x, self.from_y, self.from_ref, self.from_label)
        if self.drop != "on" and self.to_x is not None:
            raise InvalidArguments("Dropping before or after needs to_label or to_ref.")
        require_place(self.to_x, self.to_y, self.to_ref, self.to_label)
        parse_modifiers(self.modifiers)

    def act(self, runner: Runner) -> Result:
        displays = runner.hands.eyes.displays
        start = self.place(displays, self.from_x, self.from_y, self.from_ref, self.from_label)
        end = self.place(displays, self.to_x, self.to_y, self.to_ref, self.to_label)
        via = [self.resolve(displays, point.x, point.y) for point in self.via]
        start = replace(start, window=self.query, ensure_focus=self.ensure_focus)
        # Raising the destination's window could cover the source.
        end = replace(end, ensure_focus=False)
        keys = parse_modifiers(self.modifiers)
        return dragging.drag(runner, start, end, via, self.button, keys, self.drop)


class MouseDown(_AtPlace):
    """Hold the left button down. It is let go after 10 s."""

    name_ = "main_mouse_down"
    level = Level.L4

    def act(self, runner: Runner) -> Result:
        return dragging.hold_button(runner, self.where(runner))


class MouseUp(_AtPlace):
    """Let go of the held button at a place."""

    name_ = "main_mouse_up"
    level = Level.L4

    def run(self, host: Host, call: Call) -> Result:
        held = host.services.hands.held
        if not held.holds(None):
            return super().run(host, call)
        try:
            return super().run(host, call)
        except Refused as refusal:
            # Letting go is always allowed. Only the drop is not.
            held.release_all()
            raise Refused(f"{refusal} The button was let go without dropping.") from None

    def act(self, runner: Runner) -> Result:
        return dragging.release_button(runner, self.where(runner))
