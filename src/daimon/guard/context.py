"""Finds the form that a control goes on from, whether or not the page marks one."""

import re
from collections.abc import Container, Hashable, Iterator, Sequence

from daimon.guard.effects import Effects, Submit, Unknown
from daimon.guard.forms import Field, Form
from daimon.guard.surroundings import Surroundings
from daimon.model.elements import Element, Lineage, Role, State, lineages
from daimon.model.roles import TEXT_FIELDS, is_command, nearest, takes_text
from daimon.policy import words
from daimon.policy.fields import in_page, is_multiline, is_search

_NEAR = 300
"""How far from a button its fields and text may lie, where nothing else ties them to it."""
_MOST_BLOCKS = 300
_INLINE = frozenset({Role.TEXT, Role.LINK})
_TITLE_BREAK = re.compile(r"\s[-–—|·]\s")


def going_on(control: Lineage, label: str, around: Surroundings) -> Effects:
    """`control` is a button, a link, or a field that takes Return. Nothing is read if it can't go on."""
    target, said = control[-1], words.meanings("buttons", label)
    onward = takes_text(target) or bool(said - {"stays"}) or words.is_assent(label)
    submits = onward or State.DEFAULT in target.states
    if "stays" in said or words.is_retreat(label) or words.is_denial(label) or _is_tool(control):
        return
    if not submits and (target.role is Role.LINK or not in_page(control)):
        return
    marked = nearest(control, Role.FORM, Role.DIALOG)
    outer = next((e for e in control if e.role is Role.DOCUMENT), control[0])
    # A dialog hides its page. A form's own button need not speak for the page.
    if marked and (marked.role is Role.DIALOG or not submits):
        outer = marked
    tree = around.context(outer, whole=submits)
    everything = list(lineages(tree.root))
    if marked and outer is not marked and (tree.cut or not _holds(everything, target)):
        everything = list(lineages((tree := around.context(marked, whole=True)).root))
    if tree.cut and onward and not takes_text(target):
        yield Unknown("a part of the page could not be read")
    if form := _form(control, label, submits, marked, everything, around.edited):
        yield Submit(form, control)


def _is_tool(control: Lineage) -> bool:
    """It switches or opens something."""
    target = control[-1]
    opens = target.states & (State.EXPANDED | State.COLLAPSED) and not takes_text(target)
    return (
        bool(opens) or target.role is Role.TOGGLE or nearest(control, Role.TOOLBAR, Role.TABLIST) is not None
    )


def _holds(found: Sequence[Lineage], element: Element) -> bool:
    return any(lineage[-1].handle == element.handle for lineage in found)


def _form(
    control: Lineage,
    label: str,
    submits: bool,
    marked: Element | None,
    everything: list[Lineage],
    edited: Container[Hashable],
) -> Form | None:
    target = control[-1]
    place = next((i for i, found in enumerate(everything) if found[-1].handle == target.handle), None)
    before = everything if place is None else everything[:place]
    if marked:
        own = [found for found in everything if any(above.handle == marked.handle for above in found)]
    else:
        own = _unmarked(control, [found for found in everything if not nearest(found, Role.FORM)])
    if not submits or target.role is Role.LINK:
        # An editor's Bold stands before its field, and a page's own links far from any.
        earlier = {found[-1].handle for found in before}
        own = [found for found in own if found[-1].handle in earlier and _is_near(found[-1], target)]
    inputs = [found[-1] for found in own if _is_field(found)]
    if inputs and all(map(_only_looks_up, inputs)) and not _choices(own):
        if marked and marked.role is Role.FORM:
            return None
        inputs = []
    whole_page = submits and target.role is not Role.LINK
    return Form(
        label,
        submits,
        tuple(_field(element, own, target, edited) for element in inputs if not _only_looks_up(element)),
        tuple(found[-1].name for found in own if found[-1].role is Role.CHECKBOX),
        _choices(own),
        _headings(own, before) if whole_page else (),
        blocks(own),
        blocks(everything) if whole_page else (),
    )


def _unmarked(control: Lineage, free: list[Lineage]) -> list[Lineage]:
    """The smallest group around the control that has a field, else what stands near it."""
    holders = {a.handle for f in free if _is_field(f) and not _only_looks_up(f[-1]) for a in f[:-1]}
    alone = {found[-2].handle for found in free if found[-1].handle == control[-1].handle and found[1:]}
    # A field's own wrapper is not its form.
    groups = (
        above for above in reversed(control[:-1]) if not takes_text(control[-1]) or above.handle not in alone
    )
    group = next((above for above in groups if above.handle in holders), None)
    return [
        found
        for found in free
        if _is_near(found[-1], control[-1]) or (group and any(a.handle == group.handle for a in found))
    ]


def _is_near(element: Element, control: Element) -> bool:
    return (
        not (element.bounds and control.bounds) or element.bounds.distance_to(control.bounds.centre) <= _NEAR
    )


def _is_field(found: Lineage) -> bool:
    element = found[-1]
    editable = element.role is Role.PASSWORD or State.EDITABLE in element.states
    return (
        editable and element.role in TEXT_FIELDS | {Role.COMBOBOX} and not any(map(takes_text, found[-2:-1]))
    )


def _only_looks_up(field: Element) -> bool:
    return is_search(field) or "lookup" in words.meanings("fields", field.name)


def _field(element: Element, own: list[Lineage], target: Element, edited: Container[Hashable]) -> Field:
    """One with no name goes by the text before it. One that takes Return is about to be filled."""
    name = element.name
    if not name:
        index = next(i for i, found in enumerate(own) if found[-1] is element)
        captions = (found[-1].name for found in reversed(own[max(index - 3, 0) : index]))
        name = next(filter(str.strip, captions), "")
    filled = bool(element.value.strip()) or element.handle == target.handle
    return Field(name, element.role is Role.PASSWORD, is_multiline(element), filled, element.handle in edited)


def _choices(own: list[Lineage]) -> tuple[str, ...]:
    lists = (f[-1] for f in own if f[-1].role is Role.COMBOBOX and State.EDITABLE not in f[-1].states)
    return tuple(element.value for element in lists if element.value)


def _headings(own: list[Lineage], before: list[Lineage]) -> tuple[str, ...]:
    """The last one before its first field and any after that; failing those, the page's title."""
    first = next((found for found in own if _is_field(found)), None)
    start = next((i for i, found in enumerate(before) if found is first), len(before))
    titles = [(i, f[-1].name) for i, f in enumerate(before) if f[-1].role is Role.HEADING and f[-1].name]
    found = [name for i, name in titles if i < start][-1:] + [name for i, name in titles if i >= start]
    named = (f[-1].name for f in own[:1] if f[-1].role in (Role.FORM, Role.DIALOG))
    found += filter(None, named)
    return tuple(found or (_TITLE_BREAK.split(before[0][0].name) if before else ()))


def blocks(found: list[Lineage]) -> tuple[str, ...]:
    return tuple(block for _, block in zip(range(_MOST_BLOCKS), _runs(found), strict=False))


def _runs(found: list[Lineage]) -> Iterator[str]:
    """A sentence with a bold amount or a link in it comes in pieces, which stand on the same line."""
    run: list[Element] = []
    for lineage in found:
        element = lineage[-1]
        wordy = element.role in _INLINE or (
            element.role in (Role.HEADING, Role.CELL) and not element.children
        )
        if not wordy or not element.name.strip() or any(map(_has_own_words, lineage[-3:-1])):
            continue
        last = run[-1].bounds if run else None
        if last and element.bounds and element.bounds.y >= last.bottom - 2:
            yield " ".join(part.name.strip() for part in run)
            run = []
        run.append(element)
    if run:
        yield " ".join(part.name.strip() for part in run)


def _has_own_words(element: Element) -> bool:
    return takes_text(element) or (
        is_command(element) and bool(element.name) and element.role is not Role.TEXT
    )
