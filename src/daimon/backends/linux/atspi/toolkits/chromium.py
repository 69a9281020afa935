"""Chromium, and Electron."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.focus import in_menu_window
from daimon.backends.linux.atspi.frames import Frame
from daimon.backends.linux.atspi.lineage import path_to
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, role_name
from daimon.backends.linux.atspi.protocol import (
    ATTRIBUTES,
    CHILD_COUNT,
    CHILDREN,
    DESCRIPTION,
    EMBEDDED,
    EXTENTS,
    NAME,
    PARENT,
    ROLE,
    Is,
    matches,
)
from daimon.backends.linux.atspi.toolkits import chromium_hit_test
from daimon.backends.linux.atspi.toolkits.browser import NATIVE_CONTROLS, Browser
from daimon.model import timing
from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Point

_ROUNDING = 0.01
"""How far a ratio of sizes in whole units may be off."""
_WAKING_SECONDS = 0.9
"""Less than a call's patience, so that a slow page costs its tree and not the call."""
_MOST_KNOWN = 50_000

_FIRST_BUTTONS = 12
_LEAVES = NATIVE_CONTROLS | {"list_item"}
"""Their text may have no node of its own."""


class Chromium(Browser):
    fields_are_leaves = True
    search_marks = Browser.search_marks | {"OmniboxViewViews"}

    async def wake(self, root: Node) -> None:
        """Started with no flag, it has empty frames until somebody asks for what a screen reader would."""
        frames = await root.follow_all(CHILDREN)
        asleep = frames and not await frames[0].follow_all(CHILDREN)
        await root.get(ATTRIBUTES)
        deadline = time.monotonic() + _WAKING_SECONDS
        while asleep and time.monotonic() < deadline:
            pages = await root.follow_all(matches(frozenset({"document_web"}), Is.SHOWING, 1))
            if pages and await pages[0].get(CHILD_COUNT):
                return
            await asyncio.sleep(timing.QUIET / 2)

    def scale(self, across: float, down: float) -> float:
        """It takes any factor, such as 1.1 or 0.9. A frame that differs alike both ways is scaled."""
        if abs(across - down) < _ROUNDING * across and abs(across - 1) > 3 * _ROUNDING:
            return across
        return super().scale(across, down)

    def round_scale(self, ratio: float) -> float:
        return round(ratio * 20) / 20

    async def page_scale(self, frame: Frame, scale: float, wayland: bool) -> float | None:
        """A page counts in device pixels, which are points on X11. Elsewhere the view that it fills tells."""
        if not wayland:
            return 1
        for page in await frame.info.node.follow_all(matches(frozenset({"document_web"}), Is.SHOWING, 1)):
            view = await page.follow(PARENT)
            (inner,), (outer,) = await ask_each([page, view or page], EXTENTS[self.origin])
            if inner and outer and min(inner[2], outer[2]) > 0:
                ratio: float = outer[2] / inner[2]
                return scale if abs(ratio - 1) < _ROUNDING else scale * ratio
        return None

    async def in_pages(self, nodes: Sequence[Node]) -> set[Node]:
        app = nodes[0].app
        known: dict[Node, bool] = app.recall("in pages") or {}
        app.remember("in pages", known if len(known) < _MOST_KNOWN else None)
        await _learn_pages(nodes, known)
        return {node for node in nodes if known.get(node)}

    async def is_fetching(self, frame: Node) -> bool:
        """Only the tooltip of its reload button tells, which then offers to stop instead."""
        key = ("reload button", frame)
        if (known := frame.app.recall(key)) is None:
            buttons = await frame.follow_all(matches(frozenset({"push_button"}), limit=_FIRST_BUTTONS))
            kinds = [(found or {}).get("class") for (found,) in await ask_each(buttons, ATTRIBUTES)]
            known = [button for button, kind in zip(buttons, kinds, strict=True) if kind == "ReloadButton"]
        frame.app.remember(key, known)
        name, tooltip = await known[0].ask(NAME, DESCRIPTION) if known else (None, None)
        if not name or not tooltip:
            return False
        # In most languages the idle tooltip repeats the name. In the others, it is the one seen first.
        idle = frame.app.recall("idle tooltip")
        if idle is None or name.casefold() in tooltip.casefold():
            frame.app.remember("idle tooltip", idle := tooltip)
        return bool(tooltip != idle)

    async def hurry(self, page: Node) -> None:
        await chromium_hit_test.repeat(page)

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        """The options of a select that a script has enabled stay disabled in the tree, and none is chosen."""
        await super().amend(draft, parent)
        is_disabled = State.DISABLED in draft.states
        if (
            draft.info.role == "menu_item"
            and is_disabled
            and parent
            and await _has_stale_options(parent.node)
        ):
            draft.states &= ~State.DISABLED
            draft.states |= State.SELECTED if State.FOCUSED in draft.states else State.NONE

    async def take_attributes(self, draft: Draft, attributes: dict[str, str]) -> None:
        await super().take_attributes(draft, attributes)
        is_blank = attributes.get("tag") == "select" and not (draft.value or State.DISABLED in draft.states)
        if is_blank and await _has_stale_options(draft.info.node):
            draft.states |= State.UNTOLD

    def is_popup(self, frame: Frame) -> bool:
        return super().is_popup(frame) or frame.may_be_popup

    def is_prose(self, native: str, role: Role) -> bool:
        """Elsewhere, the words are in the names of its children."""
        return native == "paragraph"

    def is_stand_in(self, name: str) -> bool:
        return name.startswith("To get missing image descriptions")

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

    async def lets_clicks_through(self, info: NodeInfo) -> bool:
        views = await info.node.follow_all(CHILDREN) if info.role == "frame" else []
        return any(
            (found or {}).get("class") == "StatusView" for (found,) in await ask_each(views, ATTRIBUTES)
        )

    async def node_at(self, document: Node, placement: Placement, point: Point) -> Node | None:
        return await chromium_hit_test.node_at(document, placement, point, _LEAVES)


async def _has_stale_options(holder: Node) -> bool:
    items = frozenset({"menu_item"})
    answers = await holder.ask(matches(items, limit=1), matches(items, Is.ENABLED, 1))
    first, enabled = map(holder.app.nodes, answers)
    return bool(first and not enabled and (await first[0].get(ATTRIBUTES) or {}).get("tag") == "option")


async def _learn_pages(nodes: Sequence[Node], known: dict[Node, bool]) -> None:
    """Notes whether each lies in a document. A node never moves into one, or out of it."""
    parents: dict[Node, Node | None] = {}
    level = list({node for node in nodes if node not in known})
    while level:
        for node, (role, parent) in zip(level, await ask_each(level, ROLE, PARENT), strict=True):
            if role_name(role) in ("document_web", "application"):
                known[node] = role_name(role) == "document_web"
            else:
                parents[node] = node.app.node(parent)
        level = list({up for up in parents.values() if up and up not in known and up not in parents})
    while settled := {node: known[up] for node, up in parents.items() if node not in known and up in known}:
        known |= settled
