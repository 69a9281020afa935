"""The risk of working a control, however it is reached."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.roles import COLLECTIONS, COMMANDS, ITEMS, is_command, is_control, nearest
from daimon.policy import words
from daimon.policy.fields import in_page
from daimon.policy.verdict import HARMLESS, Verdict, cannot_tell, irreversible, worst

_PARTS_OF = (Role.COMBOBOX, Role.SCROLLBAR, Role.SPINBUTTON, Role.SLIDER)
_LONGEST_LABEL = 80


class Surroundings(Protocol):
    """The target's window. Each part is read only when a decision needs it."""

    title: str
    is_dialog: bool
    is_menu: bool

    def subtree(self, element: Element | None = None) -> Element:
        """The showing descendants, which a lineage leaves out; by default the window's."""

    def menu_bar(self) -> Element:
        """With its closed menus."""

    def lines(self) -> list[str]:
        """Its text, read by OCR."""

    def paste(self) -> Verdict:
        """The risk of pasting the clipboard there."""


def label_of(element: Element, around: Surroundings) -> str:
    """Its name, else the words or the icon's name inside it, else its tooltip."""
    if name := _legible(element.name):
        return name
    inside = (_legible(part.name) for part in around.subtree(element).walk())
    return " ".join(filter(None, inside)) or _legible(element.description)


def judge_label(label: str) -> Verdict:
    return _judge_kind(words.command_risk(label), label)


def judge_answer(label: str, question: Callable[[], str], *, default: bool = False) -> Verdict:
    """A label that says nothing by itself means what the question above it says."""
    if verdict := judge_label(label):
        return verdict
    if words.is_denial(label):
        text = question()
        return (
            irreversible("it declines to save changes", label, text) if words.asks_to_save(text) else HARMLESS
        )
    if words.is_assent(label) or (default and not words.is_retreat(label)):
        return _judge_assent(label, question())
    return HARMLESS


def replaces_text(label: str, around: Surroundings) -> bool:
    """Find and Replace overwrites no file."""
    return words.is_find_and_replace(around.title) and words.command_risk(label) == "overwrite"


def with_question(verdict: Verdict, question: Callable[[], str]) -> Verdict:
    """The person allows "Delete" for what its dialog names, and for nothing that it names later."""
    return replace(verdict, question=question()) if verdict and not verdict.question else verdict


def judge_control(lineage: Lineage, around: Surroundings) -> Verdict:
    """`lineage` ends at the target."""
    target = lineage[-1]
    if not commands(lineage) or State.SUBMENU in target.states:
        return HARMLESS
    label = label_of(target, around)
    verdict = _judge_command(lineage, label, around)
    if words.is_paste(label):
        verdict = worst(verdict, around.paste())
    if around.is_dialog or nearest(lineage, Role.DIALOG):
        verdict = with_question(verdict, lambda: _question(lineage, around))
    return verdict and replace(verdict, control=lineage)


def commands(lineage: Lineage) -> bool:
    """Whether its last element does what its label says, as a page's item with its own action does."""
    target = lineage[-1]
    scripted = target.role in (Role.LISTITEM, Role.CELL) and State.PRESSABLE in target.states
    return is_command(target) or (scripted and nearest(lineage, Role.DOCUMENT, *_PARTS_OF) is not None)


def is_part(lineage: Lineage) -> bool:
    """Of a drop-down, a spin button or the like."""
    return nearest(lineage[:-1], *_PARTS_OF) is not None


def judge_drop(labels: Sequence[str]) -> Verdict:
    trash = next(filter(words.is_trash, labels), None)
    return HARMLESS if trash is None else irreversible("it drops on the trash", trash)


def drop_labels(lineage: Lineage, around: Surroundings) -> list[str]:
    """The names that may stand for the place under the pointer: its own, its row's, its captions'."""
    place = nearest(lineage, *ITEMS) or lineage[-1]
    labels = [text for element in lineage[-3:] for text in (element.name, element.description)]
    if place.role in ITEMS:
        labels += [text for part in around.subtree(place).walk() for text in (part.name, part.value)]
    return [label for label in labels if label]


def _judge_kind(kind: str | None, label: str) -> Verdict:
    if kind == "irreversible":
        return irreversible("the target's label reads like something that can't be undone", label)
    return irreversible(f"the target's label means {kind}", label) if kind else HARMLESS


def _judge_assent(label: str, question: str) -> Verdict:
    kind = words.question_risk(question)
    return irreversible(f"it agrees to a question that means {kind}", label, question) if kind else HARMLESS


def _judge_command(lineage: Lineage, label: str, around: Surroundings) -> Verdict:
    target = lineage[-1]
    if is_part(lineage) and (not label or target.role in (Role.MENUITEM, Role.LISTITEM)):
        return HARMLESS
    if target.role not in COMMANDS and len(label) > _LONGEST_LABEL:
        return HARMLESS  # a clickable stretch of a page, not a button
    if not label:
        unnamed = target.role in (Role.BUTTON, Role.MENUITEM, Role.IMAGE)
        return cannot_tell("the button has no name") if unnamed else HARMLESS
    if len(label) <= 2 and (verdict := judge_label(target.description)):
        return verdict
    if in_page(lineage):
        if verdict := _judge_kind(words.page_risk(label), label):
            return verdict
    elif words.is_bare_replace(label) and not (around.is_dialog or nearest(lineage, Role.DIALOG)):
        # An editor's menu item or find bar, unless a bar asks about a file.
        return HARMLESS if target.role is Role.MENUITEM else _judge_assent(label, _question(lineage, around))
    if target.role is Role.MENUITEM:
        # The items under "Delete" or "Send to" do as it says. A menu bar's titles are only headings.
        path = [element.name for element in lineage[:-1] if element.role is Role.MENUITEM]
        parents = path[1:] if nearest(lineage, Role.MENUBAR) else path
        return next(filter(None, map(judge_label, [label, *parents])), HARMLESS)
    if around.is_dialog and replaces_text(label, around):
        return HARMLESS
    return judge_answer(label, lambda: _question(lineage, around), default=State.DEFAULT in target.states)


def _legible(text: str) -> str:
    """Without the glyphs of an icon font, which say nothing."""
    kept = text if text.isascii() else "".join(c for c in text if unicodedata.category(c) != "Co")
    return kept.strip()


def _question(lineage: Lineage, around: Surroundings) -> str:
    dialog = nearest(lineage, Role.DIALOG) or (lineage[0] if around.is_dialog else None)
    if dialog is not None:
        title = around.title if around.is_dialog else dialog.name
        return "\n".join(dict.fromkeys(filter(None, [title, *_statements(around.subtree(dialog))])))
    # An info bar, or a question drawn in a page: the nearest group that says something.
    for ancestor in reversed(lineage[-8:-1]):
        if text := "\n".join(_statements(around.subtree(ancestor))):
            return text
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
