"""The accessibility port with the built-in secrets blanked out of all that it returns.

Everything that reads for a model holds this in place of the port, so a new reading can't go round it.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Lineage, Role, Tree, Walk
from daimon.model.errors import Failed, Refused, StaleRef
from daimon.model.roles import COLLECTIONS, SURFACES, TEXT_FIELDS
from daimon.model.secrets import BLANKS, Secret, Span, blanked
from daimon.model.settings import Exclusions
from daimon.model.windows import Window
from daimon.policy import privacy, secrets
from daimon.policy.layout import captions
from daimon.policy.secrets import entered, layout, names
from daimon.policy.secrets.layout import Piece
from daimon.policy.secrets.rescan import Rescan
from daimon.ports import AccessibilityReader
from daimon.touch.secret_memory import SecretMemory

Key = TypeVar("Key")
Value = TypeVar("Value")

_AROUND = Walk(seconds=0.3, max_nodes=300)
_MOST_REMEMBERED = 5000
_MOST_PASTED_LINES = 100
_LABEL_COLUMNS = 3
_CUT_SLACK = 20
"""A back end trims a text after it has cut it."""
_LONGEST_TEXT = 2_000_000
_QUOTES_FIELD = ("previous", "field_made_it", "read_back", "selected")
_CONTENT = SURFACES | COLLECTIONS | TEXT_FIELDS


class Withholding:
    def __init__(self, port: AccessibilityReader, rules: Callable[[], Exclusions]) -> None:
        self._port, self._rules = port, rules
        self._memory, self._rescan = SecretMemory(), Rescan()
        self._fields: dict[Hashable, Secret | None] = {}
        """What an entry holds, where its name does not tell: it was a password field, or has a caption."""
        self._pieces: dict[Piece, list[Span]] = {}
        """What their neighbours gave away, for when they are read alone."""
        self._in_files: dict[Hashable, bool] = {}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """Any reading that needs no care of its own."""
        method = getattr(self._port, name)

        def read(*arguments: Any, **named: Any) -> Any:
            answer = method(*arguments, **named)
            subject = arguments[0] if arguments else None
            if isinstance(answer, str) and isinstance(subject, Element):
                return self.excerpt(answer, subject)
            return self._any(answer, subject if isinstance(subject, Window) else None)

        return read

    def tree(self, window: Window, root: Element | None, walk: Walk) -> Tree:
        tree = self._port.tree(window, root, walk)
        in_file = root is not None and self._in_files.get(root.handle, False)
        return replace(tree, root=self._subtree(tree.root, window, walk.value_chars, in_file))

    def at(self, window: Window, *arguments: Any) -> Lineage:
        return self._lineage(window, self._port.at(window, *arguments))

    def focus(self, window: Window) -> Lineage:
        return self._lineage(window, self._port.focus(window))

    def lineage(self, window: Window, element: Element) -> Lineage:
        return self._lineage(window, self._port.lineage(window, element))

    def menus(self, window: Window) -> tuple[Element, ...]:
        return tuple(self._subtree(item) for item in self._port.menus(window))

    def text(self, element: Element, start: int, end: int) -> str:
        first = max(start - secrets.CONTEXT, 0)
        text = self._port.text(element, first, end + secrets.CONTEXT)
        if kind := self.kind_held_by(element, text):
            spans = [Span(0, len(text), kind)]
        else:
            known = (self._pieces.get(Piece(element.handle, part, text), []) for part in ("name", "value"))
            spans = secrets.merged([*self.find(text), *(span for spans in known for span in spans)])
        return blanked(text, spans)[start - first : end - first]

    def cells(self, element: Element, rows: range, columns: range) -> list[list[str]]:
        """With the headings above and the cells to the left, which may be what gives a secret away."""
        wide = range(max(columns.start - _LABEL_COLUMNS, 0), columns.stop)
        tall = range(max(rows.start - 1, 0), rows.stop)
        headings = range(min(tall.start, layout.HEADING_ROWS))
        found = self._port.cells(element, headings, wide) if headings else []
        skipped = len(found) + rows.start - tall.start
        found = [list(row) for row in (*found, *self._port.cells(element, tall, wide))]
        if self._in_files.get(element.handle):
            found = [[BLANKS[Secret.SECRET_FILES] * len(cell) for cell in row] for row in found]
        for (y, x), spans in layout.in_rows(found, self.find, self._rules().built_in).items():
            self._learn(found[y][x], spans)
            found[y][x] = blanked(found[y][x], spans)
        return [row[columns.start - wide.start :] for row in found[skipped:]]

    def find(self, text: str, *, by_ocr: bool = False) -> list[Span]:
        rules = self._rules()
        kinds = rules.built_in
        spans = secrets.find(text, kinds, by_ocr=True) if by_ocr else self._rescan.find(text, kinds)
        spans = [*spans, *entered.find(text, rules.entered)]
        if not by_ocr:
            self._learn(text, spans)
        return secrets.merged([*spans, *self._memory.find(text, kinds)])

    def excerpt(self, text: str, source: Element | None = None) -> str:
        """A selection, a copy or some other part of a text, which may begin or end within a secret."""
        if source is not None:
            with ignoring(Failed, Refused, StaleRef):
                whole = self._port.text(source, 0, _LONGEST_TEXT)
                if text and (start := whole.find(text)) >= 0:
                    return self.text(source, start, start + len(text))
        kind = source and self.kind_held_by(source, text)
        kind = kind or self._memory.source_of(text, self._rules().built_in)
        return blanked(text, [Span(0, len(text), kind)] if kind else self.find(text))

    @property
    def knows_any(self) -> bool:
        return bool(self._memory)

    def would_slip(self, element: Element, start: int, end: int) -> bool:
        """Whether that part of its text holds something withheld that would not be told once it is copied."""
        shown, raw = self.text(element, start, end), self._port.text(element, start, end)
        if shown == raw:
            return False
        self.follow(raw)
        alone = blanked(raw, self.find(raw))
        return any(here != plain == there for here, plain, there in zip(shown, raw, alone, strict=False))

    def follow(self, pasted: str) -> bool:
        """The secrets in it stay withheld wherever they land. False for a piece of one that would show."""
        pasted = pasted.strip()
        return self._memory.follow(pasted) or self.find(pasted)[:1] == [(0, len(pasted), Secret.TOKENS)]

    def withhold(self, pasted: str) -> None:
        """What a protected application copied."""
        for line in pasted.splitlines()[:_MOST_PASTED_LINES]:
            self._memory.insist(line.strip(), Secret.PASSWORDS)

    def report(self, result: dict[str, object], field: Element | None) -> dict[str, object]:
        """An action reads its field as it is, to check the outcome. This is what it may say of that."""
        quoted = {key: text for key in _QUOTES_FIELD if isinstance(text := result.get(key), str) and text}
        return result | {key: self.excerpt(text, field) for key, text in quoted.items()}

    def kind_held_by(self, element: Element, value: str) -> Secret | None:
        """The kind of secret that all its content is."""
        if self._in_files.get(element.handle):
            return Secret.SECRET_FILES
        if not layout.is_entry(element):
            return None
        kind = self._fields.get(element.handle) or names.secret_labelled(element.name)
        return kind if kind and kind in self._rules().built_in and layout.holds(kind, value) else None

    def _any(self, answer: Any, window: Window | None) -> Any:
        if isinstance(answer, str):
            return blanked(answer, self.find(answer))
        if isinstance(answer, Element):
            return self._subtree(answer, window)
        if isinstance(answer, Tree):
            return replace(answer, root=self._subtree(answer.root, window))
        if type(answer) in (list, tuple):
            return type(answer)(self._any(item, window) for item in answer)
        return answer

    def _lineage(self, window: Window, lineage: Lineage) -> Lineage:
        if not lineage:
            return lineage
        last = lineage[-1]
        if layout.is_entry(last) and last.value and not last.name and last.handle not in self._fields:
            with ignoring(Failed, StaleRef):  # for its caption
                self.tree(window, lineage[max(len(lineage) - 4, 0)], _AROUND)
        self._note_fields(lineage, whole=False)
        found = self._found_in(lineage, _AROUND.value_chars)
        shows_file, inside, shown = privacy.shows_secret_file(self._rules(), window), False, []
        for element in lineage:
            inside = self._note_file(element, shows_file, inside)
            shown.append(self._without(element, found, inside, []))
        return tuple(shown)

    def _subtree(
        self, root: Element, window: Window | None = None, chars: int = 200, in_file: bool = False
    ) -> Element:
        elements = list(root.walk())
        self._note_fields(elements, whole=True)
        found = self._found_in(elements, chars)
        shows_file = window is not None and privacy.shows_secret_file(self._rules(), window)
        pages = (element for element in elements if element.role is Role.DOCUMENT)
        in_doubt = shows_file or self._in_files or any(map(self._is_secret_file, pages))
        return self._rebuilt(root, found, shows_file, in_file, []) if found or in_doubt else root

    def _note_fields(self, elements: Sequence[Element], *, whole: bool) -> None:
        unnamed = []
        for element in elements:
            if element.role is Role.PASSWORD:
                _keep(self._fields, element.handle, Secret.PASSWORDS)
            elif (
                whole and element.value and layout.is_entry(element) and not self._fields.get(element.handle)
            ):
                unnamed += [] if names.secret_labelled(element.name) else [element]
        # A placeholder such as "123" is a name too, so the caption counts for any field.
        labels = (e.name for e in elements if e.role is Role.TEXT and len(e.name) <= 60)
        beside = captions(elements) if unnamed and any(map(names.secret_labelled, labels)) else {}
        for field in unnamed:
            kind = names.secret_labelled(beside.get(field.handle, ""))
            if kind is None and layout.has_hide_button(field, elements):
                kind = Secret.PASSWORDS
            _keep(self._fields, field.handle, kind)

    def _found_in(self, elements: Sequence[Element], chars: int) -> dict[Piece, list[Span]]:
        kinds = self._rules().built_in
        found = layout.in_elements(elements, self.find, kinds)
        for piece, spans in found.items():
            self._learn(piece.text, spans)
            _keep(self._pieces, piece, spans)
        for element in elements:
            for part, text in layout.texts_of(element):
                piece = Piece(element.handle, part, text)
                more = self._alone(element, piece, chars, kinds)
                if more:
                    found[piece] = secrets.merged([*found.get(piece, ()), *more])
        return found

    def _alone(self, element: Element, piece: Piece, chars: int, kinds: Collection[Secret]) -> list[Span]:
        text = piece.text
        kind = self.kind_held_by(element, text) if piece.part == "value" else None
        if kind and kind is not Secret.SECRET_FILES:
            self._memory.learn(text, kind)
            return [Span(0, len(text), kind)]
        known = [span for span in self._pieces.get(piece, ()) if span.kind in kinds] if self._pieces else []
        if not 0 < chars - _CUT_SLACK <= len(text) <= chars:
            return known
        return known + secrets.cut_short(text, kinds) + entered.cut_short(text, self._rules().entered)

    def _rebuilt(
        self,
        element: Element,
        found: dict[Piece, list[Span]],
        shows_file: bool,
        inside: bool,
        taken: list[tuple[str, Secret]],
    ) -> Element:
        inside, own = self._note_file(element, shows_file, inside), list[tuple[str, Secret]]()
        rebuild = partial(self._rebuilt, found=found, shows_file=shows_file, inside=inside, taken=own)
        children = tuple(map(rebuild, element.children))
        element = self._without(element, found, inside, own)
        taken += own if element.role not in SURFACES | COLLECTIONS else []
        same = all(new is old for new, old in zip(children, element.children, strict=True))
        return element if same else replace(element, children=children)

    def _without(
        self, element: Element, found: dict[Piece, list[Span]], in_file: bool, taken: list[tuple[str, Secret]]
    ) -> Element:
        """`taken` is what was withheld below it, which its name may repeat. What it withholds is added."""
        changed: dict[str, Any] = {}
        below = list(taken)
        for part, text in layout.texts_of(element):
            spans = found.get(Piece(element.handle, part, text), [])
            taken += [(text[start:end], kind) for start, end, kind in spans]
            shown = blanked(text, spans)
            for secret, kind in below:
                shown = shown.replace(secret, BLANKS[kind] * len(secret)) if secret.strip() else shown
            if in_file and (part == "value" or element.role not in _CONTENT):
                shown = BLANKS[Secret.SECRET_FILES] * len(text)
            if shown != text:
                changed[part] = shown
        return replace(element, **changed) if changed else element

    def _note_file(self, element: Element, shows_file: bool, inside: bool) -> bool:
        """Whether it is a part of a file of secrets. The menus and buttons around the file are not."""
        is_content = shows_file and element.role in _CONTENT
        if inside or is_content or (element.role is Role.DOCUMENT and self._is_secret_file(element)):
            _keep(self._in_files, element.handle, True)
            return True
        self._in_files.pop(element.handle, None)
        return False

    def _is_secret_file(self, document: Element) -> bool:
        return privacy.is_secret_file_page(self._rules(), document)

    def _learn(self, text: str, spans: list[Span]) -> None:
        for start, end, kind in spans:
            self._memory.learn(text[start:end], kind)


def _keep(memory: dict[Key, Value], key: Key, value: Value) -> None:
    memory.pop(key, None)
    memory[key] = value
    if len(memory) > _MOST_REMEMBERED:
        for old in list(memory)[: _MOST_REMEMBERED // 4]:
            memory.pop(old, None)
