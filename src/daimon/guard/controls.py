"""What working a control would do, however it is reached."""

import unicodedata
from collections.abc import Iterator
from functools import cache

from daimon.guard import code, context
from daimon.guard.effects import Activate, Drop, Effects, Sort, Unknown
from daimon.guard.surroundings import Surroundings
from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.roles import COLLECTIONS, COMMANDS, ITEMS, is_command, is_control, nearest
from daimon.policy import words
from daimon.policy.fields import in_page

_PARTS_OF = (Role.COMBOBOX, Role.SCROLLBAR, Role.SPINBUTTON, Role.SLIDER)
_SORTS = {Role.MENUITEM: Sort.MENU_ITEM, Role.LINK: Sort.LINK}
_LONGEST_LABEL = 80
_LONGEST_TEXT, _LONGEST_CONTENT = 5, 3
_TALLEST_BUTTON = 120


def label_of(element: Element, around: Surroundings) -> str:
    """Its name, else the words or the icon's name inside it, else its tooltip."""
    if name := _legible(element.name):
        return name
    inside = (_legible(part.name) for part in around.subtree(element).walk())
    return " ".join(filter(None, inside)) or _legible(element.description)


def commands(lineage: Lineage) -> bool:
    """Whether its last element does what its label says, as a page's item with its own action does."""
    target = lineage[-1]
    scripted = target.role in (Role.LISTITEM, Role.CELL) and State.PRESSABLE in target.states
    return is_command(target) or (scripted and nearest(lineage, Role.DOCUMENT, *_PARTS_OF) is not None)


def is_part(lineage: Lineage) -> bool:
    """Of a drop-down, a spin button or the like."""
    return nearest(lineage[:-1], *_PARTS_OF) is not None


def is_choice(lineage: Lineage) -> bool:
    role = lineage[-1].role
    return role in (Role.CHECKBOX, Role.RADIO) or (
        role in (Role.MENUITEM, Role.LISTITEM) and is_part(lineage)
    )


def working(lineage: Lineage, around: Surroundings) -> Effects:
    """`lineage` ends at the target."""
    target = lineage[-1]
    if State.SUBMENU in target.states:
        return
    if target.role in (Role.LISTITEM, Role.MENUITEM, Role.BUTTON, Role.LINK) and not in_page(lineage):
        yield from code.opening(target.name)  # a suggestion or a bookmark
    if is_choice(lineage):
        if not (target.role is Role.CHECKBOX and State.CHECKED in target.states):
            yield Activate(label_of(target, around), Sort.CHOICE, lineage, window_title=around.title)
    elif commands(lineage) and not is_surface(target):
        yield from _commanding(lineage, around)
    elif in_page(lineage) and not is_part(lineage):
        yield from _listening(lineage, around)


def is_surface(element: Element) -> bool:
    """A canvas, a map or a whole page that listens for clicks is no button."""
    large = element.bounds is not None and min(element.bounds[2:]) > _TALLEST_BUTTON
    return large and element.role not in COMMANDS and not element.name


def by_label(label: str, around: Surroundings) -> Effects:
    """What Cut and Paste do depends on the selection and the clipboard."""
    if words.is_paste(label):
        yield from around.paste()
    if words.is_paste(label) or "cut" in words.meanings("labels", label):
        yield from around.erase()


def dropping(lineage: Lineage, around: Surroundings) -> Effects:
    """The names that may stand for the place under the pointer: its own, its row's, its captions'."""
    place = nearest(lineage, *ITEMS) or lineage[-1]
    labels = [text for element in lineage[-3:] for text in (element.name, element.description)]
    if place.role in ITEMS:
        labels += [text for part in around.subtree(place).walk() for text in (part.name, part.value)]
    return (Drop(label) for label in labels if label)


def _commanding(lineage: Lineage, around: Surroundings) -> Effects:
    target, label = lineage[-1], label_of(lineage[-1], around)
    if not label:
        if target.role in (Role.BUTTON, Role.MENUITEM, Role.IMAGE) and not is_part(lineage):
            yield Unknown("the button has no name")
        return
    if target.role not in COMMANDS and not target.name:
        yield from _listening(lineage, around)  # one handler may serve several labels
    if target.role not in COMMANDS and len(label) > _LONGEST_LABEL:
        return
    in_form = nearest(lineage, Role.FORM) is not None and State.DEFAULT in target.states
    # The items under "Delete" or "Send to" do as it says. A menu bar's titles are only headings.
    path = [element.name for element in lineage[:-1] if element.role is Role.MENUITEM]
    yield Activate(
        label,
        _SORTS.get(target.role, Sort.BUTTON),
        lineage,
        in_page=in_page(lineage),
        in_dialog=around.is_dialog or nearest(lineage, Role.DIALOG) is not None,
        window_title=around.title,
        is_default=State.DEFAULT in target.states,
        tooltip=target.description,
        submenus=tuple(path[1:] if nearest(lineage, Role.MENUBAR) else path),
        question=cache(lambda: _question(lineage, around, answers=words.is_assent(label) or not in_form)),
    )
    yield from by_label(label, around)
    if target.role not in (Role.MENUITEM, Role.LISTITEM) and not is_part(lineage):
        yield from context.going_on(lineage, label, around)


def _listening(lineage: Lineage, around: Surroundings) -> Effects:
    """A script may listen on any ancestor, and the tree does not tell for which of its descendants."""
    deepest = around.under_pointer() or lineage
    element = deepest[-1]
    if State.EDITABLE in element.states or element.role in (Role.DOCUMENT, Role.COMBOBOX, Role.PASSWORD):
        return
    small = element.bounds is not None and element.bounds.height <= _TALLEST_BUTTON
    label = label_of(element, around) if small else _legible(element.name)
    prose = element.role is Role.HEADING or any(e.native_role == "paragraph" for e in deepest[-2:])
    content = prose or nearest(deepest, *ITEMS, Role.TAB, Role.HEADER, Role.HEADING) is not None
    content = content or (words.count(label) > 1 and _is_in_a_row(deepest))
    if label and words.count(label) <= (_LONGEST_CONTENT if content else _LONGEST_TEXT):
        yield Activate(label, Sort.CONTENT if content else Sort.TEXT, deepest, in_page=True)
        if not content and words.meanings("buttons", label):
            yield from context.going_on(deepest, label, around)


def _is_in_a_row(lineage: Lineage) -> bool:
    """A table with no headers is reported as plain groups, each as tall as its row and narrower."""
    boxes = [
        element.bounds for element in lineage[-3:] if element.bounds and element.native_role == "section"
    ]
    return len(boxes) > 1 and boxes[-1].height == boxes[-2].height and boxes[-1].width < boxes[-2].width


def _legible(text: str) -> str:
    """Without the glyphs of an icon font, which say nothing."""
    kept = text if text.isascii() else "".join(c for c in text if unicodedata.category(c) != "Co")
    return kept.strip()


def _question(lineage: Lineage, around: Surroundings, *, answers: bool) -> str:
    """Unless its label `answers` something, a form's default button speaks for that form alone."""
    dialog = nearest(lineage, Role.DIALOG) or (lineage[0] if around.is_dialog else None)
    if dialog is not None:
        title = around.title if around.is_dialog else dialog.name
        return "\n".join(dict.fromkeys(filter(None, [title, *_statements(around.subtree(dialog))])))
    # An info bar, or a question drawn in a page: the nearest group that says something.
    for ancestor in reversed(lineage[-8:-1]):
        if text := "\n".join(_statements(around.subtree(ancestor))):
            return text
        if ancestor.role is Role.FORM and not answers:
            return ""
    return lineage[0].name


def _statements(element: Element) -> Iterator[str]:
    if element.role in (Role.TEXT, Role.HEADING, Role.DIALOG, Role.NOTIFICATION) and element.name.strip():
        yield element.name
    if element.role is Role.DIALOG and element.description:
        yield element.description
    for child in element.children:
        if child.role is Role.TEXTBOX and State.EDITABLE not in child.states and child.value:
            yield child.value  # a message that can be selected
        elif child.role not in COLLECTIONS and (child.role is Role.TEXT or not _is_widget(child)):
            yield from _statements(child)


def _is_widget(element: Element) -> bool:
    return is_control(element) and element.role not in (Role.GROUP, Role.TAB)
