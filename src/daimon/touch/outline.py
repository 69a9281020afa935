"""Elements as the few words that a model needs."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from daimon.model.elements import Element, Role, State
from daimon.model.labels import fold
from daimon.model.roles import COLLECTIONS, FIELDS, SURFACES, TEXT_FIELDS, is_control
from daimon.model.windows import Window
from daimon.touch.prose import sentences
from daimon.touch.refs import Refs
from daimon.touch.surveyor import Survey

_SPOKEN = State.DISABLED | State.FOCUSED | State.SELECTED | State.CHECKED | State.MIXED | State.EXPANDED
_UNSPOKEN = State.PRESSABLE | State.SEARCH | State.SUBMENU | State.INLINE | State.UNTOLD
_READABLE = COLLECTIONS | SURFACES
_LANDMARKS = _READABLE | {Role.DIALOG, Role.MENU}
_NOISE = frozenset({Role.SEPARATOR, Role.SCROLLBAR})
_LONGEST = 120


def quoted(text: str, longest: int = _LONGEST) -> str:
    """On one line and within its quotes, so that the screen's text can't pass for another element."""
    text = text.strip()
    short = text[:longest] + "…" if len(text) > longest else text
    escaped = short.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{" ".join(escaped.split())}"'


def mention(element: Element) -> str:
    label = element.name or element.description
    return f"{element.role} {quoted(label)}" if label.strip() else element.role


def describe(element: Element, ref: str) -> dict[str, object]:
    bounds = element.bounds
    fields = {
        "ref": ref,
        "role": element.role,
        "native_role": element.native_role,
        "title": element.name,
        "value": element.value,
        "description": element.description,
        "states": _words(element.states & ~_UNSPOKEN),
        "position": bounds and {"x": bounds.x, "y": bounds.y},
        "size": bounds and {"width": bounds.width, "height": bounds.height},
    }
    return {key: value for key, value in fields.items() if value}


@dataclass(frozen=True, slots=True)
class Summary:
    """The handle of an element that stands for several, and has its line ready."""

    of: Hashable
    words: str = field(compare=False)
    opened_by: Element | None = field(default=None, compare=False)
    """What its ref names."""


@dataclass(frozen=True, slots=True)
class Line:
    depth: int
    element: Element

    def text(self, window: Window, refs: Refs) -> str:
        element = self.element
        if isinstance(summary := element.handle, Summary):
            ref = f" [{refs.name(window.id, summary.opened_by)}]" if summary.opened_by else ""
            return " " * self.depth + summary.words + ref
        parts = [mention(element)]
        if element.bounds and _is_unnamed_icon(element):
            parts.append("at {},{}".format(*element.bounds.centre))
        if element.value and element.value != element.name:
            parts.append(f"={quoted(element.value)}")
        parts += _words(element.states & _SPOKEN)
        if State.MORE in element.states:
            parts.append("+more out of view")
        if (
            is_control(element)
            or element.role in _READABLE
            or State.MORE in element.states
            or len(element.name) > _LONGEST
        ):
            parts.append(f"[{refs.name(window.id, element)}]")
        return " " * self.depth + " ".join(parts)


Lines = dict[Hashable, tuple[Window, Line]]


def unique_lines(
    surveys: Iterable[Survey], roles: frozenset[Role] | None = None, max_depth: int = 0
) -> Lines:
    """By handle: an open menu's items are in its window's tree as well as in its own."""
    unique: Lines = {}
    for survey in surveys:
        for line in lines(survey.root, roles, max_depth):
            unique.setdefault(line.element.handle, (survey.window, line))
    return unique


def lines(root: Element, roles: frozenset[Role] | None, max_depth: int) -> list[Line]:
    """What is worth a line. Unnamed containers, empty cells and words said twice are folded away."""
    said = {fold(element.name) for element in root.walk() if element.role in FIELDS}
    top = root.children if root.role is Role.WINDOW else (root,)
    found = (
        line
        for child in top
        for line in _lines(child, 0, root.name if root.role is Role.WINDOW else "", said, roles)
    )
    return [line for line in found if not max_depth or line.depth < max_depth]


def _lines(
    element: Element, depth: int, above: str, said: set[str], roles: frozenset[Role] | None
) -> Iterator[Line]:
    if element.role in roles if roles else _is_worth_a_line(element, above, said):
        yield Line(depth, element)
        depth, above = depth + 1, element.name or element.value
    children: Sequence[Element] = sentences(_in_reading_order(element), _LONGEST)
    if element.role is Role.COMBOBOX and not element.states & State.EXPANDED:
        # Of a closed drop-down's parts, only a field says what its own line does not.
        children = [part for part in element.walk() if part.role in TEXT_FIELDS]
    for child in children:
        yield from _lines(child, depth, above, said, roles)


def _in_reading_order(element: Element) -> Sequence[Element]:
    """A grid lists its children as they were added, often backwards."""
    places = [(child.bounds.centre.y // 8, child.bounds.x) for child in element.children if child.bounds]
    is_grid = element.role is Role.GROUP and not any(
        child.children or State.INLINE in child.states for child in element.children
    )
    if not is_grid or len(places) < len(element.children):
        return element.children
    return [element.children[index] for index in sorted(range(len(places)), key=places.__getitem__)]


def _is_worth_a_line(element: Element, above: str, said: set[str]) -> bool:
    if element.role in _NOISE:
        return False
    if isinstance(element.handle, Summary) or State.MORE in element.states:
        return True
    if element.role is Role.CELL:
        active = element.states & (State.FOCUSED | State.CHECKED)
        return bool(active or element.value or (element.name and State.EDITABLE not in element.states))
    if is_control(element) or element.role in _LANDMARKS:
        return True
    if element.role is Role.TEXT and fold(element.name) in said:
        return False
    return bool(element.value) or (bool(element.name.strip()) and element.name.strip() not in above)


def _is_unnamed_icon(element: Element) -> bool:
    if element.role in FIELDS or not (is_control(element) or element.role is Role.IMAGE):
        return False
    return not any(each.name.strip() or each.value or each.description for each in element.walk())


def _words(states: State) -> list[str]:
    return [state.name.lower() for state in states if state.name] if states else []
