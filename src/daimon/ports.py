"""What a desktop must provide.

Every method may be called from any thread, and returns or raises within 2 s unless it says otherwise.
"Nothing there" is an empty answer. "Cannot tell" is an error from `model.errors`, with a remedy.
Returning from a method that acts means that the display server has taken the action.

Only `hands.device` may act. The rest of the core gets a `ReadOnlyDesktop`, whose ports end in `Reader`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

from daimon.model.changes import Changes, PageActivity
from daimon.model.elements import Caret, Element, Lineage, Tree, Walk, Wanted
from daimon.model.geometry import Alignment, Display, Point, Rect
from daimon.model.keys import Chord, Stroke
from daimon.model.prompts import Answer, Question
from daimon.model.system import Application, Check, ClipboardOrigin
from daimon.model.text import TextLine
from daimon.model.windows import Frame, Window

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Platform = Literal["linux", "windows", "macos"]
Button = Literal["left", "right", "middle"]


class Screen(Protocol):
    def displays(self) -> list[Display]:
        """The current layout, the main display first."""

    def capture(self, display: Display, area: Rect) -> Frame:
        """`area` is in global points, inside `display`. The pixels cover exactly that, without the cursor."""


class WindowsReader(Protocol):
    def stack(self) -> list[Window]:
        """Every window as it is now, front first: pop-ups, panels and minimised ones too.

        Called several times an action, so it must be cheap. `Unsupported` where windows can't be placed.
        """

    def responds(self, window: Window, seconds: float) -> bool:
        """Whether the application answers a ping sent behind all input so far. True if it takes no pings."""


class Windows(WindowsReader, Protocol):
    def activate(self, window: Window) -> None:
        """Asks to unhide, restore, raise and focus. Here and below, the core watches for the result."""

    def minimize(self, window: Window) -> None: ...

    def hide(self, windows: Sequence[Window]) -> None:
        """Hides the application whose windows these are."""

    def place(self, window: Window, bounds: Rect) -> None:
        """Leaves the maximised state, and asks for these `Window.bounds`."""

    def maximize(self, window: Window) -> None: ...

    def close(self, window: Window) -> None:
        """Asks politely, as the close button does."""


class InputReader(Protocol):
    def check(self, window: Window | None) -> None:
        """Raises if input would not arrive: a missing permission, an elevated window, a locked screen."""

    def pointer(self) -> Point | None:
        """None where the platform does not tell."""

    def idle_seconds(self) -> float | None:
        """Time since any keyboard or pointer event, Daimon's included. None where it can't be known."""

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        """Calls back, on any thread, for each Ctrl+Alt+Shift+S. `Unsupported` without global hotkeys."""


class Input(InputReader, Protocol):
    """Whatever is left down is let go on `Desktop.close`, and by the guardian if the process is killed."""

    def move(self, point: Point) -> None: ...

    def button(self, button: Button, down: bool, clicks: int = 1) -> None:
        """`clicks` is 2 for the second press and release of a double click."""

    def scroll(self, dx: int, dy: int) -> None:
        """Positive is up and right. Pixels on macOS; elsewhere 120 is a notch, and non-zero moves one."""

    def keys(self, strokes: Sequence[Stroke]) -> None:
        """Sends all, or raises having sent none. A character takes its key in the active layout."""

    def typing(self, window: Window | None) -> AbstractContextManager[Callable[[str], None]]:
        """Yields a function that types printable text exactly, whatever the layout, locks and held keys.

        The core calls it with at most 200 characters at a time. Leaving puts the keyboard back as it was.
        """


class SharedInputReader(Protocol):
    def foreign_seconds(self) -> float:
        """Time since the last event that this process did not send. Infinite if none was seen."""


class SharedInput(SharedInputReader, Protocol):
    """What a desktop may offer for working beside the person."""

    def postponing(self) -> AbstractContextManager[None]:
        """Queues the person's input until the block ends, or for about 2 s. `Unsupported` if it can't now."""

    def addressing(
        self, window: Window, text: str
    ) -> AbstractContextManager[Callable[[Sequence[Chord] | str], None]]:
        """Yields a function that sends keys to that window alone. The real focus stays where it is.

        `Unsupported` if `text` could not be typed so.
        """


class FocusLockReader(Protocol):
    def is_offered(self) -> bool: ...


class FocusLock(FocusLockReader, Protocol):
    """For a desktop that gives the keyboard to any window that opens, and can't queue the person's input."""

    def hold(self, window: Window, seconds: float) -> None:
        """Windows that its application opens stay behind for so long, or until a window is activated."""


class AccessibilityReader(Protocol):
    """Raises `NoTree` for a window without one, `NotAnswering` when frozen, `StaleRef` for a lost element.

    `window` is the element's window as it is now, which places window-relative positions.
    A MENU window is answered with the pop-up's own elements.
    """

    def tree(self, window: Window, root: Element | None, walk: Walk) -> Tree:
        """What is showing, open menus included. The cost follows what shows, not the size of a list."""

    def at(self, window: Window, point: Point) -> Lineage:
        """The deepest showing element under the point. In a page, a label is followed by its check box."""

    def areas(self, window: Window, element: Element, words: str = "") -> list[Rect]:
        """Where a click may reach an element of a page whose box misleads: its labels, else its text.

        With `words`, where those are in it. Empty if nothing better than the box is known.
        """

    def focus(self, window: Window) -> Lineage:
        """Where keys go now, such as the highlighted item of an open menu. Empty if nothing has focus."""

    def lineage(self, window: Window, element: Element) -> Lineage:
        """The element as it is now."""

    def menus(self, window: Window) -> tuple[Element, ...]:
        """The menu bar's items with their descendants, closed ones too, for their names and shortcuts."""

    def out_of_view(self, window: Window, accept: Callable[[str], bool], seconds: float) -> list[Element]:
        """A few elements whose name is accepted, and that a tree may lack: above all, those out of view."""

    def secret_fields(
        self, windows: Sequence[Window], wanted: Wanted | None, seconds: float
    ) -> Mapping[int, Sequence[Rect] | None]:
        """By window id, where showing password fields are, and any other element that is `wanted`.

        Runs for every snapshot. No tree is an empty list; no answer in time, or `NoAccessibility`, is None.
        Never raises.
        """

    def text(self, element: Element, start: int, end: int) -> str:
        """A slice of the element's own text, in code points; `end` may lie past its end."""

    def caret(self, element: Element) -> Caret:
        """Works on a password too, as it reads no text."""

    def table_size(self, element: Element) -> tuple[int, int]:
        """Rows and columns."""

    def cells(self, element: Element, rows: range, columns: range) -> list[list[str]]: ...

    def used_size(self, element: Element) -> tuple[int, int] | None:
        """Rows and columns beyond which a sheet is empty, perhaps with a screen to spare. None if unknown."""

    def hidden_rows(self, element: Element, rows: range) -> set[int]:
        """Those that are filtered out or hidden."""

    def selection(self, element: Element) -> str:
        """The selected words of a document, or the address of a sheet's selected cells, such as `A1:C4`."""

    def options(self, element: Element) -> list[Element]:
        """The choices of a drop-down or list, open or not."""


class Accessibility(AccessibilityReader, Protocol):
    def press(self, element: Element) -> None:
        """Runs the default action, without waiting for a dialog that it opens to close."""

    def grab_focus(self, element: Element) -> None: ...

    def scroll_into_view(self, element: Element, align: Alignment = "nearest") -> None:
        """A back end that has no choice of alignment may ignore it."""

    def show_page(self, document: Element, number: int) -> None:
        """Turns a presentation to that slide, from 1."""

    def scroll_text(self, document: Element, position: int | None) -> tuple[int, int]:
        """Towards a position, or else one screen down. Gives the positions before and after; 0 is the top."""

    def insert_text(self, element: Element, text: str) -> None:
        """As typing would: in place of the selection, leaving the caret after it."""

    def set_text(self, element: Element, text: str) -> None:
        """Replaces all of a field's text, and needs no focus. `Unsupported` in a page."""

    def select_words(self, element: Element, words: str, earlier: int) -> None:
        """Where they stand in its own text after so many `earlier` times. No words leave only a caret."""

    def set_number(self, element: Element, number: float) -> None: ...

    def choose(self, element: Element, option: Element) -> None: ...


class Ocr(Protocol):
    def read(self, pixels: NDArray[np.uint8], scale: float, wanted: str = "") -> list[TextLine]:
        """Lines placed in censored pixels (height x width x 4, blue first). `Failed` after 18 s.

        `scale` is pixels per point. With `wanted`, once that is seen as a whole label, other lines may be
        left out; and `OcrUnavailable` is raised if no installed language has its script.
        """


class ClipboardReader(Protocol):
    def origin(self) -> ClipboardOrigin:
        """Who filled it, without reading it."""

    def read(self) -> str: ...


class Clipboard(ClipboardReader, Protocol):
    def write(self, text: str) -> None: ...

    def borrowed(self, text: str) -> AbstractContextManager[None]:
        """Holds `text` for a paste, then puts back what was there."""


class LauncherReader(Protocol):
    def applications(self) -> list[Application]: ...


class Launcher(LauncherReader, Protocol):
    def launch(self, application: Application, document: str) -> int:
        """Starts it with accessibility on, on an absolute path or a web address if given. Its pid, or 0."""


class Prompt(Protocol):
    def ask(self, question: Question, abandoned: Callable[[], bool]) -> Answer:
        """Blocks until the dialog has closed, which it does early once `abandoned()` holds.

        It takes the keyboard only once the person has paused. Raises `Failed` if it can't be shown.
        """


class Sign(Protocol):
    """It takes neither clicks nor focus, and is in no stack of windows. One thread at a time uses it."""

    def show(self, display: Display, place: Rect, text: str) -> None:
        """Above every window. `Unsupported` where it can't be."""

    def hide(self) -> None:
        """A capture may show it for a few frames more."""


Pages = Callable[[Window, float], PageActivity | None]
"""What the window's page has done since that moment. None if it shows none, or the desktop can't tell.

Asking also has the browser tell, within a frame, of any change that it is holding back."""


class ReadOnlyDesktop(Protocol):
    @property
    def platform(self) -> Platform: ...
    @property
    def name(self) -> str: ...
    @property
    def windows(self) -> WindowsReader: ...
    @property
    def input(self) -> InputReader: ...
    @property
    def accessibility(self) -> AccessibilityReader: ...
    @property
    def clipboard(self) -> ClipboardReader: ...
    @property
    def launcher(self) -> LauncherReader: ...
    @property
    def prompt(self) -> Prompt: ...
    @property
    def changes(self) -> Changes: ...
    @property
    def pages(self) -> Pages: ...
    @property
    def shared_input(self) -> SharedInputReader | None: ...
    @property
    def focus_lock(self) -> FocusLockReader | None: ...
    @property
    def login(self) -> Mapping[str, str] | None: ...


@dataclass(frozen=True, slots=True)
class Desktop:
    """Each back end has an `open_desktop()` that returns one. Ports connect on first use, and reconnect."""

    platform: Platform
    name: str
    """The same for every server on this desktop, and for no other: it names the hands lock."""
    screen: Screen
    windows: Windows
    input: Input
    accessibility: Accessibility
    ocr: Ocr
    clipboard: Clipboard
    launcher: Launcher
    prompt: Prompt
    checks: Callable[[], list[Check]]
    close: Callable[[], None]
    changes: Changes = field(default_factory=Changes)
    """Wakes the core's waits. Where nothing is announced, they look again at growing intervals."""
    pages: Pages = lambda window, since: None
    shared_input: SharedInput | None = None
    focus_lock: FocusLock | None = None
    sign: Sign | None = None
    login: Mapping[str, str] | None = None
    """On a private desktop, the environment of the person's own login, where their key store is."""
