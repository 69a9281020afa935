"""LibreOffice, whose own widgets lie among those of GTK 3."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from daimon.backends.linux.atspi import sheets
from daimon.backends.linux.atspi.actions import perform
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.focus import in_menu_window, in_popup, into_list
from daimon.backends.linux.atspi.frames import Frame
from daimon.backends.linux.atspi.lineage import ancestry, path_to
from daimon.backends.linux.atspi.menus import menu_bar
from daimon.backends.linux.atspi.node_info import (
    EVERYWHERE,
    NodeInfo,
    Placement,
    WindowContext,
    read_info,
    role_name,
)
from daimon.backends.linux.atspi.protocol import (
    ATTRIBUTES,
    CHILDREN,
    EMBEDDED,
    EXTENTS,
    NUMBER,
    PARENT,
    ROLE,
    SCREEN,
    Is,
    get,
    method,
)
from daimon.backends.linux.atspi.roles import LISTS
from daimon.backends.linux.atspi.scrolling import request_scroll
from daimon.backends.linux.atspi.search import Search
from daimon.backends.linux.atspi.text import CARET
from daimon.backends.linux.atspi.toolkits import libreoffice_drop_downs, libreoffice_writer
from daimon.backends.linux.atspi.toolkits.default import FOCUS_EVENT, MENU_EVENTS, Toolkit
from daimon.model.elements import Element, Role, Walk
from daimon.model.geometry import Alignment, Point


class LibreOffice(Toolkit):
    events = (*MENU_EVENTS, "member='ActiveDescendantChanged'", FOCUS_EVENT)
    names_other_frame = True
    search_obstacles = LISTS | {"menu_bar"}
    """It has thousands of menu items."""
    searches_short_lists = False
    cells_named_by_address = True
    utf16_offsets = True
    selection_spans_fields = True
    press_needs_direct_connection = True

    async def inset(self, frame: Frame) -> Point:
        """Its own widgets leave out the height of the GTK menu bar above them.

        That is how far its own root is from the GTK panel that it fills.
        """
        app = frame.info.node.app
        pair = app.recall(("inset", frame.info.node))
        level = [(frame.info.node, child) for child in frame.children]
        for _ in range(3):
            if pair:
                break
            roles = [role_name(role) for (role,) in await ask_each([node for _, node in level], ROLE)]
            pair = next(
                (found for found, role in zip(level, roles, strict=True) if role == "root_pane"), None
            )
            panels = [node for (_, node), role in zip(level, roles, strict=True) if role == "panel"]
            level = [(panel, child) for panel in panels for child in await panel.follow_all(CHILDREN)]
        if pair:
            (host,), (root,) = await ask_each(pair, EXTENTS[SCREEN])
            app.remember(("inset", frame.info.node), pair if host and root else None)
            if host and root:
                return Point(host[0] - root[0], host[1] - root[1])
        return Point(0, 0)

    def is_sheet(self, info: NodeInfo) -> bool:
        return info.role == "table" and info.has(Is.MANAGES_DESCENDANTS) and info.has(Is.EDITABLE)

    async def body(
        self, draft: Draft, placement: Placement, alive: Callable[[], None], whole: bool
    ) -> list[Element]:
        if draft.info.role not in ("document_text", "table"):
            return []
        return await libreoffice_writer.body(draft, placement, alive, whole)

    async def used_size(self, sheet: NodeInfo) -> tuple[int, int] | None:
        """A scroll bar runs a screen past the last cell that is used or shown, and leaves out frozen ones."""
        document = await sheet.node.follow(PARENT)
        bars = await _scroll_bars(document) if document else {}
        corners = await sheets.corners(sheet, Placement(), sheet.box) if sheet.box else None
        if len(bars) < 2 or not corners:
            return None
        size = []
        for down, ends in (
            (True, [cell.row for cell in corners]),
            (False, [cell.column for cell in corners]),
        ):
            now, most = await bars[down].ask(NUMBER, get("Value.MaximumValue"))
            size.append(int((most or 0) + max(min(ends) - (now or 0), 0)) - (max(ends) - min(ends)) + 1)
        return size[0], size[1]

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        if (
            not draft.name
            and parent
            and parent.role == "filler"
            and draft.info.role in ("toggle_button", "text")
        ):
            await libreoffice_drop_downs.describe_part(draft, parent)
        elif (
            draft.info.role == "panel"
            and draft.name.startswith("Presentation")
            and draft.info.has(Is.EDITABLE)
        ):
            draft.description = draft.name.removeprefix("Presentation").strip()  # Title, Subtitle

    def merge(self, draft: Draft, children: list[Element]) -> None:
        libreoffice_drop_downs.name_after(draft, children)

    async def before_children(self, draft: Draft, walk: Walk) -> None:
        if walk.prose and draft.info.role == "document_presentation":
            attributes = await draft.info.node.get(ATTRIBUTES) or {}
            draft.number, draft.total = (
                int(attributes.get(key, 0)) for key in ("page-number", "total-pages")
            )
        elif walk.prose and draft.info.role == "panel":
            draft.name = ""  # a shape is named after its kind

    async def selected_words(self, document: NodeInfo) -> str | None:
        return await libreoffice_writer.selection(document.node) if document.role == "document_text" else None

    def take_prose(self, draft: Draft, words: str) -> None:
        if draft.role is Role.CELL:
            draft.value = words.replace(EMBEDDED, "").strip()
        else:
            super().take_prose(draft, words)

    async def focus_despite_states(self, context: WindowContext, wayland: bool) -> list[NodeInfo]:
        """It leaves the focused state where it was while a menu is open."""
        app = context.app
        menu, bar, _ = await asyncio.gather(
            in_menu_window(context, wayland), menu_bar(context), app.catch_up()
        )
        if menu:
            return menu
        if bar and await bar.node.get(get("Selection.NSelectedChildren")):
            return await in_popup(context, bar)
        # Several of its nodes may claim the focus at once, so the last to announce it counts.
        announced = app.last_focused
        path = await path_to(context, announced) if announced and context.window.active else []
        if len(path) > 1 and path[-2].is_sheet:
            path.pop()
        # The pane around everything announces it too, after what really has it.
        if path and path[-1].has(Is.FOCUSED) and path[-1].role != "root_pane":
            return await _inward(context, path)
        if app.last_focused is announced:
            app.last_focused = None
        return []

    def trusts_focus(self, node: Node) -> bool:
        return False

    async def focus_among(self, context: WindowContext, focused: list[NodeInfo]) -> list[NodeInfo]:
        """The formula bar keeps the focused state after the sheet has taken the keys back."""
        focused = sorted(focused, key=lambda info: (info.is_sheet, info.role != "root_pane"))
        path = await path_to(context, focused[-1].node) if focused else []
        if path:  # what was announced during the search is surer than this
            context.app.last_focused = context.app.last_focused or path[-1].node
        return await _inward(context, path)

    async def scroll_to(self, info: NodeInfo, align: Alignment) -> bool:
        return await request_scroll(info.node, align)

    async def path_below(self, context: WindowContext, top: NodeInfo, point: Point) -> list[NodeInfo] | None:
        if not top.is_sheet:
            return None
        cell = await top.node.follow(context.placement.hit_test(point, inset=True))
        return await read_info([cell] if cell else [], context.placement)

    async def show_page(self, document: NodeInfo, number: int) -> bool:
        """Impress shows the slide that is selected in its list of slides."""
        for holder in reversed((await ancestry(document.node))[-4:-1]):
            for top in await read_info([holder], Placement()):
                for slides in await Search(Placement(), frozenset({"document_frame"})).under(top, EVERYWHERE):
                    await perform(slides.node, method("Selection.ClearSelection"))
                    return await perform(slides.node, method("Selection.SelectChild", "i", number - 1))
        return False

    async def scroll_text(self, document: NodeInfo, position: int | None) -> tuple[int, int] | None:
        bar = (await _scroll_bars(document.node)).get(True)
        return await libreoffice_writer.scroll(bar, position) if bar else None

    def takes_text(self, info: NodeInfo, words: str) -> bool:
        """In Writer, a line break makes a new node."""
        return "\n" not in words


async def _inward(context: WindowContext, path: list[NodeInfo]) -> list[NodeInfo]:
    """Writer does not announce the focus in a table's new row, and a search stays out of tables."""
    role = path[-1].role if path else "panel"
    is_stale = role == "paragraph" and await path[-1].node.get(CARET) == -1
    if context.window.active and (is_stale or role in ("panel", "document_text")):
        top = context.root if is_stale or not path else path[-2:][0]
        for document in await Search(Placement(), frozenset({"document_text"})).under(top, EVERYWHERE):
            if paragraph := await libreoffice_writer.focused(document.node):
                return await path_to(context, paragraph) or path
    return await into_list(context, path)


async def _scroll_bars(document: Node) -> dict[bool, Node]:
    """The vertical one is under True."""
    pane = await document.follow(PARENT)
    parts = await read_info(await pane.follow_all(CHILDREN) if pane else [], Placement())
    return {
        bar.has(Is.VERTICAL): bar.node for bar in parts if bar.role == "scroll_bar" and bar.has(Is.SHOWING)
    }
