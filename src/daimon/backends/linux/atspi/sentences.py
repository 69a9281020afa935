"""Text that has its children embedded in it, put back in order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import NamedTuple

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.describe import Draft
from daimon.model.elements import Element, Role, State
from daimon.model.roles import FIELDS

_LONGEST_LABEL = 60


class Run(NamedTuple):
    """The handle of the words between two children, which have no node."""

    parent: Node
    number: int


def interleaved(draft: Draft, slots: list[Node], read: Mapping[Node, Element]) -> list[Element]:
    """The node's children with its own words between them. `slots` are all its children, `read` or not."""
    found: list[Element] = []
    states = State.INLINE | (draft.states & State.OFFSCREEN)
    for number, (words, slot) in enumerate(zip_longest(draft.runs, slots)):
        if words:
            found.append(Element(Run(draft.info.node, number), Role.TEXT, "static", words, states=states))
        if child := read.get(slot):
            label = _last_words(found) if child.role in FIELDS and not child.name else ""
            found.append(replace(child, name=label) if 0 < len(label) <= _LONGEST_LABEL else child)
    return found


def _last_words(parts: list[Element]) -> str:
    """Those since the last field, block or line break."""
    flowing = list(takewhile(lambda part: State.INLINE in part.states, reversed(parts)))
    return sentence(flowing[::-1]).rpartition("\n")[2].strip()


def sentence(parts: list[Element]) -> str:
    """The words that flow on from each other. A field or a block leaves a gap."""
    pieces: list[str] = []
    for part in parts:
        if State.INLINE in part.states:
            pieces.append(part.name)
        elif pieces and not pieces[-1][-1:].isspace():
            pieces.append(" ")
    return "".join(pieces).strip()
