"""The answers of the `touche_*` tools."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from daimon.model.budget import CONTENT_BYTES, fitting
from daimon.model.elements import Element, Lineage, Role, State, lineages
from daimon.model.errors import InvalidArguments, NoTree
from daimon.model.framing import display_under
from daimon.model.geometry import Display, Point, Rect
from daimon.model.roles import COLLECTIONS, SURFACES, TEXT_FIELDS, nearest, to_target
from daimon.model.spans import Span
from daimon.model.windows import Window
from daimon.policy.fields import is_multiline
from daimon.touch import contents, finder, folding, outline
from daimon.touch.blanks import blanks
from daimon.touch.prose import flatten, is_paragraph
from daimon.touch.scene import Scene, WindowQuery
from daimon.touch.surveyor import Survey, Surveyor
from daimon.touch.veil import require_no_secret, require_readable, require_unveiled

Fields = dict[str, object]

_USE_OCR = "Labels still work: they are found by OCR."
_MOST_FOUND = 25
_ROW_WORDS = 40


def name_window(scene: Scene, window: Window) -> Fields:
    return {"title": scene.title_of(window), "bundle": window.bundle, "pid": window.pid}


class Reader:
    def __init__(self, surveyor: Surveyor, drawn_in: Callable[[Rect], str]) -> None:
        self._surveyor = surveyor
        self._drawn_in = drawn_in
        self._contents = contents.Contents(surveyor)

    def windows(self, displays: Sequence[Display]) -> Fields:
        scene = self._surveyor.scene()

        def row(window: Window) -> Fields:
            display = display_under(displays, window.bounds)
            place = {"bounds": window.bounds._asdict(), "display": display and display.index}
            return (
                name_window(scene, window) | place | {"active": window.active, "minimized": window.minimized}
            )

        rows, cut = fitting(map(row, scene.listed))
        more = "Only the front windows fit. Name another by window_title or window_bundle."
        return {"windows": rows} | ({"truncated": more} if cut else {})

    def probe(self, point: Point) -> Fields:
        scene = self._surveyor.scene()
        window = scene.at(point)
        scene.require_open(window, point)
        if window is None:
            return {"window": None, "reason": scene.unplaced or "There is no window at that point."}
        place: Fields = {"window": name_window(scene, window)}
        try:
            lineage = to_target(self._surveyor.accessibility.at(window, point))
        except NoTree as error:
            return place | {"reason": f"{error} {_USE_OCR}"}
        if not lineage:
            return place | {"role": Role.WINDOW}
        require_unveiled(scene, window, lineage)
        return self.describe(window, self._surveyor.glimpse(scene, window, lineage)) | place

    def tree(self, query: WindowQuery, ref: str, roles: frozenset[Role] | None, max_depth: int) -> Fields:
        scene = self._surveyor.scene()
        window, lineage = self._surveyor.recall(scene, ref) if ref else (scene.window(query), ())
        reply: Fields = {"window": name_window(scene, window)}
        try:
            if lineage:
                require_no_secret(scene, lineage)
                surveys = [self._surveyor.survey(scene, window, lineage[-1])]
            else:
                surveys = self._surveyor.survey_with_menus(scene, window)
                if not roles:
                    surveys[-1] = replace(surveys[-1], root=folding.folded(window, surveys[-1].root))
        except NoTree as error:
            return reply | {"tree": None, "reason": f"{error} {_USE_OCR}"}
        text, cut = self.outline(surveys, roles, max_depth, CONTENT_BYTES)
        return reply | {"tree": text, "truncated": bool(cut)} | ({"reason": cut} if cut else {})

    def outline(
        self, surveys: Sequence[Survey], roles: frozenset[Role] | None, max_depth: int, room: int
    ) -> tuple[str, str]:
        """The indented text, and why it is not whole."""
        unique = outline.unique_lines(surveys, roles, max_depth)
        texts = (
            outline.Line(line.depth, self._valued(window, line.element)).text(window, self._surveyor.refs)
            for window, line in unique.values()
        )
        kept, cut = fitting(texts, room)
        reasons = [survey.cut for survey in surveys if survey.cut]
        if cut:
            reasons.append(f"{len(unique) - len(kept)} more lines did not fit.")
        advice = " Narrow it with touche_tree's ref or roles, or use touche_find." if reasons else ""
        return "\n".join(kept), " ".join(reasons) + advice

    def find(self, query: WindowQuery, label: str, roles: frozenset[Role] | None) -> Fields:
        scene = self._surveyor.scene()
        try:
            surveys = self._surveyor.survey_with_menus(scene, scene.window(query))
        except NoTree as error:
            return {"elements": [], "reason": f"{error} {_USE_OCR}"}
        matches = finder.find(surveys, label, roles)
        elements, _ = fitting(self.describe(match.window, match.element) for match in matches[:_MOST_FOUND])
        reply: Fields = {"elements": elements}
        if len(elements) < len(matches):
            reply["truncated"] = f"{len(matches) - len(elements)} more match: give a fuller label, or a role."
        elif cut := surveys[-1].cut:
            reply["truncated"] = cut
        if not matches:
            reply["candidates"] = list(map(outline.mention, finder.nearest_labels(surveys, label, roles)))
        return reply

    def read(
        self,
        query: WindowQuery,
        ref: str,
        label: str,
        span: Span,
        offset: int,
        collect: contents.Collect | None,
    ) -> Fields:
        scene = self._surveyor.scene()
        window, lineage = self.holder(scene, query, ref, label, span)
        if State.UNTOLD in lineage[-1].states:
            require_readable(scene, lineage)
            return {"text": self._valued(window, lineage[-1]).value, "next_offset": None, "source": "ocr"}
        return self._contents.read(scene, window, lineage, span, offset, collect)

    def holder(
        self, scene: Scene, query: WindowQuery, ref: str, label: str, span: Span
    ) -> tuple[Window, Lineage]:
        """What is named, else the window's main document, sheet or editor."""
        if ref:
            return self._surveyor.recall(scene, ref)
        window = scene.window(query)
        try:
            return window, self._to_read(scene, window, label, span)
        except NoTree as error:
            raise NoTree(f"{error} {_USE_OCR}") from None

    def _to_read(self, scene: Scene, window: Window, label: str, span: Span) -> Lineage:
        cells = span.kind == "cells"
        if not label:
            # The table that has the focus is found without reading its thousand showing cells.
            focus = self._surveyor.accessibility.focus(window)
            table = nearest(focus, *COLLECTIONS)
            upto = focus[: focus.index(table) + 1] if table else ()
            if span.kind == "selection" and focus and focus[-1].role in TEXT_FIELDS:
                upto = () if is_paragraph(focus[-1]) else focus
            elif not (upto and (cells or contents.is_sheet(upto))):
                upto = ()
            if upto:
                require_unveiled(scene, window, focus)
                return upto
        survey = self._surveyor.survey(scene, window)
        return self.choose([survey], label, None).lineage if label else _main_content(survey, cells)

    def choose(
        self, surveys: Sequence[Survey], label: str, roles: frozenset[Role] | None, *, by_start: bool = False
    ) -> finder.Match:
        """The one element with this label, or an error that lists the candidates."""
        matches = [
            match
            for match in finder.find(surveys, label, roles)
            if match.whole or (by_start and match.is_start)
        ]
        if not matches:
            nearest = ", ".join(map(outline.mention, finder.nearest_labels(surveys, label, roles)))
            advice = f"Nearest: {nearest}." if nearest else "See touche_tree."
            raise finder.Missing(f"No element is labelled {outline.quoted(label)}. {advice}")
        rivals = [match for match in matches if match.rank == matches[0].rank]
        if len(rivals) > 1:
            choices = ", ".join(self._option(match) for match in rivals[:8])
            raise InvalidArguments(f"{len(rivals)} elements have that label. Give one's ref: {choices}.")
        return matches[0]

    def describe(self, window: Window, element: Element) -> Fields:
        return outline.describe(self._valued(window, element), self._surveyor.refs.name(window.id, element))

    def _valued(self, window: Window, element: Element) -> Element:
        """A value that is only drawn is read by OCR, unless another window lies over it."""
        if State.UNTOLD not in element.states or not (box := element.bounds):
            return element
        scene = self._surveyor.scene()
        words = Rect(box.x, box.y, max(box.width - box.height, 1), box.height)  # without its arrow
        shows = all(scene.at(Point(x, box.centre.y)) == scene.by_id(window.id) for x in (box.x, words.right))
        return replace(element, value=self._drawn_in(words.grown(-3))) if shows else element

    def _option(self, match: finder.Match) -> str:
        ref = self._surveyor.refs.name(match.window.id, match.element)
        row = _row_of(match.lineage)
        place = " at {},{}".format(*match.element.bounds.centre) if match.element.bounds else ""
        return f"{outline.mention(match.element)} [{ref}]{place}" + (f" in row {row}" if row else "")


def _row_of(lineage: Lineage) -> str:
    """The first words of the table's row that it is in, which tell it from its namesakes."""
    row = nearest(lineage[:-1], Role.ROW)
    words = " ".join(flatten(row).split()) if row else ""
    return outline.quoted(words, _ROW_WORDS) if words else ""


def _main_content(survey: Survey, cells: bool) -> Lineage:
    """The largest document, table or editor, else the whole window."""
    everything = list(lineages(survey.root))

    def holds_content(element: Element) -> bool:
        if cells:
            return element.role in COLLECTIONS
        return element.role in SURFACES | COLLECTIONS or (
            element.role in TEXT_FIELDS and is_multiline(element)
        )

    def prominence(lineage: Lineage) -> tuple[int, int]:
        element = lineage[-1]
        # A spreadsheet's document holds nothing but its table.
        wraps = any(contents.is_sheet((*lineage, child)) for child in element.children)
        return (element.bounds.area if element.bounds and not wraps else 0), len(lineage)

    holders = [lineage for lineage in everything if holds_content(lineage[-1])]
    if cells and not holders:
        raise InvalidArguments("That window tells of no table. If it draws one, use vue_read.")
    largest = max(holders, key=prominence, default=everything[0])
    is_drawn = any(box.area > prominence(largest)[0] for box in blanks(survey.root))
    return everything[0] if is_drawn and not cells else largest
