"""Finds words in a document, though they may run over several of its elements."""

import bisect
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from daimon.model.elements import Element, Role, State
from daimon.model.errors import InvalidArguments
from daimon.model.roles import TEXT_FIELDS
from daimon.touch.outline import quoted


@dataclass(frozen=True, slots=True)
class Passage:
    words: str
    element: Element
    """The one in which it begins."""
    head: str
    """The part of it that lies there."""
    earlier: int
    """How often `head` stands in that element before it."""


def find_passage(root: Element, text: str, to: str, occurrence: int) -> Passage:
    """From that occurrence of `text`, to the end of the next `to`. With `occurrence` 0, there must be one."""
    pieces = list(_pieces(root))
    parts = [words + ("" if State.INLINE in element.states else "\n") for element, words in pieces]
    whole, starts = "".join(parts), [0, *itertools.accumulate(map(len, parts))]
    found = list(_pattern(text).finditer(whole))
    if len(found) < max(occurrence, 1) or (not occurrence and len(found) > 1):
        advice = "Give an occurrence, counted from 1." if found else "See touche_read for its words."
        raise InvalidArguments(f"{quoted(text)} stands {len(found)} times in the text. {advice}")
    start, end = found[max(occurrence, 1) - 1].span()
    if to:
        if (last := _pattern(to).search(whole, end)) is None:
            raise InvalidArguments(f"{quoted(to)} does not follow {quoted(text)}. See touche_read.")
        end = last.end()
    index = bisect.bisect_right(starts, start) - 1
    (element, words), offset = pieces[index], start - starts[index]
    head = words[offset : end - starts[index]].partition("\n")[0]
    earlier = sum(words.startswith(head, place) for place in range(offset))
    return Passage(whole[start:end], element, head, earlier)


def _pattern(words: str) -> re.Pattern[str]:
    """A line may break wherever a space stands."""
    return re.compile(r"\s+".join(map(re.escape, words.split())))


def _pieces(element: Element) -> Iterator[tuple[Element, str]]:
    if element.children and not element.value:
        for child in element.children:
            yield from _pieces(child)
    elif element.role in TEXT_FIELDS or element.role in (Role.TEXT, Role.HEADING, Role.LINK, Role.CELL):
        yield element, element.value if element.role in TEXT_FIELDS else element.name
