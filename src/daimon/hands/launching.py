"""Starts an installed application, and waits for its window."""

import difflib
import os
from collections.abc import Sequence
from urllib.parse import urlsplit
from urllib.request import url2pathname

from daimon.hands.target import Finding, Target
from daimon.hands.turn import Result, Turn
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Role
from daimon.model.errors import Failed, InvalidArguments, Refused
from daimon.model.labels import fold
from daimon.model.system import Application
from daimon.model.windows import Window
from daimon.policy import privacy
from daimon.policy.applications import BROWSERS, TERMINALS, belongs_to, spellings
from daimon.policy.controls import judge_label
from daimon.touch.reader import name_window
from daimon.touch.scene import PROTECTED, Scene

_WINDOW_SECONDS = 40
_PAGE_SECONDS = 8
_STEADY_SECONDS = 0.25
_REUSE_SECONDS = 4
"""An application that is already running may open nothing new."""


def launch(turn: Turn, name: str, document: str) -> Result:
    kit = turn.kit
    application = _named(kit.desktop.launcher.applications(), name)
    names = spellings(application.name, *application.names)
    document = _checked(document)
    if document and not names.isdisjoint(TERMINALS):
        raise InvalidArguments("A terminal would run that file. Launch it without `open`.")

    def examine() -> Finding:
        scene = kit.probe.scene()
        if privacy.protects_names(scene.rules, names):
            raise Refused(PROTECTED.format("that application"))
        return Finding(Target(scene, None), lambda: judge_label(application.name))

    before = turn.clear(f"launch {application.name}", examine).scene
    pid = kit.desktop.launcher.launch(application, document)
    if before.unplaced:
        return {"action": "launch", "target": {"title": application.name}, "window": None}
    window = _await_window(turn, before, pid, names)
    if not window.active:
        turn.bring_forward(window)
    kit.attention.turn_to(window)
    if document and belongs_to(window, BROWSERS):
        turn.call.poll(lambda: _shows_page(turn, window), _PAGE_SECONDS)
    scene = kit.surveyor.scene()
    shown = name_window(scene, scene.by_id(window.id) or window)
    return {"action": "launch", "target": {"title": application.name}, "window": shown}


def _await_window(turn: Turn, before: Scene, pid: int, names: frozenset[str]) -> Window:
    old = {(window.id, window.title) for window in before.stack}
    old_ids = {window.id for window in before.stack}

    def own(scene: Scene) -> list[Window]:
        return [window for window in scene.listed if window.pid == pid != 0 or belongs_to(window, names)]

    def fresh() -> Window | None:
        turn.proceed()
        scene = turn.kit.surveyor.scene()
        new = [window for window in own(scene) if (window.id, window.title) not in old]
        # Its window may go by another name than its launcher. A splash screen never takes the focus.
        new += [window for window in scene.listed if window.id not in old_ids and window.active]
        return next((window for window in new if window.title and not window.minimized), None)

    running = own(before)
    while window := turn.call.poll(fresh, _REUSE_SECONDS if running else _WINDOW_SECONDS):
        steady = not turn.call.poll(lambda: fresh() != window, _STEADY_SECONDS)
        if steady and turn.kit.desktop.windows.responds(window, 1.5):
            return window
    if running:
        return running[0]
    raise Failed("The application was started, but showed no window. See touche_windows in a moment.")


def _shows_page(turn: Turn, window: Window) -> bool:
    """A browser's window comes before its page does."""
    try:
        root = turn.kit.surveyor.survey(turn.kit.surveyor.scene(), window).root
    except (Failed, Refused):
        swallowed()
        return False
    return any(element.role is Role.DOCUMENT and element.name and element.children for element in root.walk())


def _named(applications: Sequence[Application], name: str) -> Application:
    wanted = fold(name)
    tests = (
        lambda app: fold(app.name) == wanted or app.id.casefold() == name.casefold(),
        lambda app: not {wanted, wanted.replace(" ", "-")}.isdisjoint(map(fold, spellings(*app.names))),
        lambda app: f" {wanted} " in f" {fold(app.name)} ",
        lambda app: f" {fold(app.id.removesuffix('.desktop')).replace('.', ' ')}".endswith(f" {wanted}"),
    )
    for test in tests:
        found = list(filter(test, applications))
        # "Mousepad" rather than "Mousepad Settings", which runs the same program.
        found = [app for app in found if wanted in fold(app.name)] or found
        found = [app for app in found if wanted in spellings(app.id)] or found
        if len({app.name for app in found}) == 1:
            return found[0]
        if found:
            raise InvalidArguments(
                f"Several applications match: {', '.join(app.name for app in found[:10])}."
            )
    known = {fold(app.name): app.name for app in applications}
    nearest = ", ".join(known[key] for key in difflib.get_close_matches(wanted[:80], known, 8, 0))
    raise InvalidArguments(
        f"No installed application has that name; a command line is not one. Nearest: {nearest}."
    )


def _checked(document: str) -> str:
    try:
        address = urlsplit(document)
    except ValueError:
        raise InvalidArguments("`open` is not a valid web address.") from None
    if not document or (address.scheme in ("http", "https") and address.netloc and document.isprintable()):
        return document
    path = url2pathname(address.path) if address.scheme == "file" else os.path.expanduser(document)
    if not os.path.isabs(path) or not os.path.exists(path):
        raise InvalidArguments(
            "`open` must be an http or https address, or the absolute path of a file that exists."
        )
    return path
