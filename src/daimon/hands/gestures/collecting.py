"""Scrolls through what an application describes only once it is drawn, then puts the view back."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import count, takewhile
from typing import TypeVar

from daimon.hands.device import Device
from daimon.hands.runner import Runner, Step
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State, Walk
from daimon.model.errors import Failed, StaleRef
from daimon.model.geometry import Alignment
from daimon.touch import prose
from daimon.touch.contents import WHOLE
from daimon.touch.gaps import Gap, gaps_in, total_rows
from daimon.touch.surveyor import Survey
from daimon.touch.target import Target

Found = TypeVar("Found")

_IN_VIEW = replace(WHOLE, offscreen=False)
_ON_EVERY_PAGE = ("header", "footer")
_MOST_LOOKS = 12
"""At rows whose values keep changing."""
_SHARE_OF_TIME = 0.55
"""The rest of the call is kept for the way back."""


def collect(runner: Runner, survey: Survey) -> Survey:
    """The survey with its gaps filled, as far as the call's time goes. It sends no key and no click."""
    filled: dict[Hashable, Element] = {}

    def aim() -> Target:
        scene = runner.surveyor.scene()
        scene.require_open(survey.window)
        return Target(scene, survey.window)

    def send(device: Device, _: Target) -> None:
        collector = _Collector(runner, device, survey)
        for gap in gaps_in(survey.root):
            with ignoring(StaleRef):  # it stays a gap, and is reported
                filled[gap.holder.handle] = collector.fill(gap)

    runner.run(Step("scroll to read", aim, send, is_input=False))
    return replace(survey, root=_patched(survey.root, filled))


def _patched(element: Element, filled: dict[Hashable, Element]) -> Element:
    if element.handle in filled:
        return filled[element.handle]
    return replace(element, children=tuple(_patched(child, filled) for child in element.children))


class _Collector:
    def __init__(self, runner: Runner, device: Device, survey: Survey) -> None:
        self._runner, self._device, self._window = runner, device, survey.window
        self._reserve = runner.call.seconds_left * (1 - _SHARE_OF_TIME)

    def fill(self, gap: Gap) -> Element:
        way = {"rows": self._rows, "slides": self._slides, "paragraphs": self._text}.get(gap.kind)
        return way(gap.holder) if way else gap.holder

    @property
    def _has_time(self) -> bool:
        return self._runner.call.seconds_left > self._reserve

    def _look(self, element: Element, walk: Walk = WHOLE) -> Element:
        surveyor = self._runner.surveyor
        survey = surveyor.survey(surveyor.scene(), self._window, element, walk)
        if survey.cut:
            raise Failed(f"It could not be read while scrolling. {survey.cut} Try again.")
        return survey.root

    def _await(self, look: Callable[[], Found]) -> Found:
        return self._runner.call.poll(look, timing.RESPONSE)

    def _slides(self, document: Element) -> Element:
        shown = document

        def turn_to(number: int) -> Element | None:
            """The number changes a moment before the shapes do."""
            nonlocal shown
            if number != shown.number:
                old = {child.handle for child in shown.children}
                self._device.show_page(document, number)

                def turned() -> bool:
                    now = self._look(document)
                    is_new = bool(now.children) and old.isdisjoint(child.handle for child in now.children)
                    return now.number == number and is_new

                if not self._await(turned):
                    shown = replace(shown, number=0)
                    return None
                shown = self._look(document)
            return shown

        slides: list[Element] = []
        try:
            while len(slides) < document.total and self._has_time and (slide := turn_to(len(slides) + 1)):
                slides.append(replace(slide, role=Role.GROUP, native_role="page", name="", total=0))
        finally:
            turn_to(document.number)
        return replace(document, children=tuple(slides), number=0) if slides else document

    def _text(self, document: Element) -> Element:
        home, _ = self._device.scroll_text(document, 0)
        try:
            # A paragraph that is mute speaks again once it has come into view and left it.
            for attempt in range(3):
                self._seek(document, 0)
                blocks, whole = self._from_here(document, stop_after_mute=not attempt)
                if whole or not self._has_time:
                    break
        finally:
            self._seek(document, home)
        blocks.sort(key=lambda block: block.role not in (Role.TEXTBOX, Role.TABLE))  # notes and frames last
        states = document.states & ~State.MORE if whole else document.states
        return replace(document, children=tuple(blocks), states=states)

    def _from_here(self, document: Element, stop_after_mute: bool) -> tuple[list[Element], bool]:
        """What shows on each screen down to the last, and whether that is all of it."""
        blocks: dict[Hashable, Element] = {}
        met_mute = False
        while self._has_time:
            screen = self._look(document, _IN_VIEW)
            mute = any(State.MORE in each.states for each in screen.walk() if prose.is_paragraph(each))
            if met_mute and stop_after_mute and not mute:
                break
            met_mute |= mute
            _merge(blocks, (block for block in screen.children if block.native_role not in _ON_EVERY_PAGE))
            before, after = self._device.scroll_text(document, None)
            if before == after:
                return list(blocks.values()), not met_mute
        return list(blocks.values()), False

    def _seek(self, document: Element, position: int) -> None:
        before, after = self._device.scroll_text(document, position)
        while before != after != position:
            before, after = self._device.scroll_text(document, position)

    def _rows(self, collection: Element) -> Element:
        headings = [row for row in prose.rows_of(collection) if prose.is_heading(row)]
        rows = drawn = _body_rows(collection)
        total = total_rows(collection)
        wanted = total - len(headings) if total > 0 else math.inf
        top = next((row for row in rows if State.OFFSCREEN not in row.states), None)
        # If numbers tell that it is at its top, no time is spent on looking above.
        for down in (True,) if rows and 0 < rows[0].number <= len(headings) + 1 else (True, False):
            while drawn and len(rows) < wanted:
                if not (moved := self._step(collection, drawn, down != _has_passed(rows, drawn, down))):
                    break
                joined, drawn = _joined(rows, moved, down), moved
                rows = joined or rows
                if not joined or not self._has_time:
                    break
        # It may have learnt its length meanwhile. If it never tells, its end is not taken for certain.
        total = total_rows(self._look(collection)) or total
        if top:
            self._return(collection, rows, drawn, rows.index(top))
        kept = tuple(replace(row, bounds=None, number=0, total=0) for row in (*headings, *rows))
        return replace(collection, children=kept, total=total)

    def _step(self, collection: Element, drawn: list[Element], down: bool) -> list[Element]:
        """Brings the farthest row to the near edge. Gives the rows that are then drawn, if they differ."""
        self._scroll_to(drawn[-1] if down else drawn[0], "top" if down else "bottom")

        def moved() -> list[Element]:
            """Two looks must agree: one during which rows are replaced has blanks and wrong numbers."""
            rows = drawn
            for _ in range(_MOST_LOOKS):
                before, rows = rows, _body_rows(self._look(collection))
                if _keys(rows) == _keys(drawn):
                    return []
                if _keys(rows) == _keys(before) and [*map(_number, rows)] == [*map(_number, before)]:
                    break
            return rows

        # One slow look may use up the wait.
        return self._await(moved) or moved()

    def _return(self, collection: Element, rows: list[Element], drawn: list[Element], top: int) -> None:
        while drawn and self._runner.call.seconds_left > 4 * timing.RESPONSE:
            name = _number if all(map(_number, (*rows, *drawn))) else _mark
            names = [name(row) for row in rows[: top + 1]]
            there = [row for row in drawn if name(row) == names[top]]
            if there and self._scroll_to(there[0], "top" if top else "bottom"):
                return
            drawn = self._step(collection, drawn, down=name(drawn[0]) in names[:top])

    def _scroll_to(self, row: Element, align: Alignment) -> bool:
        """False if the row has been replaced since it was seen."""
        with ignoring(StaleRef):
            self._device.scroll_into_view(row, align)
            return True
        return False


def _has_passed(rows: list[Element], drawn: list[Element], down: bool) -> bool:
    """Whether numbers show that it has scrolled beyond the next row to be read."""
    known, nearest = (rows[-1].number, drawn[0].number) if down else (rows[0].number, drawn[-1].number)
    return bool(known and nearest) and (nearest - known if down else known - nearest) > 1


def _body_rows(collection: Element) -> list[Element]:
    return [row for row in prose.rows_of(collection) if not prose.is_heading(row)]


def _merge(known: dict[Hashable, Element], elements: Iterable[Element]) -> None:
    """A table that runs over several screens shows other rows on each."""
    for element in elements:
        old = known.get(element.handle)
        inside = {child.handle: child for child in old.children} if old else {}
        _merge(inside, element.children)
        value = element.value or (old.value if old else "")
        known[element.handle] = replace(element, value=value, children=tuple(inside.values()))


def _number(row: Element) -> Hashable:
    return row.number


def _mark(row: Element) -> Hashable:
    return prose.flatten(row)


def _key(row: Element) -> Hashable:
    return row.handle, _mark(row)


def _keys(rows: list[Element]) -> list[Hashable]:
    return list(map(_key, rows))


def _joined(rows: list[Element], drawn: list[Element], down: bool) -> list[Element] | None:
    """With the drawn rows that lie beyond its end. None if it has leapt, and rows may lie between.

    Rows that read alike are told apart by their numbers, or else by their nodes.
    """
    end = rows[-1] if down else rows[0]
    if end.number and all(row.number for row in drawn):
        by_number = {row.number: row for row in drawn}
        step = 1 if down else -1
        more = [by_number[n] for n in takewhile(by_number.__contains__, count(end.number + step, step))]
        return rows + more if down else more[::-1] + rows
    if not down:
        joined = _joined_by_content(rows[::-1], drawn[::-1])
        return joined and joined[::-1]
    return _joined_by_content(rows, drawn)


def _joined_by_content(rows: list[Element], drawn: list[Element]) -> list[Element] | None:
    for name in (_key, _mark):
        last, names = name(rows[-1]), list(map(name, drawn))
        if last and last in names:
            return rows + drawn[names.index(last) + 1 :]
    # It may be on its way through rows that have been read.
    return rows if set(map(_mark, rows)).issuperset(map(_mark, drawn)) else None
