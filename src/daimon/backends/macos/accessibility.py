"""The accessibility port."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

from daimon.backends import tree_rules, walking
from daimon.backends.macos import ax, contents, roots, secrets, session
from daimon.backends.macos.applications import is_built_on, is_chromium
from daimon.backends.macos.census import Census
from daimon.backends.macos.companion import Companion
from daimon.backends.macos.node import Node
from daimon.backends.macos.roles import WINDOW_BUTTONS
from daimon.backends.page_events import SEARCH, PageEvents
from daimon.backends.plain_reading import PlainReading
from daimon.backends.walking import Walker
from daimon.model.changes import PageActivity
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Caret, Element, Lineage, Role, State, Tree, Walk, Wanted
from daimon.model.errors import Failed, NoTree, Refused, StaleRef, Unsupported
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.windows import Window, WindowKind

_SECONDS = 2.0
_SPARE_SECONDS = 0.5
"""For the last messages of a walk, so that it ends by its own limit and keeps what it has read."""
_MENUS = Walk(seconds=1.5, max_nodes=3000, value_chars=0)
_HAVE_MENUS = (WindowKind.NORMAL, WindowKind.DIALOG, WindowKind.DESKTOP)
_SEARCHERS = 8


class Accessibility(PlainReading):
    def __init__(self, companion: Companion, census: Census, events: PageEvents[ax.Ref]) -> None:
        self._companion, self._census, self._events = companion, census, events
        self._roots = roots.Roots(census)
        self._searchers = ThreadPoolExecutor(_SEARCHERS)

    def tree(self, window: Window, root: Element | None, walk: Walk) -> Tree:
        with _reading(walk.seconds + _SPARE_SECONDS):
            walker = Walker(walk)
            if root:
                return Tree(walker.tree(_node(root).afresh()), walker.cut)
            top = self._roots.of(window)
            bars = roots.showing_menu_bar(window.pid) if window.kind in _HAVE_MENUS else []
            whole = walker.tree(top, bars)
            own = replace(whole, children=whole.children[: len(whole.children) - len(bars)])
            if not walker.cut and tree_rules.lacks_tree(_without_title_bar(own)):
                raise self._roots.undescribed(window)
            return Tree(whole, walker.cut)

    def at(self, window: Window, point: Point) -> Lineage:
        with _reading():
            self._roots.wake(window)
            hit = partial(self._path_at, window, point)
            if not (path := walking.steady(hit) if is_built_on(is_chromium, window) else hit()):
                raise tree_rules.undescribed()
            lineage = walking.lineage(path)
            last = lineage[-1]
            is_blank = last.role in tree_rules.BLANK and State.PRESSABLE not in last.states
            # As in a browser that has not described its page yet.
            if is_blank and not path[-1].on_web and not any(map(_is_content, path[-1].children())):
                raise self._roots.undescribed(window)
            return lineage

    def focus(self, window: Window) -> Lineage:
        with _reading():
            if window.kind is WindowKind.MENU:
                return _highlighted(self._roots.of(window))
            self._roots.wake(window)
            if not window.active or not (ref := ax.get(ax.application(window.pid), "AXFocusedUIElement")):
                return ()
            lineage = walking.lineage(Node(ref, window.pid).path())
            return () if not lineage or lineage[-1].role is Role.WINDOW else lineage

    def lineage(self, window: Window, element: Element) -> Lineage:
        with _on(element) as node:
            return walking.lineage(node.path())

    def menus(self, window: Window) -> tuple[Element, ...]:
        with _reading(_MENUS.seconds + _SPARE_SECONDS):
            return walking.menu_items(roots.menu_bar(window.pid), _MENUS)

    def areas(self, window: Window, element: Element, words: str = "") -> list[Rect]:
        with _on(element) as node:
            return walking.text_areas(node, words) if node.on_web else []

    def pages(self, window: Window, since: float) -> PageActivity | None:
        def find() -> Node | None:
            elements = Walker(SEARCH).each(self._roots.of(window))
            return next((_node(found) for found in elements if found.native_role == "AXWebArea"), None)

        def focused() -> Node | None:
            ref = ax.get(ax.application(window.pid), "AXFocusedUIElement")
            return Node(ref, window.pid) if ref else None

        with _reading():
            return self._events.activity(window, since, find, focused)

    def out_of_view(self, window: Window, accept: Callable[[str], bool], seconds: float) -> list[Element]:
        with _reading(seconds + _SPARE_SECONDS):
            return walking.out_of_view(self._roots.of(window), accept, seconds)

    def secret_fields(
        self, windows: Sequence[Window], wanted: Wanted | None, seconds: float
    ) -> Mapping[int, Sequence[Rect] | None]:
        deadline = time.monotonic() + seconds
        searches = {w.id: self._searchers.submit(self._search, w, wanted, deadline) for w in windows}
        return walking.found_within(searches, seconds)

    def text(self, element: Element, start: int, end: int) -> str:
        with _on(element) as node:
            return contents.text(node)[start:end]

    def selection(self, element: Element) -> str:
        with _on(element) as node:
            return contents.selection(node)

    def caret(self, element: Element) -> Caret:
        with _on(element) as node:
            return contents.caret(node)

    def table_size(self, element: Element) -> tuple[int, int]:
        with _on(element) as node:
            return contents.table_size(node)

    def cells(self, element: Element, rows: range, columns: range) -> list[list[str]]:
        found = []
        for index in rows:
            with _on(element) as node:
                found.append(contents.row(node, index, columns))
        return found

    def press(self, element: Element) -> None:
        with _changing(element) as node:
            ax.press(node.ref, node.pid)

    def grab_focus(self, element: Element) -> None:
        with _changing(element) as node:
            ax.put(node.ref, "AXFocused", True)

    def scroll_into_view(self, element: Element, align: Alignment = "nearest") -> None:
        with _changing(element) as node:
            if "AXScrollToVisible" in ax.actions(node.ref):
                ax.perform(node.ref, "AXScrollToVisible")
            else:
                _scroll_to(node)

    def insert_text(self, element: Element, text: str) -> None:
        with _changing(element) as node:
            contents.insert_text(node, text)

    def set_text(self, element: Element, text: str) -> None:
        with _changing(element) as node:
            contents.set_text(node, text)

    def set_number(self, element: Element, number: float) -> None:
        with _changing(element) as node:
            ax.put(node.ref, "AXValue", float(number))

    def options(self, element: Element) -> list[Element]:
        """AppKit makes a pop-up button's items only as it opens, so a closed one has none."""
        with _on(element) as node:
            inside = list(node.children(everything=True))
            holder = next((child for child in inside if child.role in (Role.MENU, Role.LIST)), None)
            items = holder.children(everything=True) if holder else inside if node.role is Role.LIST else ()
            return [option for item in items if (option := item.describe()).name]

    def choose(self, element: Element, option: Element) -> None:
        with _changing(option) as node:
            if node.role is Role.MENUITEM:
                ax.press(node.ref, node.pid)
            else:
                ax.put(node.ref, "AXSelected", True)

    def _path_at(self, window: Window, point: Point) -> list[Node]:
        """Accessibility stops at an overlay that clicks pass through, so the window server decides."""
        path = Node(hit, window.pid).path() if (hit := ax.reached_at(point)) else []
        # A status item is drawn by one process and described by another.
        if window.kind is WindowKind.PANEL:
            return path
        own = None if window.kind is WindowKind.MENU else self._census.element(window.pid, window.id)

        def is_inside(path: list[Node]) -> bool:
            return any(node.ref == own if own else ax.pid_of(node.ref) == window.pid for node in path)

        if is_inside(path):
            return path
        if window.behind or self._companion.takers([point])[0][:1] == [window.id]:
            path = Node(hit, window.pid).path() if (hit := ax.element_at(window.pid, point)) else []
            return path if is_inside(path) else []
        if path and all(ax.pid_of(node.ref) != window.pid for node in path):
            raise Refused("A click there would reach another application's window. Look again.")
        return path

    def _search(self, window: Window, wanted: Wanted | None, deadline: float) -> list[Rect] | None:
        try:
            with _reading(deadline - time.monotonic()):
                try:
                    root = self._roots.of(window)
                except NoTree:
                    swallowed()
                    return []
                return list(secrets.search(root.ref, window.pid, window.bounds, wanted))
        except (Failed, StaleRef):
            swallowed()
            return None


@contextlib.contextmanager
def _reading(seconds: float = _SECONDS) -> Iterator[None]:
    session.require_accessibility()
    with ax.within(seconds):
        yield


def _node(element: Element) -> Node:
    assert isinstance(element.handle, Node)
    return element.handle


@contextlib.contextmanager
def _on(element: Element) -> Iterator[Node]:
    with _reading():
        yield _node(element).afresh()


@contextlib.contextmanager
def _changing(element: Element) -> Iterator[Node]:
    node = _node(element).afresh()
    with ax.awake(node.pid, _SECONDS):
        yield node


def _is_content(node: Node) -> bool:
    """Every window has its three buttons and its title, whatever draws the rest."""
    return node.values["AXSubrole"] not in WINDOW_BUTTONS and node.role is not Role.TEXT


def _without_title_bar(root: Element) -> Iterable[Element]:
    parts = (
        part for part in islice(root.walk(), 1, None) if (part.role, part.name) != (Role.TEXT, root.name)
    )
    return (part for part in parts if _node(part).values["AXSubrole"] not in WINDOW_BUTTONS)


def _highlighted(menu: Node) -> Lineage:
    if menu.role is not Role.MENU:
        return ()
    selected = ax.get(menu.ref, "AXSelectedChildren")
    path = (Node(selected[0], menu.pid) if selected else menu).path()
    # A submenu that the pointer has opened takes no keys until one of its items is highlighted.
    if not selected and len(path) > 1 and path[-2].values["AXRole"] == "AXMenuItem":
        path.pop()
    return walking.lineage(path)


def _scroll_to(node: Node) -> None:
    """By the scroll bar, which runs from 0 to 1."""
    path = node.path()
    for area, document in reversed(list(pairwise(path))):
        view, whole, target = ax.frame(area.values), ax.frame(document.values), ax.frame(node.values)
        if area.role is Role.SCROLLAREA and view and whole and target and whole.height > view.height:
            share = (target.centre.y - whole.y - view.height / 2) / (whole.height - view.height)
            if bar := ax.get(area.ref, "AXVerticalScrollBar"):
                return ax.put(bar, "AXValue", min(max(share, 0.0), 1.0))
    raise Unsupported("That element can't be scrolled to. Use main_navigate.")
