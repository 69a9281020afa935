"""Walks over nodes of any kind."""

import sys

assert sys.platform == "win32"

import contextlib
from collections.abc import Iterator

from daimon.backends import tree_rules, walking
from daimon.backends.windows import com
from daimon.backends.windows.elements.node import Node
from daimon.model.geometry import Point


class Walker(walking.Walker):
    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        with super()._surviving():
            try:
                yield
            except com.COMError as error:
                raise com.translated(error) from None


def descent(node: Node, point: Point) -> list[Node]:
    path = [node]
    while len(path) < tree_rules.DEEPEST and (child := path[-1].child_at(point)):
        path.append(child)
    return path
