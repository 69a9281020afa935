"""Reads the window around a target, as far as the policy asks for it."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from daimon.model.diagnostics import swallowed
from daimon.model.elements import Element, Role, Walk
from daimon.model.errors import Failed, NoTree
from daimon.model.windows import Window, WindowKind
from daimon.policy import terminals
from daimon.policy.verdict import HARMLESS, Verdict, cannot_tell, irreversible
from daimon.ports import ReadOnlyDesktop
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_CONTEXT = Walk(seconds=1.2, max_nodes=4000, value_chars=600)
_UNPLACED_REACH = 300


class WindowReader:
    """Implements `policy.controls.Surroundings` for one judgement."""

    def __init__(self, desktop: ReadOnlyDesktop, eyes: "Eyes", target: Target) -> None:
        self._desktop = desktop
        self._eyes = eyes
        self._target = target
        self._trees: dict[Hashable, Element] = {}
        self._has_tree = True
        self._menu_bar: Element | None = None
        self._lines: list[str] | None = None
        self._cut = False
        window = target.window
        self.title = window.title if window else ""
        self.is_menu = target.in_menu
        self.is_dialog = window is not None and not self.is_menu and _is_dialog(window)

    def conclude(self, verdict: Verdict) -> Verdict:
        """Finding nothing risky in a part of the window proves nothing."""
        return verdict or (cannot_tell("a part of the window could not be read") if self._cut else HARMLESS)

    def subtree(self, element: Element | None = None) -> Element:
        key = element and element.handle
        if key not in self._trees:
            # A form's button may be scrolled out of view.
            walk = replace(_CONTEXT, offscreen=element is not None and element.role is Role.FORM)
            try:
                tree = self._desktop.accessibility.tree(self._window, element, walk)
            except NoTree:
                self._has_tree = False
                raise
            self._cut |= bool(tree.cut)
            self._trees[key] = tree.root
        return self._trees[key]

    def menu_bar(self) -> Element:
        if self._menu_bar is None:
            items = self._desktop.accessibility.menus(self._target.scene.active or self._window)
            self._menu_bar = Element(None, Role.MENUBAR, children=items)
        return self._menu_bar

    def lines(self) -> list[str]:
        if self._lines is None:
            window, place = self._target.window, self._target.place
            area = window.content if window else place and place.grown(_UNPLACED_REACH)
            self._lines = [line.text for line in self._eyes.text_in(area)] if area else []
        return self._lines

    def paste(self, line: terminals.Line = "") -> Verdict:
        """`line` is what already stands on the command line, if this is a terminal."""
        target, clipboard = self._target, self._desktop.clipboard
        into_password = target.element is not None and target.element.role is Role.PASSWORD
        if not into_password and target.scene.guards(clipboard.origin()):
            return irreversible("it pastes what a protected application copied, outside a password field")
        if not self._pastes_into_terminal():
            return HARMLESS
        try:
            return terminals.judge_line(terminals.after_text(line, clipboard.read()))
        except Failed:
            swallowed()
            return terminals.judge_line(None)

    @property
    def _window(self) -> Window:
        if self._target.window is None or not self._has_tree:
            raise NoTree
        return self._target.window

    def _pastes_into_terminal(self) -> bool:
        target = self._target
        if target.is_terminal:
            return True
        if target.takes_text:
            return False
        # A menu or a button has the focus, so any terminal in the window may be the one that it serves.
        main = (target.scene.active if target.in_menu else None) or target.window
        if main is None or terminals.is_terminal(main, ()):
            return main is not None
        try:
            root = self._desktop.accessibility.tree(main, None, _CONTEXT).root
        except NoTree:
            swallowed()
            return False
        return any(terminals.is_terminal(main, (element,)) for element in root.walk())


def _is_dialog(window: Window) -> bool:
    return window.kind is WindowKind.DIALOG or window.modal or (window.owner is not None and window.active)
