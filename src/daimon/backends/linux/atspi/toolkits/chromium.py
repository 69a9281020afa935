"""Chromium, and Electron."""

from __future__ import annotations

import asyncio

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.focus import in_menu_window
from daimon.backends.linux.atspi.frames import Frame
from daimon.backends.linux.atspi.lineage import ancestry, path_to
from daimon.backends.linux.atspi.node_info import NodeInfo, WindowContext
from daimon.backends.linux.atspi.protocol import EMBEDDED, EXTENTS, Is, matches
from daimon.backends.linux.atspi.toolkits.browser import Browser
from daimon.backends.linux.atspi.toolkits.default import FOCUS_EVENT
from daimon.model.elements import Element, Role
from daimon.model.geometry import Point, Rect

_RENDERER_SECONDS = 0.03


class Chromium(Browser):
    events = (FOCUS_EVENT,)
    fields_are_leaves = True
    search_marks = Browser.search_marks | {"OmniboxViewViews"}
    nested_text = True

    def round_scale(self, ratio: float) -> float:
        return round(ratio * 20) / 20

    def is_popup(self, frame: Frame) -> bool:
        return super().is_popup(frame) or frame.may_be_popup

    def is_prose(self, native: str, role: Role) -> bool:
        """Elsewhere, the words are in the names of its children."""
        return native == "paragraph"

    def take_prose(self, draft: Draft, words: str) -> None:
        """Each run of text is also a child."""
        draft.whole = EMBEDDED not in words
        draft.name = words if draft.whole else draft.name

    def merge(self, draft: Draft, children: list[Element]) -> None:
        if draft.role is Role.TEXT:
            draft.role, draft.name = Role.GROUP, ""

    async def focus_despite_states(self, context: WindowContext, wayland: bool) -> list[NodeInfo]:
        """It leaves the focused state where it was while a menu is open."""
        return await in_menu_window(context, wayland)

    def trusts_focus(self, node: Node) -> bool:
        """A page's control keeps its state when the address bar takes the keys."""
        return node.app.last_focused == node

    async def focus_among(self, context: WindowContext, focused: list[NodeInfo]) -> list[NodeInfo] | None:
        """The address bar or the find bar, which claims the focus only when it has the keys."""
        for info in focused if len(focused) > 1 else ():
            path = await path_to(context, info.node) if info.role == "entry" else []
            if path and all(above.role != "document_web" for above in path):
                return path
        return None

    async def node_at(self, context: WindowContext, document: Node, point: Point) -> Node | None:
        """It answers with a guess by boxes, and has the truth only once its renderer has replied."""
        await super().node_at(context, document, point)
        showing = await document.follow_all(matches(states=Is.SHOWING))
        boxes = await ask_each(showing, EXTENTS[context.placement.origin])
        under = {
            node
            for node, (extents,) in zip(showing, boxes, strict=True)
            if extents and Rect(*context.placement.to_global(extents)).contains(point)
        }
        hit = await super().node_at(context, document, point)
        if not hit or not under <= set(await ancestry(hit)):
            for _ in range(3):
                await asyncio.sleep(_RENDERER_SECONDS)
                hit = await super().node_at(context, document, point)
        return hit
