"""What a platform provides to show the dialog. It draws nothing and decides nothing.

A platform's `surface.py` has `open_surface(title, aside) -> Surface`, which raises `Failed` without a
display. It runs on the main thread of the dialog's own process. Every length is in the image's pixels.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from daimon.model.geometry import Point, Rect

GRIP = 76
"""The height, at 96 dpi, by which a window with no title bar can be dragged."""
_CLEAR_OF_PANELS = 64


@dataclass(frozen=True, slots=True)
class KeyPress:
    key: str
    """`return` (the keypad's too), `escape`, `tab`, `modifier`, a lower-case Latin letter, or else empty.

    It is the same whatever the layout and locks.
    """
    chord: bool = False
    """Alt (Cmd on macOS) is down, and no other modifier but a lock."""
    repeat: bool = False
    """The key was already down: it repeats, or was pressed before the window had the keyboard."""


@dataclass(frozen=True, slots=True)
class Pointer:
    x: int
    y: int
    down: bool | None = None
    """The main button went down, or up. None for motion."""


@dataclass(frozen=True, slots=True)
class Strayed:
    """A key went back to the window that it was meant for, and the keyboard with it."""


@dataclass(frozen=True, slots=True)
class Closed:
    """The person closed the window."""


Event = KeyPress | Pointer | Strayed | Closed
IsStray = Callable[[KeyPress], bool]


@dataclass(frozen=True, slots=True)
class Transcript:
    """The picture in words, for a screen reader."""

    lines: tuple[str, ...]
    buttons: tuple[str, ...]
    """Each with its key. The first is the one that refuses."""


class Surface(Protocol):
    @property
    def scale(self) -> float:
        """Pixels for each pixel of a 96 dpi display: 2 on Retina."""

    @property
    def room(self) -> tuple[int, int]:
        """The main display's width and height."""

    @property
    def opens_quietly(self) -> bool:
        """If not, the system gives the window the keyboard as it opens."""

    def show(self, image: Image) -> None:
        """Shows an RGB image, always of the same size, and repaints it whenever the system asks.

        The first call opens a window with that title, of that size, on top, where `corner_of` says and
        without the keyboard, and returns once it is on the screen.
        """

    def describe(self, transcript: Transcript) -> None:
        """Called once, when it is showing."""

    def take_keyboard(self, is_stray: IsStray, home: int = 0) -> None:
        """A stray key and the keyboard go to the window with the id `home`, or the one that had it."""

    def idle_seconds(self) -> float | None:
        """Since any input on the desktop. None if none has been seen, and there is no telling of earlier."""

    def events(self, seconds: float) -> list[Event]:
        """Returns as soon as there are some, or with none after `seconds`."""

    def key_held(self) -> bool:
        """Whether any key is down now, a modifier included. A lock that is merely on doesn't count."""

    def close(self) -> None:
        """Returns once the window has left the screen."""


def corner_of(size: tuple[int, int], display: Rect, aside: bool, scale: float = 1) -> Point:
    """In the middle of the display, or `aside`: at its bottom right."""
    across, down = display.width - size[0], display.height - size[1]
    if not aside:
        return Point(display.x + across // 2, display.y + down // 2)
    margin = round(_CLEAR_OF_PANELS * scale)
    return Point(display.x + max(across - margin // 2, 0), display.y + max(down - margin, 0))
