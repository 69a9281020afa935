"""Chooses a point at which a hit test gives the element, scrolling it into view or clear if need be."""

import itertools
import time
from collections.abc import Hashable, Iterator
from dataclasses import replace

from daimon.hands.locating import Address, Spot, locate
from daimon.hands.probe import Blocked, require_enabled, require_unblocked
from daimon.hands.runner import Runner
from daimon.model import aim, timing
from daimon.model.aim import Hit
from daimon.model.diagnostics import ignoring, log
from daimon.model.elements import Lineage, Role
from daimon.model.errors import NotAnswering, StaleRef, Unsupported
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.moments import is_moment
from daimon.model.roles import SWITCHES, is_command, nearest, to_target
from daimon.model.windows import Window, WindowKind
from daimon.touch.target import Target

_NOT_SHOWING = "The element is not showing, and can't be scrolled to. Open or scroll what holds it."
_NOT_IN_WINDOW = "That point is not in the window, or another covers it. Look again, or main_activate it."
_NOT_HIT = "No point of the element takes a click: something without a name lies over it. See a snapshot."
_ALIGNMENTS: tuple[Alignment, ...] = ("middle", "nearest", "bottom", "top")


def control_at(runner: Runner, where: Address | Spot, *, or_hidden: bool = False) -> Target:
    """One look, for a gesture that works a control. Raises `Blocked` for what may yet change."""
    target = target_at(runner, where, or_hidden=or_hidden)
    if isinstance(where, Address):
        runner.probe.verify(target, where.claim)
    require_enabled(target)
    return target


def target_at(runner: Runner, where: Address | Spot, *, or_hidden: bool = False) -> Target:
    """What input would reach there, whether it is enabled or not.

    With `or_hidden`, a check box that its page hides behind a label unknown to the tree is given too. It has
    no point, and can only be pressed.
    """
    try:
        spot = where if isinstance(where, Spot) else locate(runner, where)
        if spot.point is None:
            return _aim(runner, _in_front(runner, spot, fresh=spot is not where), or_hidden)
    except StaleRef:
        if isinstance(where, Spot) or where.ref:
            raise
        raise Blocked("The element was replaced while it was looked at. Try again.") from None
    target = _in_window(runner.probe.under(spot.point), spot)
    if spot.ocr_text and not (target.element and is_command(target.element)):
        return replace(target, ocr_text=spot.ocr_text)
    return target


def field_at(runner: Runner, spot: Spot) -> Target:
    """For a field that takes keys. Nothing may cover it, but a page may draw it by other elements."""
    spot = _in_front(runner, spot, fresh=False)
    assert spot.window
    part, box = aim.showing_part(spot.lineage, spot.window.bounds), spot.lineage[-1].bounds
    around = aim.showing_part(spot.lineage[:-1] or spot.lineage, spot.window.bounds)
    if aim.is_web(spot.lineage) and (part := part or (box and around and box.overlap(around))):
        target = runner.probe.under(part.centre, again=True)
        if target.window == spot.window and aim.classify(spot.lineage, target.hit) is not Hit.COVER:
            return target
    elif aim.is_web(spot.lineage) and aim.is_hidden(spot.lineage[-1]):
        return Target(runner.probe.scene(), spot.window, spot.lineage)
    return _aim(runner, spot, or_hidden=True)


def place_at(runner: Runner, where: Address | Spot) -> Target:
    """For a gesture that works no control. At a given point, it needs only the right window."""
    spot = where if isinstance(where, Spot) else locate(runner, where)
    if spot.point is None:
        return replace(_aim(runner, _in_front(runner, spot, fresh=spot is not where)), lineage=spot.lineage)
    return _in_window(runner.probe.passed_over(spot.point), spot)


def _in_window(target: Target, spot: Spot) -> Target:
    if spot.window is not None and not target.scene.shows(spot.window, target.aimed):
        raise Blocked(_NOT_IN_WINDOW)
    return target


def _in_front(runner: Runner, spot: Spot, *, fresh: bool) -> Spot:
    assert spot.window
    scene, read = runner.probe.scene(), runner.desktop.accessibility.lineage
    window = scene.by_id(spot.window.id) or spot.window
    require_unblocked(scene, window)
    lineage = spot.lineage if fresh else read(window, spot.lineage[-1])
    part = aim.showing_part(lineage, window.bounds)
    hidden = window.minimized or not (window.active or (part and scene.shows(window, part.centre)))
    if spot.ensure_focus and hidden and window.kind is not WindowKind.MENU:
        runner.bring_forward(window)
        window = runner.probe.scene().by_id(window.id) or window
        lineage = read(window, lineage[-1])
    return replace(spot, window=window, lineage=lineage)


def _aim(runner: Runner, spot: Spot, or_hidden: bool = False) -> Target:
    assert spot.window
    search = _Search(runner, spot.window, spot.lineage, spot.words, or_hidden)
    if target := search.run():
        return target
    for align in _ALIGNMENTS if aim.is_web(spot.lineage) else _ALIGNMENTS[1:2]:
        if not search.may_scroll(align):
            break
        if target := search.scroll(align):
            return target
    if search.cover is None:
        raise Blocked(_NOT_HIT if search.showing else _NOT_SHOWING)
    if not search.is_in_window(search.cover):
        raise Blocked(_NOT_IN_WINDOW)
    cover = runner.probe.mention(search.cover)
    raise Blocked(f"The element is covered by {cover}. Close what lies over it first.")


class _Search:
    """For a point of one element."""

    def __init__(self, runner: Runner, window: Window, asked: Lineage, words: str, or_hidden: bool) -> None:
        self._runner, self._window, self._asked, self._words = runner, window, asked, words
        self._may_be_hidden = or_hidden and asked[-1].role in SWITCHES and aim.is_web(asked)
        self._areas: list[Rect] = []
        self.cover: Target | None = None
        """What the last run found in the way."""

    @property
    def showing(self) -> Rect | None:
        return aim.showing_part(self._asked, self._window.bounds)

    def run(self) -> Target | None:
        """As it lies now."""
        asked, element, self.cover = self._asked, self._asked[-1], None
        free, end = (
            aim.FreeArea(self.showing, off_centre=aim.is_web(asked)),
            time.monotonic() + 2 * timing.RESPONSE,
        )
        inner: dict[Hashable, Target] = {}
        for point in itertools.takewhile(lambda _: time.monotonic() < end, self._points(free)):
            target = self._runner.probe.under(point)
            found, in_window = target.window, self.is_in_window(target)
            kind = aim.classify(asked, target.hit) if in_window else Hit.COVER
            if kind is Hit.ELEMENT or (kind is Hit.INNER and self._words and self._areas):
                return target
            if kind is Hit.OUTER and found and not aim.is_web(asked):
                lineage = self._runner.desktop.accessibility.lineage(found, element)
                return Target(target.scene, found, to_target(lineage), point)
            log.info("The hit test at a point of the target gave: %s", kind.name.lower())
            if kind is Hit.INNER:
                inner.setdefault(target.lineage[-1].handle, target)
            elif kind is Hit.COVER:
                self.cover = self.cover or replace(target, lineage=aim.cover_in(asked, target.hit))
            taken = aim.box_at(target.hit, point) if in_window else (found and found.bounds)
            if kind is not Hit.OUTER and taken:
                free.remove(taken)
        # What fills it stands for it, as the button of a drop-down does. In a page, only a single control.
        stands_in = not self.cover and (len(inner) == 1 or not aim.is_web(asked))
        only = next(iter(inner.values()), None) if stands_in else None
        if only and only.lineage[-1].role is not element.role:
            return only
        return self._hidden() if self.showing or aim.is_hidden(element) else None

    def may_scroll(self, align: Alignment) -> bool:
        if self.cover:
            return aim.can_scroll_clear(self._asked, self.cover.hit, self.cover.aimed)
        if self._window.kind is not WindowKind.MENU and aim.is_in_closed_menu(self._asked):
            return False
        return align in _ALIGNMENTS[: 1 if self.showing else 2]

    def scroll(self, align: Alignment) -> Target | None:
        """The element must be hit twice: a page may scroll smoothly, and tell of it twice a second."""
        runner, element, pause = self._runner, self._asked[-1], 2 * timing.LATE
        end = time.monotonic() + (pause if self.showing or self._may_be_hidden else timing.RESPONSE)
        hits: list[tuple[float, Target]] = []

        def has_answered() -> bool:
            nonlocal end
            before, self._asked = self._asked, runner.desktop.accessibility.lineage(self._window, element)
            if before[-1].bounds != self._asked[-1].bounds:
                end, hits[:] = time.monotonic() + pause, []
            looked = time.monotonic()
            with ignoring(NotAnswering):  # a long page is laid out anew
                hits[:] = [*hits, (looked, target)] if (target := self.run()) else []
                return looked - hits[0][0] > timing.QUIET if hits else looked > end
            return False

        with ignoring(Unsupported):
            runner.prepare(self._window, "scroll into view").scroll_into_view(element, align)
            if runner.call.poll(has_answered, timing.LOADING / 2) and hits:
                return hits[-1][1]
        return self._hidden()

    def _hidden(self) -> Target | None:
        """What holds the check box must be within reach, as its label then is."""
        box = self._asked[-1]
        if not self._may_be_hidden or not box.name or self._areas or (self.cover and not aim.is_hidden(box)):
            return None
        place = _Search(self._runner, self._window, self._asked[:-1], "", or_hidden=False).run()
        return place and Target(place.scene, self._window, self._asked)

    def is_in_window(self, target: Target) -> bool:
        """Or in one of its pop-ups."""
        found = target.window
        if found and found.id != self._window.id and found.kind in (WindowKind.NORMAL, WindowKind.DIALOG):
            return False
        return target.scene.shows(self._window, target.aimed)

    def _points(self, free: aim.FreeArea) -> Iterator[Point]:
        """Its middle, then its text or its labels, then whatever is left of its box."""
        asked, in_box, self._areas = self._asked, iter(free), []
        if aim.is_web(asked) and is_moment(asked[-1]) and (box := self.showing):
            yield Point(box.x + box.height // 2, box.centre.y)  # its first part, where typing begins
        yield from itertools.islice(in_box, 0 if self._words else 1)
        if aim.is_web(asked):
            self._areas = self._runner.desktop.accessibility.areas(self._window, asked[-1], self._words)
            page = nearest(asked, Role.DOCUMENT)
            view = (
                page and page.bounds and page.bounds.overlap(self._window.content)
            ) or self._window.content
            middles = (part.centre for area in self._areas if (part := area.overlap(view)))
            yield from itertools.filterfalse(free.is_covered, middles)
        if not (self._words and self._areas):
            yield from in_box
