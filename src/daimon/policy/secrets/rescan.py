"""Searches a long text again only where it differs from the last one, as an editor's does after a key."""

from bisect import bisect_left
from collections.abc import Callable

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets import CONTEXT, find, keys, merged

_LONG = 5 * CONTEXT


class Rescan:
    def __init__(self) -> None:
        self._last: tuple[str, frozenset[Secret], list[Span]] = "", frozenset(), []
        """Replaced and never changed, as other threads read it."""

    def find(self, text: str, kinds: frozenset[Secret]) -> list[Span]:
        if len(text) < _LONG:
            return find(text, kinds)
        old, old_kinds, spans = self._last
        # A fence changes what a line means at any distance.
        if old_kinds != kinds or (old != text and any(map(keys.has_fence, (old, text)))):
            spans = find(text, kinds)
        elif old != text:
            spans = _after_edit(old, spans, text, kinds)
        self._last = text, kinds, spans
        return spans


def _after_edit(old: str, spans: list[Span], text: str, kinds: frozenset[Secret]) -> list[Span]:
    shortest, shift = min(len(old), len(text)), len(text) - len(old)
    head = _longest(shortest, lambda n: old[:n] == text[:n])
    tail = _longest(shortest - head, lambda n: old[len(old) - n :] == text[len(text) - n :])
    # What lies within reach of the edit is searched anew, with its own context.
    low, high = head - CONTEXT, len(text) - tail + CONTEXT
    for start, end, _ in spans:
        if end > low and start < high - shift:
            low, high = min(low, start), max(high, end + shift)
    first = max(low - CONTEXT, 0)
    found = [_moved(span, first) for span in find(text[first : high + CONTEXT], kinds)]
    fresh = [span for span in found if span.end > low and span.start < high]
    if any(span.start < low - CONTEXT // 2 or span.end > high + CONTEXT // 2 for span in fresh):
        return find(text, kinds)  # it may go on beyond what was searched
    before = (span for span in spans if span.end <= low)
    after = (_moved(span, shift) for span in spans if span.start >= high - shift)
    return merged([*before, *fresh, *after])


def _longest(most: int, agree: Callable[[int], bool]) -> int:
    return bisect_left(range(1, most + 1), True, key=lambda length: not agree(length))


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by, span.kind)
