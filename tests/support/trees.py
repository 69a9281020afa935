"""Small made-up windows, for the guard's pure decisions."""

import itertools
from dataclasses import dataclass, field

from daimon.guard import controls, keystrokes, rules
from daimon.model.elements import Element, Role, State, Tree, lineages
from daimon.model.geometry import Rect
from daimon.model.keys import parse_chord
from daimon.model.roles import to_target
from daimon.model.text import TextLine

_handles = itertools.count()


def node(role, name="", *children, **fields):
    return Element(next(_handles), role, name=name, children=children, **fields)


def button(name, **fields):
    return node(Role.BUTTON, name, **fields)


def textbox(name="", states=State.NONE, height=24):
    return node(Role.TEXTBOX, name, states=State.EDITABLE | states, bounds=Rect(0, 0, 200, height))


@dataclass
class Around:
    root: Element = field(default_factory=lambda: node(Role.WINDOW))
    title: str = ""
    is_dialog: bool = False
    is_menu: bool = False
    edited: tuple = ()
    items: tuple = ()
    text: tuple = ()
    pointed: tuple = ()

    def subtree(self, element=None):
        return element or self.root

    def menu_bar(self):
        return node(Role.MENUBAR, "", *self.items)

    def context(self, element, *, whole):
        return Tree(element)

    def under_pointer(self):
        return self.pointed

    def options(self, element):
        return list(element.children)

    def lines(self):
        return [TextLine(text, Rect(0, 30 * row, 99, 12), ()) for row, text in enumerate(self.text)]

    def paste(self):
        return ()

    erase = paste

    def path(self, element):
        return next(found for found in lineages(self.root) if found[-1] is element)

    def click(self, element):
        self.pointed = self.path(element)
        return rules.judge(controls.working(to_target(self.pointed), self))

    def key(self, text, focus):
        return rules.judge(keystrokes.pressing(parse_chord(text), self.path(focus), self))


def window(*children, **more):
    return Around(node(Role.WINDOW, "", *children), **more)


def dialog(text, *children):
    return Around(node(Role.DIALOG, "", node(Role.TEXT, text), *children), is_dialog=True)


def page(*children):
    return window(node(Role.DOCUMENT, "", *children))
