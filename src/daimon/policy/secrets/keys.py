"""Private keys, whole or as the few lines that a window or a range happens to hold."""

import re
from collections.abc import Iterator

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets.patterns import pattern

_FENCE = pattern(r"-{4,5} ?(BEGIN|END) ([A-Z0-9 ]{3,40}?) ?-{4,5}")
_BODY = pattern(r"[A-Za-z0-9+/]{20}")
# Line breaks may be spelt out, as in JSON.
_BREAK = r"(?:\s|\\[nr])+"
_OPEN_BODY = pattern(
    rf"(?:{_BREAK}(?:[A-Za-z-]+: [^\n]*|[A-Za-z0-9+/=]{{16,}}))*(?:{_BREAK}[A-Za-z0-9+/=]+(?![^\n]))?"
)
_LAST_LINES = pattern(r"(?:(?<![^\s])[A-Za-z0-9+/=]+\s+){1,2}$")
# PEM and PuTTY wrap at 64 characters, and OpenSSH at 70. An editor may put a number before the line.
_LINE = pattern(
    r"(?<![^\s\"'])(?:[A-Za-z0-9+/]{62}|[A-Za-z0-9+/]{68})[A-Za-z0-9+/=]{2}"
    r"(?=[ \t\"']*(?:\r?\n|$)|\t| \S{64})"
)
_SHORT_LINE = pattern(r"\s+(?:\d+\s+)?([A-Za-z0-9+/]{4,69}={0,2})[ \t]*(?:\r?\n|$)")
_ONE_LINE = pattern(
    r"AGE-SECRET-KEY-1[A-Z0-9]{50,}|xprv[A-Za-z0-9]{100,}"
    # An OpenSSH key with no fences, and a whole PEM key encoded once more, as in a kubeconfig.
    r"|(?:b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTiB(?:QUklW|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI))[A-Za-z0-9+/=]+"
)
_LONGEST = 16_000


def find(text: str, *, loose: bool = True) -> Iterator[Span]:
    """`loose` includes lines that only look like a key's."""
    public: list[range] = []
    fences = list(_FENCE.finditer(text)) if "----" in text else []
    for index, fence in enumerate(fences):
        following = fences[index + 1] if index + 1 < len(fences) else None
        is_first_end = index == 0 and fence[1] == "END"
        if "PRIVATE" not in fence[2]:
            if fence[1] == "BEGIN":
                public.append(range(fence.end(), following.start() if following else len(text)))
            elif is_first_end:
                public.append(range(fence.start()))
        elif fence[1] == "BEGIN":
            yield from _from_fence(text, fence, following)
        elif is_first_end and (last := _LAST_LINES.search(text, max(fence.start() - 160, 0), fence.start())):
            yield Span(last.start(), fence.end(), Secret.PRIVATE_KEYS)
    yield from (Span(*found.span(), Secret.PRIVATE_KEYS) for found in _ONE_LINE.finditer(text))
    yield from _loose_lines(text, public) if loose else ()


def has_fence(text: str) -> bool:
    return "----" in text and _FENCE.search(text) is not None


def _from_fence(text: str, fence: re.Match[str], following: re.Match[str] | None) -> Iterator[Span]:
    if following and following[1] == "END" and following.start() - fence.end() < _LONGEST:
        end = following.end()
    else:
        end = body.end() if (body := _OPEN_BODY.match(text, fence.end())) else fence.end()
    # Source code and manuals quote the fences with no key between them.
    if _BODY.search(text, fence.end(), end) or fence.end() < end == len(text):
        yield Span(fence.start(), end, Secret.PRIVATE_KEYS)


def _loose_lines(text: str, public: list[range]) -> Iterator[Span]:
    """With its fences out of sight, a key can't be told from a certificate."""
    blocks = iter(public)
    block = next(blocks, None)
    for line in _LINE.finditer(text):
        while block is not None and block.stop <= line.start():
            block = next(blocks, None)
        is_mixed = line[0].lower() != line[0] != line[0].upper()
        if is_mixed and not (block and line.start() in block) and not _is_path(line[0]):
            yield Span(*line.span(), Secret.PRIVATE_KEYS)
            if short := _SHORT_LINE.match(text, line.end()):
                yield Span(*short.span(1), Secret.PRIVATE_KEYS)


def _is_path(line: str) -> bool:
    """Or a long name: in base64, two letters in five are capitals."""
    return sum(map(str.isupper, line)) < len(line) // 6
