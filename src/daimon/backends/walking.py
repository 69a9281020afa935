"""Bounded walks over an accessibility API that is asked one element at a time."""

import contextlib
import math
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from itertools import islice
from typing import Protocol, TypeVar

from daimon.backends import tree_rules
from daimon.model import timing
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Element, Lineage, Role, State, Walk
from daimon.model.errors import Failed, NotAnswering, StaleRef
from daimon.model.geometry import Rect
from daimon.model.labels import fold

_CLIPPING = (Role.WINDOW, Role.SCROLLAREA, Role.LIST, Role.TREE, Role.TABLE)
_FEW = 5
_TWIN_SECONDS = 0.2
"""How long a search goes on after its first match."""
_INSIDE = Walk(seconds=0.3, max_nodes=100)
_MOST_GUESSES = 3
_LONGEST_MENU, _LONGEST_SUBMENU, _ENDS = 150, 60, 20

Found = TypeVar("Found")


class Node(Hashable, Protocol):
    def describe(self, chars: int = 200) -> Element:
        """Without children, and with `chars` of its value."""

    def children(self, everything: bool = False) -> Iterable["Node"]:
        """At least those in view. With `everything`, also those scrolled away."""


class Walker:
    """Stops at the walk's limits, and says why in `cut`. With `closed_menus`, it goes into those too."""

    def __init__(self, walk: Walk, closed_menus: bool = False) -> None:
        self.cut = ""
        self._walk = walk
        self._closed_menus = closed_menus
        self._deadline = time.monotonic() + walk.seconds
        self._seen: set[Node] = set()

    def tree(self, node: Node, extra: Iterable[Node] = ()) -> Element:
        """`extra` are further children, such as open menus, which are windows of their own."""
        element = self._described(node, None)
        popups = tuple(self.tree(popup) for popup in extra)
        element = self._grown(node, element, None, 0)
        return replace(element, children=element.children + popups)

    def each(self, node: Node) -> Iterator[Element]:
        """The descendants, without their children, each as soon as it is read."""
        yield from self._descend(node, self._described(node, None), None, 0)

    def _descend(self, node: Node, element: Element, view: Rect | None, depth: int) -> Iterator[Element]:
        view = _narrowed(view, element)
        for child, described in self._children(node, element, view, depth):
            yield described
            yield from self._descend(child, described, view, depth + 1)

    def _grown(self, node: Node, element: Element, view: Rect | None, depth: int) -> Element:
        view = _narrowed(view, element)
        children = tuple(
            self._grown(child, described, view, depth + 1)
            for child, described in self._children(node, element, view, depth)
        )
        return _as_container(replace(element, children=children)) if children else element

    def _children(
        self, node: Node, element: Element, view: Rect | None, depth: int
    ) -> Iterator[tuple[Node, Element]]:
        if element.role is Role.MENUITEM and not self._closed_menus and State.EXPANDED not in element.states:
            return
        hidden_too = self._walk.offscreen or self._closed_menus
        with self._surviving():
            children = node.children(hidden_too)
            for child in _commands(children, depth) if self._closed_menus else children:
                if self._spent(depth):
                    return
                with self._surviving():
                    if child not in self._seen:
                        described = self._described(child, view)
                        if hidden_too or State.OFFSCREEN not in described.states:
                            self._seen.add(child)
                            yield child, described

    def _described(self, node: Node, view: Rect | None) -> Element:
        element = _clipped(node.describe(self._walk.value_chars), view)
        cut = element.role is Role.TEXT and self._walk.value_chars
        return replace(element, name=element.name[: self._walk.value_chars]) if cut else element

    def _spent(self, depth: int) -> bool:
        late = tree_rules.OUT_OF_TIME if time.monotonic() > self._deadline else ""
        why = (
            late or tree_rules.too_many(self._walk, len(self._seen)) or tree_rules.too_deep(self._walk, depth)
        )
        self.cut = self.cut or why
        return bool(why)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        """An element that goes while it is being read is simply not there. Any other gap is told."""
        try:
            yield
        except StaleRef:
            swallowed()
        except NotAnswering:
            swallowed()
            self.cut, self._deadline = tree_rules.STOPPED_ANSWERING, 0
        except Failed:
            swallowed()
            self.cut = self.cut or "The application refused to describe a part of its window."


def out_of_view(
    root: Node, accept: Callable[[str], bool], seconds: float, kind: type[Walker] = Walker
) -> list[Element]:
    found, enough = [], math.inf
    for element in kind(Walk(seconds, max_nodes=20_000, value_chars=0, offscreen=True)).each(root):
        if State.OFFSCREEN in element.states and accept(element.name):
            found.append(element)
            enough = min(enough, time.monotonic() + _TWIN_SECONDS)
        if len(found) == _FEW or time.monotonic() > enough:
            break
    return found


def menu_items(bar: Node | None, walk: Walk, kind: type[Walker] = Walker) -> tuple[Element, ...]:
    """All or nothing: a shortcut that was left out would go unjudged."""
    walker = kind(walk, closed_menus=True)
    items = walker.tree(bar).children if bar else ()
    if walker.cut:
        raise NotAnswering(f"The menus could not be read in full. {walker.cut} Try again.")
    return items


def text_areas(node: Node, words: str, kind: type[Walker] = Walker) -> list[Rect]:
    """Of the first runs of text in it. With `words`, of those that are just these words."""
    texts = (element for element in kind(_INSIDE).each(node) if element.role is Role.TEXT)
    wanted = (text for text in texts if not words or fold(text.name) == fold(words))
    return [text.bounds for text in islice(wanted, _FEW) if text.bounds]


def steady(hit_test: Callable[[], Found]) -> Found:
    """Chromium answers a hit test with a guess, while it asks the page. The next answer is the page's."""
    found = hit_test()
    for _ in range(_MOST_GUESSES):
        time.sleep(timing.QUIET / 2)
        before, found = found, hit_test()
        if found == before:
            break
    return found


def found_within(
    searches: Mapping[int, Future[list[Rect] | None]], seconds: float
) -> dict[int, list[Rect] | None]:
    """None for a search that failed, or is still running."""
    wait(searches.values(), seconds)
    return {
        window: search.result() if search.done() and not search.exception() else None
        for window, search in searches.items()
    }


def lineage(path: Sequence[Node]) -> Lineage:
    elements, view = [], None
    for node in path:
        element = _clipped(node.describe(), view)
        view = _narrowed(view, element)
        elements.append(element if node is path[-1] else _as_container(element))
    return tuple(elements)


def _commands(items: Iterable[Node], depth: int) -> list[Node]:
    """A very long menu lists documents, as a history does. Its commands and shortcuts are at its ends."""
    listed = list(items)
    # The bar, a title and its menu come first.
    if len(listed) <= (_LONGEST_MENU if depth <= 2 else _LONGEST_SUBMENU):
        return listed
    ends = _LONGEST_MENU // 2 if depth <= 2 else _ENDS
    return listed[:ends] + listed[-ends:]


def _as_container(element: Element) -> Element:
    """A pane with something in it is a group. An empty one may be anything, such as a drawn button."""
    return replace(element, role=Role.GROUP) if element.role is Role.UNKNOWN else element


def _narrowed(view: Rect | None, element: Element) -> Rect | None:
    """Menus, drop-down lists and dialogs reach outside what holds them."""
    if element.role in tree_rules.OPENING or element.role is Role.DIALOG:
        return None
    if element.role not in _CLIPPING or not element.bounds:
        return view
    return (view.overlap(element.bounds) or Rect(0, 0, 0, 0)) if view else element.bounds


def _clipped(element: Element, view: Rect | None) -> Element:
    floats = element.role in (Role.MENU, Role.DIALOG, Role.WINDOW, Role.TOOLTIP)
    if view and element.bounds and not floats and not view.overlap(element.bounds):
        return replace(element, states=element.states | State.OFFSCREEN)
    return element
