"""Edits JSON that may hold comments and trailing commas, touching only the text that has to change."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
# An unclosed string or comment takes the rest, which keeps the scan linear; the parser then rejects it.
_NOT_JSON = re.compile(
    rf'(?:[^"/,]++|{_STRING}|,(?!(?:\s|{_COMMENT})*+[\]}}]))++|(?P<blank>{_COMMENT}|,)|[\s\S]++'
)
_SEPARATORS = re.compile(r"[\s,:]*")
_decode_at = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


def load(text: str) -> Any:
    """Raises ValueError, naming the line."""
    strict = _strict(text)
    return json.loads(strict) if strict.strip() else {}


def put(text: str, path: Sequence[str], value: object) -> str:
    """Sets the value at `path`, making the objects on the way."""
    newline = "\r\n" if "\r\n" in text else "\n"
    strict = _strict(text)
    if not strict.strip():
        opening = text + newline if text and not text.endswith("\n") else text
        return put(opening + "{}" + newline, path, value)
    brace, members, depth = _descend(strict, path)
    for key in reversed(path[depth + 1 :]):
        value = {key: value}
    if member := _named(members, path[depth]):
        return text[: member.value_start] + json.dumps(value, ensure_ascii=False) + text[member.end :]

    indented = re.search(r'^[ \t]+(?=")', strict, re.MULTILINE)
    step = indented[0] if indented else "  "
    outer = _indent(strict, brace)
    on_own_lines = members and "\n" in strict[brace : members[-1].start]
    indent = _indent(strict, members[-1].start) if on_own_lines else outer + step
    lines = f"{json.dumps(path[depth])}: {json.dumps(value, indent=step, ensure_ascii=False)}".split("\n")
    added = "".join(newline + indent + line for line in lines)
    last = members[-1].end if members else brace + 1
    close = strict.index("}", last)
    # After any comment that trails the last member.
    at = last + len(text[last:close].rstrip())
    trailing = _comma_at(text, last, close) is not None
    comma = "," if members and not trailing else ""
    added += "," if trailing else ""
    closing = "" if "\n" in text[at:close] else newline + outer
    return text[:last] + comma + text[last:at] + added + closing + text[at:]


def remove(text: str, path: Sequence[str]) -> str:
    strict = _strict(text)
    brace, members, depth = _descend(strict, path)
    member = _named(members, path[depth]) if depth == len(path) - 1 else None
    if member is None:
        return text
    at = members.index(member)
    before = members[at - 1].end if at else brace + 1
    after = members[at + 1].start if at + 1 < len(members) else strict.index("}", member.end)
    comma = _comma_at(text, member.end, after)
    lead, trail = text[before : member.start], text[member.end : after]
    if comma is not None:
        trail = text[member.end : comma] + text[comma + 1 : after]
    elif at and (comma := _comma_at(text, before, member.start)) is not None:
        lead = text[before:comma] + text[comma + 1 : member.start]
    if trail.lstrip(" \t").startswith(("\r", "\n")):
        lead = lead.rstrip()
    gap = lead + trail
    # A key may appear twice, and removing the one in force would revive the other.
    return remove(text[:before] + (gap if len(members) > 1 or gap.strip() else "") + text[after:], path)


def _strict(text: str) -> str:
    """Plain JSON with everything at the same offset."""
    return _NOT_JSON.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found["blank"] else found[0], text)


def _descend(strict: str, path: Sequence[str]) -> tuple[int, list[_Member], int]:
    """The deepest object on `path` that exists: its brace, its members, and its depth."""
    brace, depth = strict.index("{"), 0
    while True:
        members = list(_members(strict, brace))
        inner = _named(members, path[depth])
        if depth == len(path) - 1 or inner is None or strict[inner.value_start] != "{":
            return brace, members, depth
        brace, depth = inner.value_start, depth + 1


def _members(strict: str, brace: int) -> Iterator[_Member]:
    end = brace + 1
    while strict[start := _skip(strict, end)] != "}":
        key, key_end = _decode_at(strict, start)
        value_start = _skip(strict, key_end)
        _, end = _decode_at(strict, value_start)
        yield _Member(key, start, value_start, end)


def _skip(strict: str, at: int) -> int:
    separators = _SEPARATORS.match(strict, at)
    return separators.end() if separators else at


def _named(members: list[_Member], key: str) -> _Member | None:
    """Of two with one key, clients take the last."""
    return next((member for member in reversed(members) if member.key == key), None)


def _comma_at(text: str, start: int, end: int) -> int | None:
    found = re.compile(rf"(?:\s|{_COMMENT})*+,").match(text, start, end)
    return found.end() - 1 if found else None


def _indent(strict: str, at: int) -> str:
    line = strict[strict.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
