"""Recognises secrets in text: one module for each kind."""

from collections.abc import Collection, Iterable

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets import cards, keys, labelled, misread, tokens

CONTEXT = 4096
"""How many characters on each side of a passage tell whether it is part of a secret."""
_SHORTEST_SHAPE = 16


def find(text: str, kinds: Collection[Secret], *, by_ocr: bool = False) -> list[Span]:
    """In order, and without overlaps. A tab separates the cells of a row."""
    found = [*keys.find(text), *tokens.find(text), *cards.find(text), *labelled.find(text)]
    if by_ocr:
        found += misread.find(text)
    return merged(span for span in found if span.kind in kinds)


def by_shape(text: str, kinds: Collection[Secret]) -> list[Span]:
    """Those that are secrets whatever stands around them."""
    found = (*tokens.find(text), *keys.find(text, loose=False)) if len(text) > _SHORTEST_SHAPE else ()
    return merged(span for span in found if span.kind in kinds)


def cut_short(text: str, kinds: Collection[Secret]) -> list[Span]:
    """What may be the start of a secret, at the end of a text that was cut."""
    return merged(span for span in (*tokens.begun(text), *cards.begun(text)) if span.kind in kinds)


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined
