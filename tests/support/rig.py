"""How a back end plugs into the conformance suite.

`tests/FOLDER/rig.py` exports `RIGS`, a list of `Rig` subclasses. `pytest tests/conformance --rig FOLDER` runs
the suite on the first, and `--rig FOLDER:NAME` on another. This package and the suite import everywhere.
"""

import contextlib
import importlib
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path

import psutil

from daimon.model.geometry import Display
from tests.support.waiting import wait_for

DAIMON = str(Path(sys.executable).with_name("daimon"))
GTK_STAGE = ["/usr/bin/python3", "-B", str(Path(__file__).parent / "stage" / "gtk_stage.py")]

LACKS = {
    "tree": "No tree of a window, so no labels, filling or menus. An element can still be found at a point.",
    "press": "An element's default action can't be run.",
    "ocr": "There is no OCR engine.",
    "minimize": "Windows can't be minimised or hidden.",
    "place": "Windows can't be moved or resized.",
    "launch": "The rig installs no application named Launched.",
    "idle": "The person's input can't be told from none.",
    "sharing": "The person's input can't be queued, nor told from Daimon's while that is being sent.",
    "holding": "A window that opens can't be kept from the person's keys.",
    "commands": "So a button or a menu's command waits until the person pauses.",
    "closed_menus": "An item can't be pressed while its menu is closed.",
    "stop_key": "There are no global hotkeys.",
    "ping": "A frozen application can't be told from a live one before input is sent.",
    "thawing": "Input to a frozen application does not wait for it to go on.",
    "calling_off": "The compositor lets go for a killed server, which drops what was being dragged.",
    "surface": "Daimon can't open a window of its own, as the self-test does.",
    "signals": "The rig can't send a signal to the server.",
    "wander": "The rig can't keep a window moving.",
    "tracking": "A moving window can't be tied to the pixels, so a protected one tints the whole frame.",
    "popups": "Pop-ups aren't listed, so a protected window tints its whole display while it is active.",
    "covering": "No window is known to be opaque, so a protected one is tinted through those above it.",
    "treeless": "The stage can't be started without a tree.",
}


class Rig(ABC):
    """A desktop, entered once for the whole suite, and the person who sits at it."""

    name: str
    platform = "linux"
    displays: tuple[Display, ...]
    """As they truly are, the main one first and at least 1280x800. Two, if the desktop can have two."""
    lacks: frozenset[str] = frozenset()
    """Keys of `LACKS`. The suite asserts the error for what the back end lacks."""
    stamp = None
    """The desktop's `InputStamp`, where this process can write it."""
    as_person = False

    @abstractmethod
    def __enter__(self): ...

    @abstractmethod
    def __exit__(self, *error): ...

    @abstractmethod
    def daimon(self, data: Path) -> tuple[list[str], dict[str, str]]:
        """The command that stands for `daimon`, and its environment, with `data` as DAIMON_DATA_DIR."""

    @abstractmethod
    def start_stage(self, arguments: list[str], tree: bool):
        """A `Popen` with binary pipes for stdin and stdout. See `tests.support.stage`.

        Unless it lacks `launch`, the rig also installs an application named Launched, whose window has
        `Launched` in its title.
        """

    def origin(self, stage, window: str) -> tuple[int, int]:
        """Of the content of one of the stage's windows, in global points."""
        return tuple(stage.windows()[window]["origin"])

    def minimized(self, stage, window: str) -> bool:
        return stage.windows()[window]["minimized"]

    def place(self, stage, x: int, y: int) -> None:
        """Returns once the main window's content is within 60 points of there."""
        stage.do("move", x=x, y=y)
        wait_for(
            lambda: all(abs(a - b) <= 60 for a, b in zip(self.origin(stage, "main"), (x, y), strict=True)),
            "the stage to move",
        )

    @contextlib.contextmanager
    def wander(self, stage):
        """Keeps the main window moving, within 300 points to the right of where it is."""
        stage.do("wander")
        try:
            yield
        finally:
            stage.do("reset")

    def activate(self, stage, window: str) -> None:  # noqa: B027 - most desktops need nothing more
        """Makes the window active, where the stage's own request to be is not enough."""

    def end_launched(self, pid: int) -> None:
        """Ends the application named Launched, which a test has started through Daimon."""
        psutil.Process(pid).kill()

    @contextlib.contextmanager
    def setting_up(self):
        """Input in the block passes for another server's, so that Daimon need not wait for a pause."""
        yield
        if self.stamp and not self.as_person:
            self.stamp.write(time.monotonic())

    @abstractmethod
    def press(self, chord: str) -> None:
        """The person presses `escape`, `return`, a letter with any modifiers or, on Linux, `capslock`."""

    @abstractmethod
    def click(self, x: int, y: int) -> None:
        """The person clicks there."""

    @abstractmethod
    def asking(self) -> bool:
        """Whether a confirmation dialog is showing, with the keyboard."""


def find_rig(option: str) -> type[Rig]:
    folder, _, name = option.partition(":")
    module = f"tests.support.{folder}" if folder in ("x11", "fake") else f"tests.{folder}.rig"
    return next(rig for rig in importlib.import_module(module).RIGS if name in ("", rig.name))
