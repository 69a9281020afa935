"""Scrolling through a grid, against a scripted one whose looks go wrong as a browser's do."""

from dataclasses import dataclass, replace
from unittest.mock import Mock

import pytest

from daimon.hands.gestures.collecting import collect
from daimon.model.call import Call
from daimon.model.elements import Element, Role
from daimon.touch import prose

TOTAL, DRAWN = 20, 6


@dataclass
class Look:
    root: Element
    window: object = None
    cut: str = ""


def row(number, text):
    cells = (Element((number, 0), Role.CELL, name="x"), Element((number, 1), Role.CELL, name=text))
    return Element(number, Role.ROW, number=number, children=cells)


def rows_from(first):
    return [row(number, f"Item {number}") for number in range(first, first + DRAWN)]


def holed(old, new):
    return [old[:2], old]


def blank(old, new):
    return [[row(each.number, "") for each in new]]


def misnumbered(old, new):
    return [[replace(each, number=each.number - 2) for each in new]]


class Grid:
    def __init__(self, meanwhile):
        self._meanwhile, self._looks = meanwhile, [rows_from(1)]

    def scroll_into_view(self, target, align):
        first = target.handle if align == "top" else target.handle - DRAWN + 1
        new = rows_from(min(max(first, 1), TOTAL - DRAWN + 1))
        self._looks = [*self._meanwhile(self._looks[-1], new), new]

    def look(self, *_):
        rows = self._looks.pop(0) if len(self._looks) > 1 else self._looks[0]
        return Look(Element("grid", Role.TABLE, children=tuple(rows), total=TOTAL))


@pytest.mark.parametrize("meanwhile", [holed, blank, misnumbered])
def test_a_look_while_rows_are_replaced_is_not_believed(meanwhile):
    grid = Grid(meanwhile)
    runner = Mock(call=Call("test"), run=lambda step: step.send(grid, None))
    runner.surveyor.survey = grid.look
    read = prose.grid(collect(runner, grid.look()).root)
    assert read == [["x", f"Item {number}"] for number in range(1, TOTAL + 1)]
