"""Finds elements by their label."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from daimon.model.aim import is_web
from daimon.model.elements import Element, Lineage, Role, State, lineages
from daimon.model.errors import InvalidArguments
from daimon.model.labels import fold, unadorned
from daimon.model.roles import COMMANDS, CONTROLS, TEXT_FIELDS, is_command, is_control, to_target
from daimon.model.windows import Window, WindowKind
from daimon.policy.layout import captions
from daimon.touch.folding import browser_frame, is_browser
from daimon.touch.prose import is_paragraph
from daimon.touch.surveyor import Survey

_NAME, _CAPTION, _TOOLTIP, _CONTENT, _ADORNED, _START, _PART = range(7)
_SHORTCUT = re.compile(r" [(\[](?:f\d\d?|esc|escape|(?:ctrl|strg|alt|shift|cmd)\+\S+)[)\]]$")
"""As in the tooltip "Replace all (F10)", folded."""
_SET_OFF = re.compile(r"[,:;] | [^\w\s&+/]| \d+$")
_BIAS = 0.2
_FRAMES = frozenset({Role.WINDOW, Role.MENU, Role.MENUBAR})


class Missing(InvalidArguments):
    """No element has the label, though one may yet appear."""


@dataclass(frozen=True, slots=True)
class Match:
    window: Window
    lineage: Lineage
    rank: tuple[int, ...]
    """Lower is better. Two matches of one rank are ambiguous."""

    @property
    def element(self) -> Element:
        return self.lineage[-1]

    @property
    def whole(self) -> bool:
        return not self.rank[0]

    @property
    def is_start(self) -> bool:
        """The label is how its name begins, which will do if nothing bears the label itself."""
        return self.rank[0] == 1


def find(surveys: Sequence[Survey], label: str, roles: frozenset[Role] | None) -> list[Match]:
    """Best first. Without a label, every element of those roles."""
    wanted = fold(label)
    best: dict[object, Match] = {}
    for survey in surveys:
        beside = captions(survey.root.walk())
        for lineage in lineages(survey.root):
            way = _way(lineage[-1], beside.get(lineage[-1].handle, ""), wanted) if wanted else _NAME
            if way is None or lineage[-1].role is Role.WINDOW:
                continue
            if wanted and not (roles and lineage[-1].role in roles):
                lineage = _holder(lineage)
            element = lineage[-1]
            if roles and element.role not in roles:
                continue
            in_menu = survey.window.kind is WindowKind.MENU or any(e.role is Role.MENU for e in lineage)
            fit, disabled = max(way - _ADORNED, 0), State.DISABLED in element.states
            inert = not is_control(element) and not is_command(to_target(lineage)[-1])
            rank = (fit, not in_menu, inert, way == _ADORNED, disabled, way, label not in ("", element.name))
            if element.handle not in best or rank < best[element.handle].rank:
                best[element.handle] = Match(survey.window, lineage, rank)
    return sorted(_innermost(list(best.values())) if wanted else best.values(), key=lambda match: match.rank)


def among_words(surveys: Sequence[Survey], label: str) -> Match | None:
    """The one text of a page that takes clicks and has these words. Gecko joins the spans in it into one."""
    words = f" {fold(label)} "
    found = [
        match
        for match in find(surveys, label, None)
        if match.element.role is Role.TEXT and is_command(match.element) and is_web(match.lineage)
        if f" {fold(match.element.name)} ".count(words) == 1
    ]
    return found[0] if len(found) == 1 else None


def only_field(survey: Survey, label: str) -> Match | None:
    """A dialog's one text field answers to the end of its label, as "File name" does to "Name"."""
    fields = [path for path in lineages(survey.root) if path[-1].role in TEXT_FIELDS]
    if survey.window.kind is not WindowKind.DIALOG or len(fields) != 1:
        return None
    field = fields[0][-1]
    name = field.name or captions(survey.root.walk()).get(field.handle, "")
    ends_so = unadorned(fold(name)).endswith(f" {unadorned(fold(label))}")
    return Match(survey.window, fields[0], (1,)) if ends_so else None


def nearest_labels(surveys: Sequence[Survey], label: str, roles: frozenset[Role] | None) -> list[Element]:
    """A button is likelier to be meant than a text, and the page than its browser."""
    frame = {e.handle for s in surveys if is_browser(s.window, s.root) for e in browser_frame(s.root)}
    named = {
        (element.role, _label(element)): element
        for survey in surveys
        for element in survey.root.walk()
        if _label(element)
        and not _is_blank_cell(element)
        and (element.role in roles if roles else element.role not in _FRAMES)
    }
    wanted = fold(label)[:80]

    def likeness(element: Element) -> float:
        bias = (element.role is Role.BUTTON) + (State.DEFAULT in element.states) - (element.handle in frame)
        return SequenceMatcher(None, wanted, fold(_label(element))[:80]).ratio() + _BIAS * bias

    return sorted(named.values(), key=likeness, reverse=True)[:5]


def _label(element: Element) -> str:
    return element.name or element.description


def _is_blank_cell(element: Element) -> bool:
    return element.role is Role.CELL and State.EDITABLE in element.states and not element.value


def _way(element: Element, caption: str, wanted: str) -> int | None:
    """By which of its texts the element answers to the label."""
    content = element.value if element.role is Role.CELL or is_paragraph(element) else ""
    texts = (element.name, caption, element.description, content)
    folded = [fold(text) if text else "" for text in texts]
    if wanted in folded:
        return (_NAME, _CAPTION, _TOOLTIP, _CONTENT)[folded.index(wanted)]
    if any(_SHORTCUT.sub("", text) == wanted for text in folded[:3] if text.endswith((")", "]"))):
        return _ADORNED
    plain, names = unadorned(wanted), [unadorned(text) for text in folded[:2]]
    if plain in names:
        return _ADORNED
    if any(_begins(name, plain) for name in names):
        return _START
    return _PART if wanted in folded[0] or wanted in folded[1] else None


def _begins(name: str, words: str) -> bool:
    """One word must be set off from the rest, as by a dash or a count: "Save" is not "Save As"."""
    rest = name.removeprefix(words)
    return rest != name and bool(_SET_OFF.match(rest) or (" " in words and rest.startswith(" ")))


def _holder(lineage: Lineage) -> Lineage:
    """The words inside a control stand for it, but not for a mere area that takes the clicks of many."""
    target = to_target(lineage)
    if target[-1].role in CONTROLS or not is_control(target[-1]):
        return target if is_control(target[-1]) else lineage
    own = {each.handle for each in (*lineage, *lineage[-1].walk())}
    return (
        lineage if any(each.name.strip() and each.handle not in own for each in target[-1].walk()) else target
    )


def _innermost(matches: list[Match]) -> Iterator[Match]:
    """A cell named after the link or the words inside it is no second candidate."""
    outer = {
        (above.handle, fit)
        for match in matches
        if match.whole or match.is_start
        for fit in range(match.rank[0], 3)
        for above in match.lineage[:-1]
        if is_control(match.element) or not is_control(above)
        if above.role not in COMMANDS or match.element.role in COMMANDS
    }
    return (match for match in matches if (match.element.handle, match.rank[0]) not in outer)
