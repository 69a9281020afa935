"""What the guard may ask about the window around a target."""

from collections.abc import Container, Hashable
from typing import Protocol

from daimon.guard.effects import Effects
from daimon.model.elements import Element, Lineage, Tree
from daimon.model.text import TextLine


class Surroundings(Protocol):
    """Each part is read only when a decision needs it."""

    title: str
    is_dialog: bool
    is_menu: bool
    edited: Container[Hashable]
    """The fields that Daimon has lately written in."""

    def subtree(self, element: Element | None = None) -> Element:
        """The showing descendants, which a lineage leaves out; by default the window's."""

    def context(self, element: Element, *, whole: bool) -> Tree:
        """The same, where a gap may not matter. `whole` adds what is out of view, if that is little."""

    def under_pointer(self) -> Lineage:
        """The deepest element there. Empty for a key."""

    def options(self, element: Element) -> list[Element]: ...

    def menu_bar(self) -> Element:
        """With its closed menus."""

    def lines(self) -> list[TextLine]:
        """Its text, read by OCR."""

    def paste(self) -> Effects:
        """Of pasting the clipboard there."""

    def erase(self) -> Effects:
        """Of erasing what is selected."""
