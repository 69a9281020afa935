"""The accessibility port: UI Automation first, and Active Accessibility where that is absent or refuses."""

import sys

assert sys.platform == "win32"

import contextlib
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes.wintypes import POINT
from dataclasses import replace
from functools import partial
from typing import TypeVar

from daimon.backends import tree_rules, walking
from daimon.backends.page_events import SEARCH, PageEvents
from daimon.backends.plain_reading import PlainReading
from daimon.backends.windows import api, com, handles, processes
from daimon.backends.windows import constants as c
from daimon.backends.windows.elements import uia, walk
from daimon.backends.windows.elements.controls import POPUP_MENU, Control, control, menu_bar, passwords_and
from daimon.backends.windows.elements.node import Node
from daimon.backends.windows.elements.uia_node import UiaNode
from daimon.backends.windows.elements.walk import Walker
from daimon.model.changes import PageActivity
from daimon.model.elements import Caret, Element, Lineage, Role, State, Tree, Walk, Wanted
from daimon.model.errors import NotAnswering, NoTree, PermissionDenied, StaleRef
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.windows import Window, WindowKind

Result = TypeVar("Result")

_SECONDS = 2.0
_PING_SECONDS = 1.0
_PRESS_SECONDS = 0.5
_LOOK = Walk(seconds=1.0, max_nodes=2000, value_chars=0)
_RUN_BOX_FIELD = 12298
_RUN_BOXES = ("searchhost", "searchapp")
"""The Start menu's search, which runs what is typed into it."""


class Accessibility(PlainReading):
    def __init__(self, events: PageEvents[int]) -> None:
        self._events = events
        self._searching: set[int] = set()
        self._searched = threading.Condition()
        # The first load writes the interfaces out, which takes longer than a call may.
        com.start(uia.automation)

    def tree(self, window: Window, root: Element | None, walk: Walk) -> Tree:
        def read() -> Tree:
            walker = Walker(walk)
            if root:
                return Tree(_typed(window, walker.tree(_node(root).path()[-1])), walker.cut)
            top = _root(window)
            _require_tree(top)
            popups = [] if window.kind is WindowKind.MENU else _open_menus(window)
            return Tree(_typed(window, walker.tree(top, popups)), walker.cut)

        return _in_window(window, read, walk.seconds + _PING_SECONDS)

    def at(self, window: Window, point: Point) -> Lineage:
        def hit() -> list[Node] | None:
            return _by_automation(window, lambda automation: automation.at(window.id, point))

        def read() -> Lineage:
            on_page = handles.class_name(api.WindowFromPoint(POINT(*point))) == uia.PAGE_WINDOW
            path = walking.steady(hit) if on_page else hit()
            return _lineage(window, path or walk.descent(_root(window), point))

        return _in_window(window, read)

    def focus(self, window: Window) -> Lineage:
        def read() -> Lineage:
            thread = handles.thread_info(window.id)
            if thread.flags & c.GUI_INMENUMODE and (menu := _menu_with_keys(window)):
                return walking.lineage(_focused_within(menu))
            if window.active and (
                path := _by_automation(window, lambda automation: automation.focus(window.id))
            ):
                return _lineage(window, path)
            if api.GetAncestor(thread.hwndFocus, c.GA_ROOT) != window.id:
                return ()
            return _lineage(window, _focused_within(control(thread.hwndFocus)))

        return _in_window(window, read)

    def lineage(self, window: Window, element: Element) -> Lineage:
        return _on(element, lambda node: _retyped(window, walking.lineage(node.path())), fresh=False)

    def menus(self, window: Window) -> tuple[Element, ...]:
        def read() -> tuple[Element, ...]:
            # UI Automation has no closed menus, so a standard menu bar is read the older way.
            bars = (_node(found) for found in Walker(_LOOK).each(_root(window)) if _is_menu_bar(found))
            return walking.menu_items(menu_bar(Control(window.id)) or next(bars, None), _LOOK, Walker)

        return _in_window(window, read, 2 * _LOOK.seconds + _PING_SECONDS)

    def areas(self, window: Window, element: Element, words: str = "") -> list[Rect]:
        return _on(element, lambda node: walking.text_areas(node, words, Walker))

    def pages(self, window: Window, since: float) -> PageActivity | None:
        def find() -> UiaNode | None:
            # Notepad's text is a document too, but one that is written in.
            found = (each for each in Walker(SEARCH).each(_root(window)) if State.EDITABLE not in each.states)
            nodes = (each.handle for each in found if each.role is Role.DOCUMENT)
            return next((node for node in nodes if isinstance(node, UiaNode)), None)

        def focused() -> Node | None:
            path = _by_automation(window, lambda automation: automation.focus(window.id))
            return path[-1] if path else None

        return _in_window(window, lambda: self._events.activity(window, since, find, focused))

    def out_of_view(self, window: Window, accept: Callable[[str], bool], seconds: float) -> list[Element]:
        def read() -> list[Element]:
            return walking.out_of_view(_root(window), accept, seconds, Walker)

        return _in_window(window, read, seconds + _PING_SECONDS)

    def secret_fields(
        self, windows: Sequence[Window], wanted: Wanted | None, seconds: float
    ) -> Mapping[int, Sequence[Rect] | None]:
        deadline = time.monotonic() + seconds
        searches = {
            window.id: com.start(partial(self._search, window, wanted, deadline)) for window in windows
        }
        return walking.found_within(searches, seconds)

    def text(self, element: Element, start: int, end: int) -> str:
        return _on(element, lambda node: node.text()[start:end])

    def selection(self, element: Element) -> str:
        return _on(element, lambda node: node.selection())

    def caret(self, element: Element) -> Caret:
        return _on(element, lambda node: node.caret())

    def table_size(self, element: Element) -> tuple[int, int]:
        return _on(element, lambda node: node.table_size())

    def cells(self, element: Element, rows: range, columns: range) -> list[list[str]]:
        # A deadline for each row, so that nothing reads on after the call has failed.
        return [_on(element, partial(_row, row, columns), fresh=False) for row in rows]

    def press(self, element: Element) -> None:
        node = _on(element, lambda node: node)
        # An application that still answers has taken the action, and is running a dialog inside it.
        try:
            com.start(node.press).result(_PRESS_SECONDS)
        except TimeoutError:
            if not handles.responds(node.hwnd, _PING_SECONDS):
                raise NotAnswering(
                    "The application stopped answering as it was pressed. Look before pressing again."
                ) from None

    def grab_focus(self, element: Element) -> None:
        _act(element, lambda node: node.grab_focus())

    def scroll_into_view(self, element: Element, align: Alignment = "nearest") -> None:
        _act(element, lambda node: node.scroll_into_view())

    def insert_text(self, element: Element, text: str) -> None:
        _act(element, lambda node: node.insert_text(text))

    def set_text(self, element: Element, text: str) -> None:
        _act(element, lambda node: node.set_text(text))

    def set_number(self, element: Element, number: float) -> None:
        _act(element, lambda node: node.set_number(number))

    def options(self, element: Element) -> list[Element]:
        return _on(element, lambda node: node.options())

    def choose(self, element: Element, option: Element) -> None:
        _act(element, lambda node: node.choose(option))

    def _search(self, window: Window, wanted: Wanted | None, deadline: float) -> list[Rect] | None:
        # One search a window at a time, or a slow application would collect a thread for each snapshot.
        with self._searched:
            if not self._searched.wait_for(
                lambda: window.id not in self._searching, deadline - time.monotonic()
            ):
                return None
            self._searching.add(window.id)
        try:
            return _secrets(window, wanted, deadline)
        finally:
            with self._searched:
                self._searching.remove(window.id)
                self._searched.notify_all()


def _secrets(window: Window, wanted: Wanted | None, deadline: float) -> list[Rect] | None:
    if window.kind is WindowKind.OVERLAY:
        return []  # it takes neither clicks nor keys, and the system's own are out of reach
    processes.require_reachable(window.pid)
    if not handles.responds(window.id, deadline - time.monotonic()):
        return None
    walker = Walker(Walk(deadline - time.monotonic(), max_nodes=20_000, value_chars=0))
    roles = wanted.roles if wanted else frozenset()
    nodes: Sequence[Node] | None = _by_automation(
        window, lambda automation: automation.passwords_and(roles, window.id, deadline)
    )
    if nodes is None and roles is not None:
        nodes = passwords_and(roles, window.id)
    elements = walker.each(_root(window)) if nodes is None else (node.describe(0) for node in nodes)
    found = [
        element.bounds
        for element in elements
        if element.bounds and State.OFFSCREEN not in element.states
        if element.role is Role.PASSWORD or (wanted and wanted(element))
    ]
    return None if walker.cut else found


def _node(element: Element) -> Node:
    assert isinstance(element.handle, Node)
    return element.handle


def _row(index: int, columns: range, node: Node) -> list[str]:
    return node.row(index, columns)


def _asked(hwnd: int, job: Callable[[], Result], seconds: float) -> Result:
    """Pings first: a request to a frozen application would hang, and run when it wakes."""
    if not api.IsWindow(hwnd):
        raise StaleRef(handles.GONE)
    if not handles.responds(hwnd, _PING_SECONDS):
        raise NotAnswering(handles.FROZEN)
    return com.bounded(job, seconds)


def _in_window(window: Window, job: Callable[[], Result], seconds: float = _SECONDS) -> Result:
    try:
        processes.require_reachable(window.pid)
    except PermissionDenied as error:
        raise NoTree(str(error)) from None
    return _asked(window.id, job, seconds)


def _on(element: Element, job: Callable[[Node], Result], fresh: bool = True) -> Result:
    node = _node(element)
    return _asked(node.hwnd, lambda: job(node.path()[-1] if fresh else node), _SECONDS)


def _act(element: Element, action: Callable[[Node], None]) -> None:
    """In two steps, so that no action follows a look-up which outlasted its call."""
    com.bounded(partial(action, _on(element, lambda node: node)), _SECONDS)


def _by_automation(window: Window, ask: Callable[[uia.Automation], Result]) -> Result | None:
    """None where the fallback should answer. It always does for a standard menu, to match the menu bar."""
    if POPUP_MENU in window.names or not (automation := uia.automation()):
        return None
    try:
        return ask(automation)
    except com.COMError as error:
        if isinstance(reason := com.translated(error), NotAnswering):
            raise reason from None
        return None


def _root(window: Window) -> Node:
    return _by_automation(window, lambda automation: automation.window(window.id)) or control(window.id)


def _require_tree(root: Node) -> None:
    walker = Walker(_LOOK)
    if tree_rules.lacks_tree(_without_title_bar(walker.each(root))) and not walker.cut:
        raise tree_rules.undescribed()


def _without_title_bar(elements: Iterable[Element]) -> Iterable[Element]:
    """Nor the menu bar, which the system draws too."""
    frame = Rect(0, 0, 0, 0)
    for element in elements:
        if element.native_role == "TitleBar" or element.role is Role.MENUBAR:
            frame = frame.hull(element.bounds) if frame.area and element.bounds else element.bounds or frame
        elif not (element.bounds and frame.contains(element.bounds.centre)):
            yield element


def _lineage(window: Window, path: list[Node]) -> Lineage:
    elements = walking.lineage(path)
    if elements[-1].role in tree_rules.BLANK:
        _require_tree(path[0])
    return _retyped(window, elements)


def _retyped(window: Window, elements: Lineage) -> Lineage:
    return tuple(_typed(window, element) for element in elements)


def _typed(window: Window, element: Element) -> Element:
    """What only the window can tell: that it is a dialog, or that its field runs commands."""
    runs = (
        "ConsoleWindowClass" in window.names
        or window.bundle.lower() in _RUN_BOXES
        or bool(window.kind is WindowKind.DIALOG and api.GetDlgItem(window.id, _RUN_BOX_FIELD))
    )

    def retype(found: Element) -> Element:
        role = Role.TERMINAL if found.role in (Role.TEXTBOX, Role.DOCUMENT, Role.COMBOBOX) else found.role
        return replace(found, role=role, children=tuple(map(retype, found.children)))

    if element.role is Role.WINDOW and window.kind is WindowKind.DIALOG:
        modal = State.MODAL if window.modal else State.NONE
        element = replace(element, role=Role.DIALOG, states=element.states | modal)
    return retype(element) if runs else element


def _is_menu_bar(element: Element) -> bool:
    """The title bar's own has just one small item, for the window menu."""
    return element.role is Role.MENUBAR and bool(
        element.bounds and element.bounds.width > 2 * element.bounds.height
    )


def _open_menus(window: Window) -> list[Node]:
    """The standard menus that the window's thread shows, the outermost first."""
    thread = api.GetWindowThreadProcessId(window.id, None)
    return [
        control(hwnd)
        for hwnd in reversed(list(handles.children(None, POPUP_MENU)))
        if api.IsWindowVisible(hwnd) and api.GetWindowThreadProcessId(hwnd, None) == thread
    ]


def _menu_with_keys(window: Window) -> Node | None:
    menus = _open_menus(window)
    # A submenu that the pointer has opened takes no keys until one of its items is highlighted.
    highlighted = (menu for menu in reversed(menus) if _focused_within(menu)[-1] != menu)
    return next(highlighted, menus[-1]) if menus else menu_bar(Control(window.id))


def _focused_within(node: Node) -> list[Node]:
    with contextlib.suppress(StopIteration):
        node = next(_node(found) for found in Walker(_LOOK).each(node) if State.FOCUSED in found.states)
    return node.path()
