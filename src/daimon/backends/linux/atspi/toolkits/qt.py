"""Qt 5 and 6. Qt 5 miscounts positions from the window's corner, so they are asked from the screen's."""

from __future__ import annotations

import asyncio
import html
import re
import time
from dataclasses import dataclass

from daimon.backends.linux.atspi.application import Application, Node, ask_each
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.focus import in_popup
from daimon.backends.linux.atspi.lineage import path_to
from daimon.backends.linux.atspi.node_info import (
    EVERYWHERE,
    NodeInfo,
    Placement,
    WindowContext,
    read_info,
    role_name,
)
from daimon.backends.linux.atspi.protocol import PARENT, ROLE, Is
from daimon.backends.linux.atspi.search import Search
from daimon.backends.linux.atspi.secrets import ENTRIES
from daimon.backends.linux.atspi.toolkits.default import LAYOUT_EVENTS, Toolkit
from daimon.model.elements import Role, State
from daimon.model.geometry import Rect

_TAG = re.compile(r"<[^<>]*>")


@dataclass(frozen=True, slots=True)
class _Survey:
    layout: int
    entries: asyncio.Task[list[Node]]


class Qt(Toolkit):
    events = (*LAYOUT_EVENTS, "member='StateChanged',arg0='focused'")
    direct_connection = False
    counts_shadow = False
    centres_overhang = False
    menus_are_items = False
    hidden_has_no_size = True
    searchable = False
    utf16_offsets = True
    wraps_scroll_bars = True

    def round_scale(self, ratio: float) -> float:
        return round(ratio * 20) / 20

    async def entries(self, context: WindowContext, events_since: float) -> dict[Node, str]:
        """It can only be walked, so the walk is kept until an event says that something appeared."""
        app, key = context.app, ("entries", context.root.node)
        await app.catch_up()
        survey: _Survey | None = app.recall(key)
        if survey is None or survey.layout != app.layout:
            # It goes on if the snapshot can't wait, and serves the next one.
            survey = _Survey(app.layout, asyncio.create_task(_showing_entries(context)))
            # Qt takes a moment to learn that its events are wanted.
            app.remember(key, survey if time.monotonic() > events_since + 0.5 else None)
        nodes = await asyncio.shield(survey.entries)
        # No event tells that an entry has become masked.
        roles = await ask_each(nodes, ROLE)
        return {node: role_name(role) for node, (role,) in zip(nodes, roles, strict=True)}

    def role_of(self, info: NodeInfo, parent: NodeInfo | None) -> Role:
        return Role.GROUP if parent and info.role == "frame" else super().role_of(info, parent)

    def is_prose(self, native: str, role: Role) -> bool:
        return native in ("paragraph", "section")

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        if draft.description.startswith("<"):  # a tooltip in rich text
            draft.description = " ".join(html.unescape(_TAG.sub(" ", draft.description)).split())
        if draft.role is Role.MENUITEM and draft.child_count:
            draft.states |= State.SUBMENU
        # It marks the current tab or row as focused wherever the keyboard is.
        current_only = draft.info.role in ("page_tab", "table_cell", "list_item", "tree_item")
        if current_only and parent and not parent.has(Is.FOCUSED):
            draft.states &= ~State.FOCUSED

    async def focus_despite_states(self, context: WindowContext, wayland: bool) -> list[NodeInfo]:
        """It leaves the focused state where it was while a menu is open."""
        # It offers each key to the registry before it acts on it, and answers pings meanwhile.
        await context.app.await_registry()
        menus = await self.announced_menus(context.app, context.placement)
        return await in_popup(context, menus[-1]) if menus else []

    def true_claims(self, focused: list[NodeInfo]) -> list[NodeInfo]:
        """The current tab claims the focus too, and so does the viewport inside an editor."""
        focused = [info for info in focused if info.role != "page_tab"]
        return [info for info in focused if info.role != "filler"] or focused

    async def focus_among(self, context: WindowContext, focused: list[NodeInfo]) -> list[NodeInfo] | None:
        """A cell's editor is nobody's child, and is known only by the event that announced it."""
        if focused:
            return None
        await context.app.catch_up()
        path = await path_to(context, node) if (node := context.app.last_focused) else []
        return path if path and path[0].node == context.root.node and path[-1].has(Is.FOCUSED) else None

    async def announced_menus(self, app: Application, placement: Placement) -> list[NodeInfo]:
        """Its context menus can be found only by the events that announced them."""
        await app.catch_up()
        announced = list(dict.fromkeys(app.shown))
        showing = [
            info for info in await read_info(announced, placement) if info.box and info.has(Is.SHOWING)
        ]
        menus = [info for info in showing if info.role == "popup_menu" or await _is_drop_down(info)]
        still = [node for node in app.shown if node not in announced or any(m.node == node for m in menus)]
        app.shown.clear()
        app.shown.extend(still)
        return menus

    async def requested_popups(self, context: WindowContext, screen: Rect) -> tuple[list[Rect], bool]:
        asked = [menu.box for menu in await self.announced_menus(context.app, context.placement) if menu.box]
        # The compositor may have moved one that would not fit.
        return asked, any(screen.overlap(box) != box for box in asked)

    def press_action(self, names: list[str]) -> int | None:
        """Its toggle changes the look of a button without running the command."""
        return super().press_action(["not a press" if name == "Toggle" else name for name in names])

    def takes_text(self, info: NodeInfo, words: str) -> bool:
        """It would replace a line's text without telling the program that it was edited."""
        return info.has(Is.MULTI_LINE)

    def sets_text(self, info: NodeInfo, words: str) -> bool:
        """A program is still told that the text has changed."""
        return True

    def inserted_length(self, words: str) -> int:
        return len(words.encode("utf-16-le")) // 2

    def takes_choice(self, info: NodeInfo) -> bool:
        """It would highlight the option without choosing it."""
        return False


async def _showing_entries(context: WindowContext) -> list[Node]:
    search = Search(Placement(context.placement.origin), ENTRIES, Is.SHOWING, into_long_lists=False)
    return [info.node for info in await search.under(context.root, EVERYWHERE)]


async def _is_drop_down(info: NodeInfo) -> bool:
    parent = await info.node.follow(PARENT) if info.role == "list" else None
    return parent is not None and role_name(await parent.get(ROLE)) == "combo_box"
