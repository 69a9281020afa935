"""The three jobs that compositors do in different ways."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from daimon.backends.linux.wayland.outputs import Output
from daimon.backends.linux.wayland.wire import Wire
from daimon.model.errors import Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.keys import Stroke
from daimon.model.windows import Frame, Window, WindowKind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DIALOG_APP_ID = "daimon-confirmation"
EVDEV_OFFSET = 8
"""An XKB keycode less the kernel's."""
BIND_SECONDS = 0.2
"""Applications ask for a pointer or keyboard once the seat has one, and miss what comes before."""
_POINTER_AND_KEYBOARD = 3
Relays = tuple[tuple[str, str, str], ...]
"""On the session bus: a peer, a path and an interface for each."""


@dataclass(frozen=True, slots=True)
class Keyboard:
    held: bool
    """Some modifier is down."""
    group: int
    capslock: bool
    numlock: bool
    composing: bool
    """An input method would turn keys into other text."""


class Camera(Protocol):
    def prepare(self, output: Output) -> None:
        """Does what may take long, such as asking for consent, so that `grab` is quick."""

    def grab(self, output: Output, box: Rect) -> NDArray[np.uint8]:
        """`box` is in the output's pixels."""


class Devices(Protocol):
    """A pointer and a keyboard. Buttons are evdev codes."""

    def prepare(self) -> None:
        """Raises if input would not arrive."""

    def move(self, output: Output, point: Point) -> None: ...

    def button(self, code: int, down: bool) -> None: ...

    def scroll(self, right: int, down: int) -> None:
        """In notches."""

    def keys(self, strokes: Sequence[Stroke]) -> None: ...

    def type(self, text: str) -> None: ...

    def close(self) -> None:
        """Lets go of everything."""


class Manager:
    """The window manager. This one stands for a compositor that tells nothing about its windows."""

    missing = (
        "This compositor doesn't tell where windows are. Daimon can place them on sway and KDE, and on "
        "GNOME with its extension."
    )

    lists_pop_ups = True
    tells_modal = True

    lets_go = True
    """Of the keys and buttons that a portal's session holds when it ends."""
    notch = 1
    """A notch of the wheel, in the steps of its portal."""

    locks_focus = False
    relays: Relays = ()
    """What the portal's input passes in turn. Each answers in order, so an answer shows it has passed."""

    def stack(self) -> list[Window]:
        raise Unsupported(self.missing)

    def capture(self, grab: Callable[[], NDArray[np.uint8]]) -> Frame:
        return Frame(grab(), None)

    def is_arriving(self, pid: int) -> bool:
        """Whether the process has a window that is listed, but not yet on the screen where the list says."""
        return False

    def keep_drawing(self, window: Window) -> None:
        """Has a covered window go on drawing for a while, where the compositor would have it rest."""

    def oldest_fit(self, output: Output) -> float:
        """By `time.monotonic`, the oldest that a stream's frame may be and still be current."""
        return 0.0

    def repaint(self) -> None:
        """Makes the streams send a frame."""

    def stream_unit(self, output: Output) -> float:
        """What the compositor counts a place in a stream in, for each unit of its layout."""
        return 1.0

    def activate(self, window: Window) -> None:
        raise Unsupported(self.missing)

    def minimize(self, window: Window) -> None:
        raise Unsupported(self.missing)

    def place(self, window: Window, bounds: Rect) -> None:
        raise Unsupported(self.missing)

    def maximize(self, window: Window) -> None:
        raise Unsupported(self.missing)

    def close_window(self, window: Window) -> None:
        raise Unsupported(self.missing)

    def withhold_focus(self) -> bool:
        """From the dialog that this process is about to open. False if that can't be done."""
        return False

    def lock_focus(self, pid: int, seconds: float) -> None:
        raise Unsupported(self.missing)

    def present(self, window: Window, corner: Point) -> None:
        """Puts the dialog there, on top and on every workspace."""
        raise Unsupported(self.missing)

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        raise Unsupported("There are no global hotkeys here. Bind a key of the desktop to `daimon stop`.")

    def focused_names(self) -> tuple[str, ...]:
        """What the application that last had the keyboard answers to. It doesn't wait."""
        return ()

    def main_corner(self) -> Point | None:
        """Of the main display, where there is such a thing."""
        return None

    def pointer(self) -> Point | None:
        return None

    def idle_seconds(self) -> float | None:
        return None

    def keyboard(self) -> Keyboard | None:
        return None

    def commit(self, text: str) -> bool:
        """Writes as an input method does. False if no text field would take it."""
        return False

    def close(self) -> None:
        """Drops the connection."""


def seat_is_complete(wire: Wire) -> bool:
    seat = wire.bind("wl_seat")
    wire.sync()
    return bool(seat.last["capabilities"][0] & _POINTER_AND_KEYBOARD == _POINTER_AND_KEYBOARD)


def reach(window: Window, area: Rect) -> Window:
    """Somewhere else that `window` may have drawn. It is protected with the window, and takes no clicks."""
    return replace(
        window,
        id=-abs(window.id),
        owner=abs(window.id),
        bounds=area,
        kind=WindowKind.TOOLTIP,
        active=False,
        modal=False,
    )
