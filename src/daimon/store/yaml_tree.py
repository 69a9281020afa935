"""YAML as a tree of text with positions. Nothing is converted, so a title such as 007 stays as typed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from daimon.store.watched import Malformed

_MAX_DEPTH = 8
_QUOTE = "Put text that holds punctuation in single quotes."
_NO_BREAK_SPACE = "The line holds a no-break space, as text pasted from a web page does. Retype its spaces."
_PASTED = {"\xa0".encode(): _NO_BREAK_SPACE, b"```": "Remove the lines of backticks around the settings."}
_CURLY_QUOTED = re.compile("[‘“„].*[’”“]")
_ADVICE = {
    "cannot start any token": f"Indent with spaces, not tabs. {_QUOTE}",
    "tab character": "Indent with spaces, not tabs.",
    "escape": "Put text that holds a backslash in single quotes.",
    "hexdecimal": "Put text that holds a backslash in single quotes.",
}


class Position(NamedTuple):
    """Both count from 0."""

    line: int
    column: int


class Node(NamedTuple):
    kind: Literal["empty", "text", "list", "mapping"]
    start: Position
    end: Position
    text: str = ""
    children: tuple[Node, ...] = ()
    """A mapping's keys and values alternate."""
    flow: bool = False
    """Written in brackets or braces."""

    def error(self, problem: str) -> Malformed:
        return Malformed(problem, self.start.line + 1)

    def items(self, name: str) -> tuple[Node, ...]:
        if self.kind not in ("list", "empty"):
            raise self.error(f"`{name}` must be a list, such as [one, two].")
        return self.children

    def fields(self, name: str, known: Collection[str]) -> dict[str, Node]:
        keys = ", ".join(known)
        if self.kind not in ("mapping", "empty"):
            raise self.error(f"Expected `key: value` pairs in {name}, with the keys: {keys}.")
        fields = {}
        for key, value in zip(self.children[::2], self.children[1::2], strict=True):
            if "\xa0" in key.text:
                raise key.error(_NO_BREAK_SPACE)
            if key.text not in known:
                raise key.error(f"Unknown key in {name}. Check its spelling and indentation; known: {keys}.")
            if key.text in fields:
                raise key.error(f"`{key.text}` appears twice. Merge the two.")
            fields[key.text] = value
        return fields


NOTHING = Node("empty", Position(0, 0), Position(0, 0))


class Document(NamedTuple):
    root: Node
    encoding: str


def parse(content: bytes) -> Document:
    if not content:
        return Document(NOTHING, "utf-8")
    import yaml  # Slow to load, and many servers start with no file.

    # Events rather than objects: an alias is never expanded, and nesting stops at our limit.
    events: Iterator[Any] = yaml.parse(content, yaml.CBaseLoader)
    try:
        encoding = next(events).encoding
        roots = [_node(next(events), events, {}, 0) for event in events if _kind(event) == "DocumentStart"]
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, max(error.position, 0)) + 1
        raise Malformed(f"Not readable as text ({error.reason}). Save the file as UTF-8.", line) from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, content) from None
    except UnicodeDecodeError:
        raise Malformed(f"A tag that starts with `!` is not valid. {_QUOTE}") from None
    filled = [root for root in roots if root.kind != "empty"] or [NOTHING]
    if len(filled) > 1:
        raise filled[1].error("A second document starts here. Remove the `---` line and merge the two.")
    return Document(filled[0], encoding)


def _syntax_error(error: Any, content: bytes) -> Malformed:
    # The C parser's messages are fixed phrases, which never quote the file.
    advice = next((text for sign, text in _ADVICE.items() if sign in error.problem), None)
    mark = error.problem_mark
    # An unclosed bracket or quote is noticed long after the line that needs mending.
    if not advice and any(
        sign in (error.context or "") for sign in ("flow seq", "flow map", "quoted", "key")
    ):
        mark = error.context_mark
    line = b"".join(content.splitlines()[mark.line : mark.line + 1])
    advice = next((text for sign, text in _PASTED.items() if sign in line), advice)
    advice = advice or f"Check the indentation, brackets and quotes. {_QUOTE}"
    return Malformed(f"Not valid YAML ({error.problem}). {advice}", mark.line + 1)


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def _position(mark: Any) -> Position:
    return Position(mark.line, mark.column)


def _node(event: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    kind = _kind(event)
    node = Node("empty", _position(event.start_mark), _position(event.end_mark))
    if kind == "Alias":
        if event.anchor not in anchors:
            raise node.error(f"`*` starts an alias, and this one is not defined. {_QUOTE}")
        return anchors[event.anchor]._replace(start=node.start, end=node.end)
    if event.tag not in (None, "tag:yaml.org,2002:str"):
        raise node.error(f"`!` starts a tag, and settings take none. {_QUOTE}")
    if depth > _MAX_DEPTH:
        raise node.error("This is nested deeper than any setting.")
    if kind != "Scalar":
        children = []
        while not _kind(inner := next(events)).endswith("End"):
            children.append(_node(inner, events, anchors, depth + 1))
        shape: Literal["list", "mapping"] = "list" if kind == "SequenceStart" else "mapping"
        node = Node(shape, node.start, _position(inner.end_mark), "", tuple(children), event.flow_style)
    elif not event.style and _CURLY_QUOTED.fullmatch(event.value):
        raise node.error("Curly quotes would count as part of the text. Use straight ones.")
    elif event.style or event.value not in ("", "~", "null", "Null", "NULL"):
        node = Node("text", node.start, node.end, event.value)
    if event.anchor:
        anchors[event.anchor] = node
    return node
