"""Reads the window around a target, as far as a judgement asks for it."""

from collections.abc import Callable, Container, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from daimon.guard import terminals
from daimon.guard.effects import Effects, EnterCommand, Paste
from daimon.model import timing
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Element, Lineage, Role, Tree, Walk
from daimon.model.errors import Failed, InputNeeded, NoTree, Unsupported
from daimon.model.geometry import Rect
from daimon.model.polling import poll
from daimon.model.text import TextLine
from daimon.model.windows import Window, WindowKind
from daimon.policy.fields import is_terminal
from daimon.ports import ReadOnlyDesktop
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_SHOWING = Walk(seconds=2.5, max_nodes=4000, value_chars=600)
_WHOLE = replace(_SHOWING, seconds=1.2, max_nodes=700, offscreen=True)
_UNPLACED_REACH = 300


class WindowReader:
    """Implements `Surroundings` for one judgement."""

    def __init__(
        self,
        desktop: ReadOnlyDesktop,
        eyes: "Eyes",
        target: Target,
        erase: Callable[["WindowReader"], Effects],
        edited: Container[Hashable] = (),
    ) -> None:
        self.edited = edited
        self._desktop = desktop
        self._eyes = eyes
        self._erase = erase
        self._trees: dict[tuple[Hashable, Walk], Tree] = {}
        self._has_tree = True
        self._menu_bar: Element | None = None
        self._lines: list[TextLine] | None = None
        self.target = target
        self.was_cut = False
        """A part that mattered could not be read, so finding nothing risky proves nothing."""
        window = target.window
        self.title = window.title if window else ""
        self.is_menu = target.in_menu
        self.is_dialog = window is not None and not self.is_menu and _is_dialog(window)

    def subtree(self, element: Element | None = None) -> Element:
        # A form's button may be scrolled out of view.
        is_form = element is not None and element.role is Role.FORM
        tree = self._tree(element, replace(_SHOWING, offscreen=is_form))
        self.was_cut |= bool(tree.cut)
        return tree.root

    def context(self, element: Element, *, whole: bool) -> Tree:
        if whole and not (tree := self._tree(element, _WHOLE)).cut:
            return tree
        return self._tree(element, _SHOWING)

    def under_pointer(self) -> Lineage:
        point = self.target.point
        return self._desktop.accessibility.at(self._window, point) if point else ()

    def options(self, element: Element) -> list[Element]:
        try:
            return self._desktop.accessibility.options(element)
        except Unsupported:
            swallowed()
            return []

    def menu_bar(self) -> Element:
        if self._menu_bar is None:
            items = self._desktop.accessibility.menus(self.target.scene.active or self._window)
            self._menu_bar = Element(None, Role.MENUBAR, children=items)
        return self._menu_bar

    def lines(self) -> list[TextLine]:
        if self.target.window and self.target.window.behind:
            raise InputNeeded  # the pixels there may be another window's
        if self._lines is None:
            if self.is_dialog or self.is_menu:
                # It is listed a moment before it is drawn.
                poll(lambda: self._eyes.ink(self.area).marks(), timing.RESPONSE, pause=0.005)
            self._lines = self._eyes.text_in(self.area)
        return self._lines

    @property
    def area(self) -> Rect:
        window, place = self.target.window, self.target.place
        if window:
            return window.content
        return place.grown(_UNPLACED_REACH) if place else self._eyes.displays()[0].bounds

    def paste(self, line: terminals.Line = None) -> Effects:
        """`line` is what already stands on the command line, if this is a terminal."""
        target, clipboard = self.target, self._desktop.clipboard
        into_password = target.element is not None and target.element.role is Role.PASSWORD
        yield Paste(target.scene.guards(clipboard.origin()), into_password)
        if self._pastes_into_terminal():
            try:
                text = clipboard.read()
                yield EnterCommand(terminals.after_text(line, text), text)
            except Failed:
                swallowed()
                yield EnterCommand(None)

    def erase(self) -> Effects:
        return self._erase(self)

    def _tree(self, element: Element | None, walk: Walk) -> Tree:
        key = element and element.handle, walk
        if key not in self._trees:
            try:
                self._trees[key] = self._desktop.accessibility.tree(self._window, element, walk)
            except NoTree:
                self._has_tree = False
                raise
        return self._trees[key]

    @property
    def _window(self) -> Window:
        if self.target.window is None or not self._has_tree:
            raise NoTree
        return self.target.window

    def _pastes_into_terminal(self) -> bool:
        target = self.target
        if target.is_terminal:
            return True
        if target.takes_text:
            return False
        # A menu or a button has the focus, so any terminal in the window may be the one that it serves.
        main = (target.scene.active if target.in_menu else None) or target.window
        if main is None or is_terminal(main, ()):
            return main is not None
        try:
            root = self._desktop.accessibility.tree(main, None, _SHOWING).root
        except NoTree:
            swallowed()
            return False
        return any(is_terminal(main, (element,)) for element in root.walk())


def _is_dialog(window: Window) -> bool:
    return window.kind is WindowKind.DIALOG or window.modal or (window.owner is not None and window.active)
