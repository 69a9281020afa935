"""Payment cards: a number with a network's prefix, length and check digit, and the code that follows it."""

import re
from collections.abc import Iterator

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets import names
from daimon.policy.secrets.patterns import pattern

_GAP = "[ \t\u00a0\u2009\u202f.\u2010-\u2013-]"
_NUMBER = pattern(
    rf"[2-6](?<!\w.)(?<!\d[.].)\d{{3}}(?:\d{{9,15}}|({_GAP}{{1,3}}|\n)"
    r"(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1(?:\d{4}(\1\d{3}(?!\d))?|\d{1,3})))(?!\w|\.\d)",
    re.ASCII,
)
_NETWORKS = pattern(
    r"4(?:\d{12}|\d{15}|\d{18})"  # Visa
    r"|(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}"  # Mastercard
    r"|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}"  # American Express, Diners Club
    r"|(?:6011|64[4-9]\d|6[25]\d\d|35[2-8]\d|220[0-4])\d{12}(?:\d{3})?"  # Discover, UnionPay, JCB, Mir
    r"|(?:50\d\d|5[6-8]\d\d|6304|676\d|6759|60\d\d)\d{12}"  # Maestro, RuPay, Dankort
)
# A spreadsheet shows a number of 16 digits in this way, with all of them but the last.
_ROUNDED = pattern(r"[2-6](?<![\w.].)[.,]\d{13,14}E\+0?15\b", re.ASCII)
_CODE_AFTER = pattern(
    r"[ \t,;|]+(?:(?:[A-Za-z. ]{3,12}:? ?)?\d\d?[/-]\d\d(?:\d\d)?[ \t,;|]+)?"
    r"(\d{3,4})(?![\w/-]|[.,]\d\d?\b(?!/))"
)
_IN_A_SERIES = pattern(r"(?:\b[A-Z]{2}\d\d(?: [A-Z0-9]{4})*|(?<![\w/.-])\d{4})[ .-]$|[A-Za-z]-$")
_SERIES_GOES_ON = pattern(r"([ .-])\d{4}\1\d{4}")
_BEGUN = pattern(rf"(?<![\w.])[2-6]\d{{3}}(?:{_GAP}?\d){{2,14}}{_GAP}?$", re.ASCII)


def find(text: str) -> Iterator[Span]:
    for found in _NUMBER.finditer(text):
        start = found.start()
        before = text[max(start - 40, 0) : start]
        # Three digits after sixteen are either the end of the number or its code.
        ends = (found.end(), found.start(2)) if found[2] else (found.end(),)
        end = next((end for end in ends if is_card_number(text[start:end])), None)
        in_series = found[1] and (_IN_A_SERIES.search(before) or _SERIES_GOES_ON.match(text, found.end()))
        if end and not in_series and not names.ends_in_another_number(before):
            yield from _with_code(text, start, end)
    for found in _ROUNDED.finditer(text) if "E+" in text else ():
        if _NETWORKS.fullmatch(re.sub(r"\D", "", found[0].partition("E")[0]).ljust(16, "0")):
            yield from _with_code(text, *found.span())


def begun(text: str) -> Iterator[Span]:
    if found := _BEGUN.search(text, max(len(text) - 30, 0)):
        yield Span(*found.span(), Secret.CARDS)


def is_card_number(text: str) -> bool:
    digits = re.sub("[^0-9]", "", text)
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return bool(_NETWORKS.fullmatch(digits)) and sum(doubled) % 10 == 0


def _with_code(text: str, start: int, end: int) -> Iterator[Span]:
    yield Span(start, end, Secret.CARDS)
    if code := _CODE_AFTER.match(text, end):
        yield Span(*code.span(1), Secret.CARDS)
