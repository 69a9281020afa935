"""How a back end plugs into the conformance suite.

`tests/<name>/rig.py` exports `RIGS`, a list of `Rig` subclasses. `pytest tests/conformance --rig NAME` runs
the suite on the one with that `name`. This package and the suite must import on every platform.
"""

import sys
from abc import ABC, abstractmethod
from pathlib import Path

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
    "stop_key": "There are no global hotkeys.",
    "ping": "A frozen application can't be told from a live one before input is sent.",
    "signals": "The rig can't send a signal to the server.",
    "wander": "The stage can't move its own window.",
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

    def place(self, stage, x: int, y: int) -> None:
        """Returns once the main window's content is within 60 points of there."""
        stage.do("move", x=x, y=y)
        wait_for(
            lambda: all(abs(a - b) <= 60 for a, b in zip(self.origin(stage, "main"), (x, y), strict=True)),
            "the stage to move",
        )

    def activate(self, stage, window: str) -> None:  # noqa: B027 - most desktops need nothing more
        """Makes the window active, where the stage's own request to be is not enough."""

    @abstractmethod
    def press(self, chord: str) -> None:
        """The person presses `alt+a`, `escape`, `return`, `shift` or `ctrl+alt+shift+s`."""

    @abstractmethod
    def click(self, x: int, y: int) -> None:
        """The person clicks there."""

    @abstractmethod
    def asking(self) -> bool:
        """Whether a confirmation dialog is showing, with the keyboard."""
