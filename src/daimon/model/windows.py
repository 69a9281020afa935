"""Top-level windows, and the pictures that they appear in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from daimon.model.geometry import Point, Rect

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


_MOST_PIECES = 64


class WindowKind(StrEnum):
    NORMAL = "normal"
    DIALOG = "dialog"
    MENU = "menu"
    """A menu, a drop-down list or another pop-up that may hold the keyboard and pointer."""
    TOOLTIP = "tooltip"
    """Also a drag icon: anything that clicks pass through."""
    OVERLAY = "overlay"
    """A mostly see-through window that lets clicks pass, such as a screen filter or a recorder's frame."""
    NOTIFICATION = "notification"
    PANEL = "panel"
    """A task bar, dock or system menu bar."""
    DESKTOP = "desktop"
    SPLASH = "splash"


@dataclass(frozen=True, slots=True)
class Window:
    id: int
    title: str
    bundle: str
    """The application's usual identifier: bundle id, app id, window class or executable name."""
    pid: int
    """0 when unknown."""
    bounds: Rect
    """All that it draws, the frame included, in global points."""
    content: Rect
    """The application's own surface. Window-relative accessibility positions start at its corner."""
    names: tuple[str, ...] = ()
    """Everything else that the application answers to: class, instance, executable name and path."""
    kind: WindowKind = WindowKind.NORMAL
    owner: int | None = None
    """The window that this dialog or pop-up belongs to."""
    active: bool = False
    """Keys go to it."""
    minimized: bool = False
    """Not drawn: minimised, hidden, cloaked or on another workspace."""
    modal: bool = False
    opaque: bool = False
    """Certain to hide everything beneath `bounds`: no alpha, no shape, not still fading in."""
    rim: int = 0
    """Points along the edge of an opaque window that may be see-through, as with rounded corners."""
    private: bool = False
    """The back end knows that it must be protected whatever the rules, such as a shell's overview."""
    behind: bool = field(default=False, compare=False)
    """It is only taken to be in front, for an action in the background. Its pixels may be covered."""
    native: str = field(default="", compare=False)
    """What the system says of its sort, such as its level or styles. For bug reports."""
    hit_test: Callable[[Point], bool] | None = field(default=None, compare=False, repr=False)
    """Asks the system whether it takes a click at a point. For a window that may have holes."""

    def takes_click(self, point: Point) -> bool:
        """If no window in front of it does."""
        if not self.bounds.contains(point):
            return False
        if self.hit_test:
            return self.hit_test(point)
        return self.kind not in (WindowKind.TOOLTIP, WindowKind.OVERLAY)


@dataclass(frozen=True, slots=True)
class Frame:
    """Raw pixels, with what is needed to censor them."""

    pixels: NDArray[np.uint8]
    """Height x width x 4, blue first, C-contiguous, at native size. The caller's until the next capture."""
    stack: tuple[Window, ...] | None
    """The windows at the moment of the capture, front first; None when they can't be placed."""
    trail: tuple[Window, ...] = ()
    """Earlier states of windows that moved, closed or changed title, and that the pixels may still show."""
    exact: bool = True
    """The trail has every such state. If not, a window in it may be drawn anywhere."""


def uncovered(rect: Rect, covers: Iterable[Window]) -> list[Rect]:
    """What may show of a rectangle beneath these windows. Too much, rather than too many pieces."""
    pieces = [rect]
    for cover in covers:
        if cover.opaque and not cover.minimized and len(pieces) < _MOST_PIECES:
            solid = cover.bounds.grown(-cover.rim)
            pieces = [piece for whole in pieces for piece in whole.without(solid)]
    return pieces
