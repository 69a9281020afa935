"""What a platform provides to show the dialog. It draws nothing and decides nothing.

A platform's `surface.py` has `open_surface(title) -> Surface`, which raises `Failed` without a display.
It runs on the main thread of the dialog's own process. Every length is in the image's pixels.
"""

from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image


@dataclass(frozen=True, slots=True)
class KeyPress:
    key: str
    """`return` (the keypad's too), `escape`, or a lower-case Latin letter, whatever the layout and locks."""
    chord: bool = False
    """Alt (Cmd on macOS) is down, and no other modifier but a lock."""
    repeat: bool = False
    """The key was already down: it repeats, or was pressed before the window had the keyboard."""


@dataclass(frozen=True, slots=True)
class Pointer:
    x: int
    y: int
    down: bool | None = None
    """The main button went down, or up. None for motion, which a surface need not report."""


@dataclass(frozen=True, slots=True)
class Closed:
    """The person closed the window."""


Event = KeyPress | Pointer | Closed


class Surface(Protocol):
    @property
    def scale(self) -> float:
        """Pixels for each pixel of a 96 dpi display: 2 on Retina."""

    @property
    def room(self) -> tuple[int, int]:
        """The main display's width and height."""

    def show(self, image: Image) -> None:
        """Shows an RGB image, always of the same size, and repaints it whenever the system asks.

        The first call opens a window with that title, of that size, on top, focused and centred on
        the main display, and returns once it is on the screen.
        """

    def events(self, seconds: float) -> list[Event]:
        """Returns as soon as there are some, or with none after `seconds`."""

    def key_held(self) -> bool:
        """Whether any key is down now, a modifier included. A lock that is merely on doesn't count."""

    def close(self) -> None:
        """Returns once the window has left the screen."""
