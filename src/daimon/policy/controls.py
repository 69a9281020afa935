"""The risk of working a control, however it is reached."""

from collections.abc import Callable, Iterator, Sequence

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.roles import COLLECTIONS, COMMANDS, ITEMS, is_command, is_control, nearest
from daimon.policy import words
from daimon.policy.verdict import HARMLESS, Verdict, cannot_tell, irreversible

Subtree = Callable[[Element], Element]
"""Reads an element's showing descendants, which a lineage leaves out."""

_PARTS_OF = (Role.COMBOBOX, Role.SCROLLBAR, Role.SPINBUTTON, Role.SLIDER)
_LONGEST_LABEL = 80


def label_of(element: Element, subtree: Subtree) -> str:
    """Its name, else the words or the icon's name inside it, else its tooltip."""
    if element.name.strip():
        return element.name
    inside = (child.name or child.description for child in subtree(element).walk() if child.name.strip())
    return " ".join(inside) or element.description


def judge_label(label: str) -> Verdict:
    kind = words.command_risk(label)
    return irreversible(f"the target's label means {kind}", label) if kind else HARMLESS


def judge_answer(label: str, question: Callable[[], str], *, default: bool = False) -> Verdict:
    """A label that says nothing by itself means what the question above it says."""
    if verdict := judge_label(label):
        return verdict
    if words.is_denial(label):
        text = question()
        return irreversible("it declines to save changes", text) if words.asks_to_save(text) else HARMLESS
    if words.is_assent(label) or (default and not words.is_retreat(label)):
        text = question()
        if kind := words.question_risk(text):
            return irreversible(f"it agrees to a question that means {kind}", text)
    return HARMLESS


def judge_control(lineage: Lineage, subtree: Subtree, dialog_title: str | None) -> Verdict:
    """`lineage` ends at the target. `dialog_title` is None unless its window is a dialog."""
    target = lineage[-1]
    if not is_command(target) or State.SUBMENU in target.states:
        return HARMLESS
    label = label_of(target, subtree)
    if nearest(lineage, *_PARTS_OF) and (not label or target.role is Role.MENUITEM):
        return HARMLESS
    if target.role not in COMMANDS and len(label) > _LONGEST_LABEL:
        return HARMLESS  # a clickable stretch of a page, not a button
    if not label.strip():
        unnamed = target.role in (Role.BUTTON, Role.MENUITEM, Role.IMAGE)
        return cannot_tell("the button has no name") if unnamed else HARMLESS
    if len(label) <= 2 and (verdict := judge_label(target.description)):
        return verdict
    if target.role is Role.MENUITEM:
        # The items under "Delete" or "Send to" do as it says. A menu bar's titles are only headings.
        path = [element.name for element in lineage[:-1] if element.role is Role.MENUITEM]
        parents = path[1:] if nearest(lineage, Role.MENUBAR) else path
        return next(filter(None, map(judge_label, [label, *parents])), HARMLESS)
    if words.is_find_and_replace(dialog_title or "") and words.command_risk(label) == "overwrite":
        return HARMLESS
    return judge_answer(
        label, lambda: _question(lineage, subtree, dialog_title), default=State.DEFAULT in target.states
    )


def judge_drop(labels: Sequence[str]) -> Verdict:
    trash = next(filter(words.is_trash, labels), None)
    return HARMLESS if trash is None else irreversible("it drops on the trash", trash)


def drop_labels(lineage: Lineage, subtree: Subtree) -> list[str]:
    """The names that may stand for the place under the pointer: its own, its row's, its captions'."""
    place = nearest(lineage, *ITEMS) or lineage[-1]
    labels = [text for element in lineage[-3:] for text in (element.name, element.description)]
    if place.role in ITEMS:
        labels += [text for part in subtree(place).walk() for text in (part.name, part.value)]
    return [label for label in labels if label]


def _question(lineage: Lineage, subtree: Subtree, dialog_title: str | None) -> str:
    dialog = nearest(lineage, Role.DIALOG) or (lineage[0] if dialog_title is not None else None)
    if dialog is not None:
        return "\n".join(filter(None, [dialog_title or dialog.name, *_statements(subtree(dialog))]))
    # An info bar, or a question drawn in a page: the nearest group that says something.
    for ancestor in reversed(lineage[-8:-1]):
        if text := "\n".join(_statements(subtree(ancestor))):
            return text
    return lineage[0].name


def _statements(element: Element) -> Iterator[str]:
    if element.role in (Role.TEXT, Role.HEADING, Role.DIALOG, Role.NOTIFICATION) and element.name.strip():
        yield element.name
    if element.role is Role.DIALOG and element.description:
        yield element.description
    for child in element.children:
        if child.role not in COLLECTIONS and (child.role is Role.TEXT or not _is_widget(child)):
            yield from _statements(child)


def _is_widget(element: Element) -> bool:
    return is_control(element) and element.role not in (Role.GROUP, Role.TAB)
