"""Secrets as OCR gives them: with slips that spoil a prefix, a length or a check digit."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets import names
from daimon.policy.secrets.patterns import pattern

_WORD = pattern(r"\S+")
_STRETCH = 18
"""So many characters are enough to tell random ones from words."""
_MOST_BREAKS, _LEAST_TURNS, _LEAST_LETTERS, _LEAST_CAPITALS = 2, 6, 5, 5
_LIKE_HEX = frozenset("0123456789abcdefABCDEFSsOolIiZzGgqt")
_BETWEEN_WORDS = frozenset(",:;.=\"'")
_DIGIT = r"[\dOoIlSBZ@]"
_CARD = pattern(
    rf"(?<!\w)(?<!\d[ -])[3-6S]{_DIGIT}{{3}}(?:(?:[ -]{_DIGIT}{{4}}){{3}}|[ -]\d{{6}}[ -]\d{{5}})(?!\w)"
)
_FENCE = pattern(r"BEG[I1l]N.{0,20}PR[I1l]VATE.{0,3}KEY(?s:.*?)(?:END.{0,20}PR[I1l]VATE.{0,3}KEY|\Z)")
_CAPITALS = pattern(r"(?<!\w)A[KS][I1l]A ?\w{6,}(?: \w+)?")


def find(text: str) -> Iterator[Span]:
    yield from _random_words(text)
    yield from (
        Span(*found.span(), Secret.TOKENS) for found in _CAPITALS.finditer(text) if len(found[0]) > 17
    )
    for found in _FENCE.finditer(text):
        if any(_random_words(found[0])):
            yield Span(*found.span(), Secret.PRIVATE_KEYS)
    for found in _CARD.finditer(text):
        if not names.ends_in_another_number(text[max(found.start() - 40, 0) : found.start()]):
            yield Span(*found.span(), Secret.CARDS)


def _random_words(text: str) -> Iterator[Span]:
    """OCR breaks a long token into words, and so does the end of a line. A hash has too few letters."""
    words = list(_WORD.finditer(text))
    letters = "".join(word[0] for word in words)
    owners = [number for number, word in enumerate(words) for _ in word[0]]
    pairs = zip(pairwise(letters), pairwise(owners), strict=True)
    turns = [0, 0, *accumulate(one == other and _turns(*pair) for pair, (one, other) in pairs)]
    unlike = [0, *accumulate(c.isascii() and c.isalpha() and c not in _LIKE_HEX for c in letters)]
    stops = [0, *accumulate(c in _BETWEEN_WORDS for c in letters)]
    for start in range(len(letters) - _STRETCH + 1):
        end = start + _STRETCH
        first, last = owners[start], owners[end - 1]
        if (
            turns[end] - turns[start + 1] >= _LEAST_TURNS
            and unlike[end] - unlike[start] >= _LEAST_LETTERS
            and last - first <= _MOST_BREAKS
            and stops[end] - stops[start] <= 1
            and sum(map(str.isupper, letters[start:end])) >= _LEAST_CAPITALS
        ):
            yield Span(words[first].start(), words[last].end(), Secret.TOKENS)


def _turns(before: str, after: str) -> bool:
    """A change of case or to a digit that words seldom make."""
    if not (before.isalnum() and after.isalnum()):
        return False
    return before.isdigit() != after.isdigit() or (before.islower() and after.isupper())
