"""Waits for the screen to settle after an action, and tells what changed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from daimon.model import stopwatch
from daimon.model.budget import fitting
from daimon.model.call import Call
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Failed
from daimon.model.geometry import Rect
from daimon.model.windows import Window
from daimon.sight.waiting import settle
from daimon.touch import folding, front, outline, readings
from daimon.touch.blanks import blanks
from daimon.touch.changes import ROOM, between
from daimon.touch.scene import Scene, WindowQuery

if TYPE_CHECKING:
    from daimon.hands.hands import Hands

_MOST_RECTS = 8


@dataclass(frozen=True, slots=True)
class Observation:
    scene: Scene
    window: Window | None
    lines: outline.Lines | None
    """None without a tree."""
    tiles: dict[Rect, int]
    """Checksums of what no tree describes."""


def beforehand(hands: "Hands", call: Call, query: WindowQuery | None = None) -> Observation:
    """`query` is the window that the action names, which stays behind while the person is at work."""
    if query and hands.presence.is_at_work:
        with ignoring(DaimonError):  # the action meets it too
            front.assume(hands.surveyor.scene().window(query))
    with stopwatch.timed("observe", call.changes):
        hands.settling.await_page(call)
        hands.surveyor.drop_kept()
        before = _observe(hands)
        if hands.settling.is_at_rest:
            hands.surveyor.kept_tree.keep()  # the action may look for its label in it
        return before


def _observe(hands: "Hands") -> Observation:
    scene = hands.surveyor.scene()
    window = found if (found := scene.in_front) and found.id not in scene.protected else None
    lines, mute = None, []
    with ignoring(Failed):
        if window:
            with readings.collecting():
                surveys = hands.surveyor.survey_with_menus(scene, window)
            mute, root = blanks(surveys[-1].root), surveys[-1].root
            if folding.is_browser(window, root):
                surveys = [*surveys[:-1], replace(surveys[-1], root=folding.folded(window, root))]
            lines = outline.unique_lines(surveys)
    tiles: dict[Rect, int] = {}
    if (lines is None or mute) and not front.assumed():
        with ignoring(Failed):
            tiles = {tile: sum_ for d in hands.eyes.displays() for tile, sum_ in hands.eyes.tiles(d).items()}
    if mute:
        tiles = {tile: sum_ for tile, sum_ in tiles.items() if any(a.contains(tile.centre) for a in mute)}
    return Observation(scene, window, lines, tiles)


def changes(hands: "Hands", call: Call, before: Observation) -> object:
    with stopwatch.timed("changes", call.changes):
        return _changes(hands, call, before)


def _changes(hands: "Hands", call: Call, before: Observation) -> object:
    try:
        hands.settling.await_page(call)
        hands.settling.await_windows(call, reading=True)
        # A page's events tell all. Elsewhere an application may draw what it does not announce.
        if not (hands.settling.is_on_page or front.assumed()):
            settle(hands.eyes, call, quiet=0.2, seconds=2)
        return _difference(hands, before, hands.settling.read(call, lambda: _observe(hands))) or "nothing"
    except DaimonError as error:
        return f"unknown: {error}"  # the action itself is done


def _difference(hands: "Hands", before: Observation, after: Observation) -> dict[str, object]:
    old, new = _titles(before.scene), _titles(after.scene)
    found: dict[str, object] = {
        "opened": [title for key, title in new.items() if key not in old],
        "closed": [title for key, title in old.items() if key not in new],
    }
    shown = after.window and (after.window.id, after.window.title)
    if after.window and shown != (before.window and (before.window.id, before.window.title)):
        found["front"] = after.scene.title_of(after.window) if after.window.id in old else ""
    if after.lines is not None:
        # A window that was open, but not in front, is not news: only its focus is.
        raised = bool(after.window and before.window and after.window.id in old.keys() - {before.window.id})
        found |= between(before.lines or {}, after.lines, hands.surveyor.refs, only_focus=raised)
    if after.window and after.window.id not in old and (after.lines is None or after.tiles):
        found["text"] = _read(
            hands, after.window, list(after.tiles) if after.lines else [after.window.content]
        )
    elif before.tiles:
        moved = (tile for tile, sum_ in after.tiles.items() if before.tiles.get(tile) != sum_)
        rects = _merged(moved)
        found["rects"] = [rect._asdict() for rect in rects]
        found["text"] = _read(hands, after.window, rects) if after.window and rects else []
    return {key: value for key, value in found.items() if value}


def _read(hands: "Hands", window: Window, places: list[Rect]) -> list[str]:
    with ignoring(DaimonError):
        lines = hands.eyes.text_in(window.content)
        texts = (line.text for line in lines if any(place.overlap(line.bounds) for place in places))
        # Icons are often read as a stray mark.
        return fitting((text for text in texts if len(text) > 1 or text.isdigit()), ROOM)[0]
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
