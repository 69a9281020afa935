"""Changes one setting in place, keeping the file's comments, layout, line ends and encoding."""

import dataclasses
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError
from daimon.model.settings import Exclusions, Level, Motor
from daimon.store import files, paths, yaml_tree
from daimon.store.schema import parse_exclusions, parse_motor
from daimon.store.watched import Malformed
from daimon.store.yaml_tree import Node, Position

T = TypeVar("T")

_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_PLAIN = re.compile(r"(?!(?i:null)$)[A-Za-z/][\w./-]*( [\w./-]+)*", re.ASCII)


def save_ceiling(root: Path, level: Level) -> bool:
    def wanted(motor: Motor) -> Motor:
        return dataclasses.replace(motor, ceiling=level)

    return _edit(
        root / paths.MOTOR, parse_motor, wanted, lambda text: text.set("motor", "ceiling", level.name)
    )


def require_editable(root: Path) -> None:
    """Raises if the exclusions are broken."""
    _edit(root / paths.EXCLUSIONS, parse_exclusions, lambda rules: rules, lambda text: None)


def protect_app(root: Path, app: str) -> bool:
    """False if it was protected already."""
    return _add_rule(
        root, "apps", app, lambda old: dataclasses.replace(old, apps=old.apps | {app.casefold()})
    )


def protect_site(root: Path, host: str) -> bool:
    return _add_rule(root, "sites", host, lambda old: dataclasses.replace(old, sites=old.sites | {host}))


def _add_rule(root: Path, key: str, name: str, wanted: Callable[[Exclusions], Exclusions]) -> bool:
    item = name if _PLAIN.fullmatch(name) else "'" + name.replace("'", "''") + "'"
    return _edit(
        root / paths.EXCLUSIONS, parse_exclusions, wanted, lambda text: text.add("exclusions", key, item)
    )


class _Text:
    """A valid settings file: at most one section, which holds keys."""

    def __init__(self, content: bytes) -> None:
        self._root, self._encoding = yaml_tree.parse(content)
        self._text = content.decode(self._encoding)
        breaks = list(_BREAK.finditer(self._text))
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        self._starts = [int(self._text.startswith("\ufeff")), *(found.end() for found in breaks)]
        self._ends = [*(found.start() for found in breaks), len(self._text)]

    def encoded(self) -> bytes:
        return self._text.encode(self._encoding)

    def set(self, section: str, key: str, value: str) -> None:
        pair = f"{key}: {value}"
        if node := self._find(key):
            self._replace(node, value)
        elif self._root.flow and not self._root.children:
            self._extend(self._root, f"{section}: {{{pair}}}")
        elif not self._root.children:
            self._add_line(len(self._ends) - 1, f"{section}:{self._newline}  {pair}{self._newline}")
            self._replace(self._root, "")
        else:
            heading, body = self._root.children
            if body.flow:
                self._extend(body, pair)
            elif self._root.flow:
                self._replace(body, f"{{{pair}}}")
            else:
                column = body.children[0].start.column if body.children else heading.start.column + 2
                self._add_line(heading.end.line, " " * column + pair)
                if not body.children:
                    self._replace(body, "")

    def add(self, section: str, key: str, item: str) -> None:
        node = self._find(key)
        if node is None or node.kind == "empty":
            self.set(section, key, f"[{item}]")
        elif node.flow:
            self._extend(node, item)
        else:
            last = node.children[-1]
            line = self._text[self._starts[last.start.line] : self._ends[last.start.line]]
            self._add_line(last.end.line, " " * (len(line) - len(line.lstrip(" "))) + f"- {item}")

    def _find(self, key: str) -> Node | None:
        pairs = self._root.children[1].children if self._root.children else ()
        return next((pairs[at + 1] for at in range(0, len(pairs), 2) if pairs[at].text == key), None)

    def _offset(self, position: Position) -> int:
        return self._starts[position.line] + position.column

    def _splice(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]

    def _replace(self, node: Node, text: str) -> None:
        gap = " " if text and node.start == node.end else ""
        self._splice(self._offset(node.start), self._offset(node.end), gap + text)

    def _extend(self, bracketed: Node, text: str) -> None:
        if bracketed.children:
            at, text = self._offset(bracketed.children[-1].end), f", {text}"
        else:
            at = self._offset(bracketed.end) - 1
        self._splice(at, at, text)

    def _add_line(self, after: int, text: str) -> None:
        at = self._ends[after]
        self._splice(at, at, text if at == self._starts[after] else self._newline + text)


def _edit(
    path: Path, parse: Callable[[bytes], T], wanted: Callable[[T], T], splice: Callable[[_Text], None]
) -> bool:
    def edited(content: bytes) -> bytes:
        try:
            before = parse(content)
        except Malformed as error:
            raise DaimonError(
                f"{error.within(path)} The file was left alone; mend it and try again."
            ) from None
        if wanted(before) == before:
            return content
        text = _Text(content)
        splice(text)
        with ignoring(Malformed):
            if parse(after := text.encoded()) == wanted(before) and len(after) <= 1 << 20:
                return after
        raise DaimonError(f"{path} has a layout or size that can't be changed safely. Edit it by hand.")

    return files.update(path, edited)
