"""Waits for the screen to settle after an action, and tells what changed."""

import contextlib
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from daimon.hands.kit import Kit
from daimon.model.budget import fitting
from daimon.model.call import Call
from daimon.model.elements import Role, State
from daimon.model.errors import DaimonError, Failed
from daimon.model.geometry import Rect
from daimon.model.windows import Window
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.sight.waiting import settle
from daimon.touch import outline
from daimon.touch.scene import Scene

_ROOM = 3500
_MOST_RECTS = 8
_CALM_SECONDS = 0.06


@dataclass(frozen=True, slots=True)
class Glance:
    scene: Scene
    window: Window | None
    lines: outline.Lines | None
    """None without a tree."""
    tiles: dict[Rect, int]


def glance(kit: Kit) -> Glance:
    scene = kit.surveyor.scene()
    window = scene.active if scene.active and scene.active.id not in scene.protected else None
    lines = None
    with contextlib.suppress(Failed):
        lines = outline.unique_lines(kit.surveyor.survey_with_menus(scene, window)) if window else None
    tiles: dict[Rect, int] = {}
    if lines is None:
        with contextlib.suppress(Failed):
            tiles = {tile: sum_ for d in kit.eyes.displays() for tile, sum_ in kit.eyes.tiles(d).items()}
    return Glance(scene, window, lines, tiles)


def calm(kit: Kit, call: Call) -> None:
    """Between the steps of a sequence: lets the application take the last one, and open what it opens."""
    give_up = time.monotonic() + 1
    with contextlib.suppress(Failed):
        scene = kit.surveyor.scene()
        if scene.active:
            kit.desktop.windows.responds(scene.active, 1)
        while time.monotonic() < give_up:
            stack = kit.surveyor.scene().stack
            if not call.poll(lambda: kit.surveyor.scene().stack != stack, _CALM_SECONDS):  # noqa: B023
                return


def changes(kit: Kit, call: Call, before: Glance) -> object:
    try:
        calm(kit, call)
        settle(kit.eyes, call, quiet=0.2, seconds=2)
        return _difference(kit, before, glance(kit)) or "nothing"
    except DaimonError as error:
        return f"unknown: {error}"  # the action itself is done


def _difference(kit: Kit, before: Glance, after: Glance) -> dict[str, object]:
    old, new = _titles(before.scene), _titles(after.scene)
    found: dict[str, object] = {
        "opened": [title for key, title in new.items() if key not in old],
        "closed": [title for key, title in old.items() if key not in new],
    }
    front = after.window and (after.window.id, after.window.title)
    if after.window and front != (before.window and (before.window.id, before.window.title)):
        found["front"] = after.scene.title_of(after.window) if after.window.id in old else ""
    if after.lines is not None:
        known_window = (
            after.window and after.window.id in old and after.window.id != (before.window or after.window).id
        )
        found |= _elements(
            kit, {} if known_window else before.lines or {}, after.lines, only_focus=bool(known_window)
        )
    elif after.window and after.window.id not in old:
        found["text"] = _read(kit, after.window)
    elif before.tiles:
        moved = (tile for tile, sum_ in after.tiles.items() if before.tiles.get(tile) != sum_)
        found["rects"] = [rect._asdict() for rect in _merged(moved)]
    return {key: value for key, value in found.items() if value}


def _elements(
    kit: Kit,
    before: outline.Lines,
    after: outline.Lines,
    *,
    only_focus: bool,
) -> dict[str, object]:
    """A window that was already open, and was not looked at before, is not news: only its focus is."""
    groups: dict[str, list[str]] = {"focus": [], "values": [], "new": []}
    for handle, (window, line) in _without_browser_frame(after).items():
        now, was = line.element, before[handle][1].element if handle in before else None
        text = partial(line.text, partial(kit.surveyor.refs.name, window.id))
        if was is None and not only_focus:
            groups["new"].append(text())
        elif was and (was.name, was.value, was.states | State.FOCUSED) != (
            now.name,
            now.value,
            now.states | State.FOCUSED,
        ):
            groups["values"].append(text().lstrip())
        elif State.FOCUSED in now.states and not (was and State.FOCUSED in was.states):
            groups["focus"].append(text().lstrip())
    found: dict[str, object] = {}
    for name, texts in groups.items():
        kept, cut = fitting(texts, _ROOM)
        found[name] = "\n".join(kept + ["… see touche_tree"] * cut)
    if gone := len(before.keys() - after.keys()) * bool(before.keys() & after.keys()):
        found["gone"] = gone
    return found


def _without_browser_frame(lines: outline.Lines) -> outline.Lines:
    """A browser's own buttons are always the same. Its page and its dialogs are what a model needs."""
    pages = [line.element for window, line in lines.values() if line.element.role is Role.DOCUMENT]
    front = [window for window, _ in lines.values()][-1:]
    if not pages or not belongs_to(front[0], BROWSERS):
        return lines
    dialogs = (
        e for _, line in lines.values() if (e := line.element).role is Role.DIALOG and e.states & State.MODAL
    )
    inside = {element.handle for top in (*pages, *dialogs) for element in top.walk()}
    return {handle: found for handle, found in lines.items() if handle in inside or found[0] != front[0]}


def _read(kit: Kit, window: Window) -> list[str]:
    with contextlib.suppress(DaimonError):
        # Icons are often read as a stray mark.
        texts = (line.text for line in kit.probe.text_in(window.content))
        return fitting((text for text in texts if len(text) > 1 or text.isdigit()), _ROOM)[0]
    return []


def _titles(scene: Scene) -> dict[int, str]:
    return {} if scene.unplaced else {window.id: scene.title_of(window) for window in scene.listed}


def _merged(tiles: Iterable[Rect]) -> list[Rect]:
    rects: list[Rect] = []
    for tile in tiles:
        touching = [rect for rect in rects if rect.grown(1).overlap(tile)]
        if not touching and len(rects) == _MOST_RECTS:
            touching = [min(rects, key=lambda rect: rect.distance_to(tile.centre))]
        for rect in touching:
            rects.remove(rect)
            tile = tile.hull(rect)
        rects.append(tile)
    return rects
