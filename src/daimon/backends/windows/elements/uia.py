"""UI Automation's client. An element's properties come in one request, and so do all its children."""

import sys

assert sys.platform == "win32"

import threading
import time
from collections.abc import Iterator, Sequence
from ctypes.wintypes import POINT
from functools import cache, reduce
from itertools import starmap
from typing import Any

import comtypes.client

from daimon.backends import tree_rules
from daimon.backends.windows import api, com, handles
from daimon.backends.windows import constants as c
from daimon.backends.windows.elements import roles
from daimon.backends.windows.elements.node import Node
from daimon.backends.windows.elements.uia_node import UiaNode
from daimon.backends.windows.elements.uia_properties import CACHED
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Role
from daimon.model.errors import NotAnswering, StaleRef
from daimon.model.geometry import Point
from daimon.model.polling import poll

_TIMEOUT_MS = 1500
PAGE_WINDOW = "Chrome_RenderWidgetHostHWND"
"""Chromium has one for each page that shows."""
_CHROMIUM = "Chrome_WidgetWin_"
_DOCUMENTS = (c.UIA_ControlTypePropertyId, c.UIA_DocumentControlTypeId)
_loading = threading.Lock()


class Automation:
    def __init__(self, client: Any, interfaces: Any) -> None:
        # The defaults are 2 s and 20 s. And reading or pressing must not move the focus.
        client.ConnectionTimeout = client.TransactionTimeout = _TIMEOUT_MS
        client.AutoSetFocus = False
        self.client, self.interfaces, self.walker = client, interfaces, client.ControlViewWalker
        self.alone = self._request(c.TreeScope_Element)
        self.with_children = self._request(c.TreeScope_Element | c.TreeScope_Children)

    def window(self, hwnd: int) -> UiaNode:
        return UiaNode(self, self.client.ElementFromHandleBuildCache(hwnd, self.alone), hwnd)

    def at(self, hwnd: int, point: Point) -> list[Node]:
        """Empty if another window covers the point."""
        path = self._path(self.client.ElementFromPointBuildCache(POINT(*point), self.alone), hwnd)
        return path if path and path[0].hwnd == hwnd else []

    def focus(self, hwnd: int) -> list[Node]:
        """Empty if another window has just taken it."""
        path = self._path(self.client.GetFocusedElementBuildCache(self.alone), hwnd)
        return [] if path and isinstance(path[0], UiaNode) and path[0].is_another_window(hwnd) else path

    def find(self, root: Any, hwnd: int, *tests: tuple[int, object]) -> list[UiaNode]:
        """Descendants with any of these property values. The application searches, in one round trip."""
        condition = reduce(self.client.CreateOrCondition, starmap(self.client.CreatePropertyCondition, tests))
        return self.nodes(root.FindAllBuildCache(c.TreeScope_Descendants, condition, self.alone), hwnd)

    def passwords_and(
        self, wanted: frozenset[Role] | None, hwnd: int, deadline: float
    ) -> list[UiaNode] | None:
        """None unless the roles are control types, and so can be searched for."""
        kinds = {kind: role for kind, (_, role) in roles.UIA.items() if role in (wanted or ())}
        if frozenset(kinds.values()) != wanted:
            return None
        tests = [(c.UIA_IsPasswordPropertyId, True), *((c.UIA_ControlTypePropertyId, kind) for kind in kinds)]
        root = self.window(hwnd)
        inside = {
            handles.class_name(child) for child in handles.descendants(hwnd) if api.IsWindowVisible(child)
        }
        # Chromium describes a page only a moment after it is first asked.
        if PAGE_WINDOW in inside and not poll(
            lambda: root.search(_DOCUMENTS), deadline - time.monotonic(), 0.01
        ):
            raise NotAnswering("The browser has not described its page yet.")
        if any(name.startswith(_CHROMIUM) for name in inside):
            return list(_around_pages(root, tests, deadline))
        return root.search(*tests)

    def nodes(self, array: Any, hwnd: int) -> list[UiaNode]:
        """With nothing in it, the array is a null pointer."""
        return [UiaNode(self, array.GetElement(index), hwnd) for index in range(array.Length if array else 0)]

    def _path(self, element: Any, hwnd: int) -> list[Node]:
        try:
            return UiaNode(self, element, hwnd).ancestry() if element else []
        except StaleRef:
            swallowed()
            return []

    def _request(self, scope: int) -> Any:
        """Its filter is the control view unless it is told otherwise."""
        request = self.client.CreateCacheRequest()
        request.TreeScope = scope
        for identifier in CACHED:
            request.AddProperty(identifier)
        return request


def _around_pages(root: UiaNode, tests: Sequence[tuple[int, object]], deadline: float) -> Iterator[UiaNode]:
    """One search stops at an embedded browser. So this gives all that is outside pages, and searches each."""
    pending = [root]
    while pending:
        if time.monotonic() > deadline:
            raise NotAnswering(tree_rules.OUT_OF_TIME)
        yield (node := pending.pop())
        if node.is_document:
            yield from node.search(*tests)
        else:
            pending += [child for child in node.children() if isinstance(child, UiaNode)]


def automation() -> Automation | None:
    """None where the system has no UI Automation."""
    with _loading:
        return _load()


@cache
def _load() -> Automation | None:
    try:
        interfaces = com.library("UIAutomationCore.dll")
        client = comtypes.client.CreateObject(interfaces.CUIAutomation8, interface=interfaces.IUIAutomation2)
        return Automation(client, interfaces)
    except (OSError, AttributeError, ImportError, com.COMError):
        swallowed()
        return None
