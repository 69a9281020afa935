"""Secrets that only the words before them give away, such as `DB_PASSWORD=...` or `CVC: ...`."""

import re
from collections.abc import Iterator

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets import names
from daimon.policy.secrets.patterns import pattern

_PASSWORDS = rf"{names.PASSWORD}|[_ ](?:pwd|pass)(?![a-z])|psk"
_LABEL = pattern(rf"{_PASSWORDS}|{names.CARD_CODE}|{names.CARD_NUMBER}|{names.TOKEN}|bearer|basic|://")
_IS_PASSWORD, _IS_CODE, _IS_NUMBER = map(pattern, (_PASSWORDS, names.CARD_CODE, names.CARD_NUMBER))
_CODE = pattern(r"(?:/cv[cv]2?)?[\s\"':=#()：]{0,6}(?:is )?(\d{3,4})(?![\w/-]|[.,]\d|[ -](?:digit|or))")
_NUMBER = pattern(r"[\s\"':=#.：]{0,6}(?:is )?(\d(?:[ -]?\d){12,18})(?!\d)")
_VALUE = pattern(
    r"""["']?(?P<link>[ \t]*(?:=>|[:=：])[ \t]*\n?| is:? |[ \t]*[\t\n])"""
    r"""(?:"(?P<double>[^"\n]{4,200})"|'(?P<single>[^'\n]{4,200})'|(?P<bare>[^\s"'=]\S{3,}))"""
)
_CREDENTIAL = pattern(r" ([\w+/.~=-]{16,})", re.ASCII)
_IN_ADDRESS = pattern(r"[^\s/:@]{0,100}:([^\s/@]{3,200})@[\w\[]")
_VARIABLE = pattern(r"(?:^|\s)[A-Z0-9_]+$")
# What code and manuals put where a secret would be.
_STAND_IN = pattern(
    r"[$%]\W|[$%][A-Za-z_]+%?$|[<{\[(\\/~]|\W+$|(.)\1+$|\w+://|[\w.+-]+@[\w-]+\.[a-z]+$|[A-Za-z_][\w.]*[(\[]"
    r"|(?i:your|my)[_-]|[\d:./-]+$(?<!\d{6})"
    r"|(?i:pass(?:word|wd)?|pwd|secret|token|none|null|true|false|required|optional|string|hidden|disabled"
    r"|enabled|unchanged|incorrect|invalid|expired|changed|missing|unknown|example|redacted)\W*$"
)
_IDENTIFIER = pattern(r"[A-Za-z_]+\d?(?:[._][A-Za-z_]+\d?)+")
_GENERATED = pattern(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~-]{16,}", re.ASCII)
_MADE_UP = pattern(r"(?=.*[^\W\d])(?=.*[\d!@#$%^&*+])\S{6,}|\w+(?:-\w+){2,}|\d{6,}")
_ENDS_LINE = pattern(r"[ \t]*(?:\r?\n|$)")


def find(text: str) -> Iterator[Span]:
    # Ignoring case in the pattern is five times slower. Only this letter grows when lowered.
    lowered = text.replace("İ", "I").lower()
    done = 0
    while label := _LABEL.search(lowered, done):
        span = _after(text, lowered, label)
        done = span.end if span else label.end()
        if span:
            yield span


def _after(text: str, lowered: str, label: re.Match[str]) -> Span | None:
    word, end = label[0], label.end()
    if word == "://":
        found = _IN_ADDRESS.match(text, end)
        return Span(*found.span(1), Secret.PASSWORDS) if found and not _STAND_IN.match(found[1]) else None
    if word in ("bearer", "basic"):
        found = _CREDENTIAL.match(text, end)
        is_header = lowered.endswith("authorization: ", 0, label.start())
        return (
            Span(*found.span(1), Secret.TOKENS) if found and (is_header or _is_generated(found[1])) else None
        )
    for is_label, digits in ((_IS_CODE, _CODE), (_IS_NUMBER, _NUMBER)):
        if is_label.fullmatch(word):
            found = digits.match(lowered, end)
            return Span(*found.span(1), Secret.CARDS) if found else None
    found = _VALUE.match(text, end)
    if found is None:
        return None
    group = next(name for name in ("double", "single", "bare") if found[name])
    value = found[group].rstrip(",;.)") if group == "bare" else found[group]
    kind = Secret.PASSWORDS if _IS_PASSWORD.fullmatch(word) else Secret.TOKENS
    if _STAND_IN.match(value) or not _is_secret(text, label, found, value, kind):
        return None
    return Span(found.start(group), found.start(group) + len(value), kind)


def _is_secret(text: str, label: re.Match[str], found: re.Match[str], value: str, kind: Secret) -> bool:
    link = found["link"]
    if link == "=" and _VARIABLE.search(text[max(label.start() - 60, 0) : label.end()]):
        return kind is Secret.PASSWORDS or len(value) >= 8
    if kind is Secret.TOKENS:
        return _is_generated(value)
    if label[0][0] == " " and link != "=":
        return False  # "pass" is also a verb
    if _MADE_UP.fullmatch(value) and not (found["bare"] and _IDENTIFIER.fullmatch(value)):
        return True
    # A plain word counts in a note to a person, as against code or a sentence.
    is_note = link.strip(" \t") in (":", "：") and not text[label.start()].islower()
    return is_note and len(value) >= 6 and bool(_ENDS_LINE.match(text, found.end()))


def _is_generated(value: str) -> bool:
    return bool(_GENERATED.fullmatch(value)) and not _IDENTIFIER.fullmatch(value)
