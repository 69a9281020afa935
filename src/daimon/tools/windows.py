"""Actions on windows, menus and applications."""

from typing import Annotated

from pydantic import Field

from daimon.hands.gestures import launching, menu, windows
from daimon.hands.runner import Result, Runner
from daimon.model.errors import InvalidArguments
from daimon.model.settings import Level
from daimon.tools.base import Action, Host, Name
from daimon.tools.blocks import InWindow
from daimon.touch.scene import WindowQuery

Label = Annotated[Name, Field(pattern=r"\S")]
Side = Annotated[int, Field(ge=1, le=32_000)]


class _OnWindow(Action):
    level = Level.L1

    bundle: Name = ""
    title: Name = ""
    pid: int = 0

    @property
    def query(self) -> WindowQuery:
        return WindowQuery(self.bundle, self.title, self.pid)


class _OnNamedWindow(_OnWindow):
    def prepare(self, host: Host) -> None:
        if not self.query:
            raise InvalidArguments("Say which window: give bundle, title or pid. See touche_windows.")


class Activate(_OnNamedWindow):
    """Bring a window to the front, by application (bundle), part of its title, or pid."""

    name_ = "main_activate"

    def act(self, runner: Runner) -> Result:
        return windows.activate(runner, self.query)


class Minimize(_OnWindow):
    """Minimise an application's front window."""

    name_ = "main_window_minimize"

    def act(self, runner: Runner) -> Result:
        return windows.minimize(runner, self.query)


class Hide(_OnWindow):
    """Hide all of an application's windows."""

    name_ = "main_window_hide"

    def act(self, runner: Runner) -> Result:
        return windows.hide(runner, self.query)


class Show(_OnNamedWindow):
    """Undo minimise or hide, and raise the application."""

    name_ = "main_window_show"

    def act(self, runner: Runner) -> Result:
        return windows.show(runner, self.query)


class Place(_OnWindow):
    """Move, resize or maximise a window, in global points."""

    name_ = "main_window_place"

    x: int | None = None
    y: int | None = None
    width: Side | None = None
    height: Side | None = None
    maximize: bool = False

    @property
    def wanted(self) -> dict[str, int]:
        return self.model_dump(include={"x", "y", "width", "height"}, exclude_none=True)

    def prepare(self, host: Host) -> None:
        if not self.wanted and "maximize" not in self.model_fields_set:
            raise InvalidArguments("Give x, y, width, height or maximize.")

    def act(self, runner: Runner) -> Result:
        return windows.place(runner, self.query, self.wanted, maximize=self.maximize)


class Close(_OnWindow):
    """Ask a window to close. It may open a dialog instead."""

    name_ = "main_window_close"
    level = Level.L2

    def act(self, runner: Runner) -> Result:
        return windows.close(runner, self.query)


class Menu(InWindow, Action):
    """Follow a menu path, such as ["File", "Save As"]."""

    name_ = "main_menu"
    level = Level.L2

    path: Annotated[list[Label], Field(min_length=1, max_length=10)]

    def act(self, runner: Runner) -> Result:
        return menu.follow(runner, self.path, self.query)


class Launch(Action):
    """Start an installed application by name, with its tree switched on, and wait for its window. With
    observe, the reply lists what it shows."""

    name_ = "main_launch"
    level = Level.L2

    app: Label
    open: Annotated[str, Field(max_length=8_000, description="An absolute path or a web address")] = ""

    def act(self, runner: Runner) -> Result:
        return launching.launch(runner, self.app, self.open)
