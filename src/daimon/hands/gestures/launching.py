"""Starts an installed application, and waits for its window."""

import difflib
from collections.abc import Sequence
from urllib.parse import urlsplit
from urllib.request import url2pathname

from daimon.hands.gestures.paths import existing_path
from daimon.hands.runner import Result, Runner, Step
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role
from daimon.model.errors import Failed, InvalidArguments, Refused, StaleRef
from daimon.model.hosts import host_of
from daimon.model.labels import fold, unadorned
from daimon.model.roles import is_control
from daimon.model.system import Application
from daimon.model.windows import Window
from daimon.policy import privacy, sites
from daimon.policy.applications import BROWSERS, TERMINALS, belongs_to, spellings
from daimon.touch.reader import name_window
from daimon.touch.scene import PROTECTED, Scene
from daimon.touch.target import Target

_WINDOW_SECONDS = 40
_REUSE_SECONDS = 4
"""An application that is already running may open nothing new."""


def launch(runner: Runner, name: str, document: str) -> Result:
    application = _named(runner.desktop.launcher.applications(), name)
    names = spellings(application.name, *application.names)
    document = _checked(document)
    if document and not names.isdisjoint(TERMINALS):
        raise InvalidArguments("A terminal would run that file. Launch it without `open`.")

    pids: list[int] = []
    # The rest of an address may be a secret, and the log keeps none.
    place = host_of(document) if "://" in document else document

    def aim() -> Target:
        scene = runner.probe.scene()
        if privacy.protects_names(scene.rules, names):
            raise Refused(PROTECTED.format("that application"))
        if sites.is_on(document, scene.rules.sites):
            raise Refused(PROTECTED.format("that site"))
        return Target(scene, None)

    step = Step(
        f"launch {application.name}" + (f" on {place}" if place else ""),
        aim=aim,
        judge=lambda target: runner.hands.guard.launch(application, document),
        send=lambda device, target: pids.append(device.launch(application, document)),
        is_input=False,
    )
    before = runner.run(step).scene
    if before.unplaced:
        return {"action": "launch", "target": {"title": application.name}, "window": None}
    window = _await_window(runner, before, pids[0], names)
    if not window.active and not runner.hands.presence.is_at_work:
        runner.bring_forward(window)
    runner.hands.attention.turn_to(window)
    if document and belongs_to(window, BROWSERS):
        runner.call.poll(lambda: _shows_page(runner, window), timing.LOADING)
    scene = runner.surveyor.scene()
    shown = name_window(scene, scene.by_id(window.id) or window)
    return {"action": "launch", "target": {"title": application.name}, "window": shown}


def _await_window(runner: Runner, before: Scene, pid: int, names: frozenset[str]) -> Window:
    old = {(window.id, window.title) for window in before.stack}
    old_ids = {window.id for window in before.stack}

    def own(scene: Scene) -> list[Window]:
        return [window for window in scene.listed if window.pid == pid != 0 or belongs_to(window, names)]

    def fresh() -> Window | None:
        runner.proceed()
        scene = runner.surveyor.scene()
        new = [window for window in own(scene) if (window.id, window.title) not in old]
        # Its window may go by another name than its launcher. A splash screen never takes the focus.
        new += [window for window in scene.listed if window.id not in old_ids and window.active]
        shown = (window for window in new if window.title and not window.minimized)
        return max(shown, key=lambda window: (window.owner is None, window.bounds.area), default=None)

    running = own(before)
    while window := runner.call.poll(fresh, _REUSE_SECONDS if running else _WINDOW_SECONDS):
        if not runner.desktop.windows.responds(window, timing.RESPONSE):
            continue
        # A splash screen that doesn't say what it is has no controls, and soon gives way.
        trial = timing.LATE if any(map(is_control, _elements(runner, window))) else timing.RESPONSE
        if not runner.call.poll(lambda: fresh() != window, trial):
            return window
    if running:
        return running[0]
    raise Failed("The application was started, but showed no window. See touche_windows in a moment.")


def _shows_page(runner: Runner, window: Window) -> bool:
    """A browser's window comes before its page does."""
    return any(e.role is Role.DOCUMENT and e.name and e.children for e in _elements(runner, window))


def _elements(runner: Runner, window: Window) -> list[Element]:
    with ignoring(Failed, Refused, StaleRef):
        return list(runner.surveyor.survey(runner.surveyor.scene(), window).root.walk())
    return []


def _named(applications: Sequence[Application], name: str) -> Application:
    wanted = fold(name)
    tests = (
        lambda app: fold(app.name) == wanted or app.id.casefold() == name.casefold(),
        lambda app: not {wanted, wanted.replace(" ", "-")}.isdisjoint(map(fold, spellings(*app.names))),
        lambda app: f" {wanted} " in f" {fold(app.name)} " or wanted == unadorned(fold(app.name)),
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
    path = url2pathname(address.path) if address.scheme == "file" else document
    return existing_path(path, "`open` must be an http or https address, or")
