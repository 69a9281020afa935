"""Gecko: Firefox and Thunderbird."""

from __future__ import annotations

import asyncio
import time

from daimon.backends.linux import processes
from daimon.backends.linux.atspi import areas, text
from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, read_info
from daimon.backends.linux.atspi.popups import Popup
from daimon.backends.linux.atspi.protocol import ATTRIBUTES, CHILDREN, EMBEDDED, Is, matches
from daimon.backends.linux.atspi.toolkits.browser import Browser
from daimon.model.elements import Role, State, Walk
from daimon.model.geometry import Point

_DEEPEST = 100
_LONGEST_PROSE = 2000
_POLL_SECONDS = 0.005
_LONG_TASK_SECONDS = 0.05
_NAMED_HOLDERS = (Role.DOCUMENT, Role.DIALOG, Role.FORM, Role.NOTIFICATION, Role.TOOLBAR)
"""Their names are not their text, though they may have some."""


class Gecko(Browser):
    tells_selected_child = False
    """It may crash when a list that a page has built is asked."""
    titled_roles = frozenset({"list_box"})
    """It suggests pages in a list, where Chromium has a document."""
    search_marks = Browser.search_marks | {"urlbar-input", "urlbar-results"}
    popups_look_like_windows = True
    scriptable_text = ("paragraph", "static")
    """Chromium makes a group of a scripted run of text; here it stays a run."""
    named_parts = ("section", "static")

    def role_of(self, info: NodeInfo, parent: NodeInfo | None) -> Role:
        role = super().role_of(info, parent)
        if role is Role.GROUP and info.role == "panel" and parent and parent.role == "internal_frame":
            return Role.DIALOG  # as from a page's confirm()
        return role

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        """A file input's label runs on into the words of its button: "Paper Browse… No file selected."."""
        await super().amend(draft, parent)
        if draft.role is Role.BUTTON and "… " in draft.name:
            button, _, file = (await text.raw(draft.info.node, 0, len(draft.name))).partition("…")
            if label := draft.name.rpartition(f" {button}… ")[0]:
                draft.name = f"{label}: {file}"

    def take_prose(self, draft: Draft, words: str) -> None:
        """A run of plain text has no node: it is only in its parent's text."""
        super().take_prose(draft, words)
        if EMBEDDED in words:
            draft.runs = tuple(words.split(EMBEDDED)) if words.strip(EMBEDDED) else ()
        elif State.INLINE in draft.states and words:
            draft.name, draft.role = words, Role.TEXT
        # The label that a page gave a run of text is kept as its description.
        if draft.info.role in self.named_parts and draft.native_name != draft.name:
            draft.description = draft.description or draft.native_name

    async def before_children(self, draft: Draft, walk: Walk) -> None:
        await super().before_children(draft, walk)
        if draft.role in _NAMED_HOLDERS or (walk.prose and draft.role is Role.HEADER):
            words = await text.raw(draft.info.node, 0, walk.value_chars)
            draft.runs = tuple(words.split(EMBEDDED)) if words.replace(EMBEDDED, "").strip() else ()

    async def is_computing(self, page: Node) -> bool:
        """It answers from a copy of the tree. Which of its processes holds the page, it does not say."""
        if (pids := page.app.recall(("processes", page))) is None:
            page.app.remember(("processes", page), pids := _page_processes(page.app.pid))
        tasks = {pid: task for pid in pids if (task := processes.current_task(pid))}
        end = time.monotonic() + _LONG_TASK_SECONDS
        while tasks and time.monotonic() < end:
            await asyncio.sleep(_POLL_SECONDS)
            tasks = {pid: task for pid, task in tasks.items() if processes.current_task(pid) == task}
        return bool(tasks)

    async def panels(self, top: NodeInfo, placement: Placement) -> list[Popup]:
        """Such as the list of tabs. Each is drawn in a window that doesn't say what it is."""
        if top.box is None:
            return []
        # The page's own panel is a sibling of theirs, and as wide as the window.
        widest = top.box.width * 0.9
        children = await read_info(await top.node.follow_all(CHILDREN), placement)
        showing = (info for info in children if info.role in ("panel", "alert") and info.has(Is.SHOWING))
        return [Popup(info, info.box) for info in showing if info.box and info.box.width < widest]

    def takes_choice(self, info: NodeInfo) -> bool:
        """A drop-down would do nothing."""
        return info.role != "combo_box"

    async def path_below(self, context: WindowContext, top: NodeInfo, point: Point) -> list[NodeInfo] | None:
        """It begins to keep the positions in its pages only once one has been asked for."""
        if top.role == "internal_frame" and not context.app.recall("placed"):
            pages = await top.node.follow_all(CHILDREN)
            while any(_is_unplaced_page(info) for info in await read_info(pages, context.placement)):
                await asyncio.sleep(_POLL_SECONDS)
            context.app.remember("placed", True)
        return await super().path_below(context, top, point)

    async def lets_clicks_through(self, info: NodeInfo) -> bool:
        attributes = await info.node.get(ATTRIBUTES) if info.role == "status_bar" else None
        return str((attributes or {}).get("id")).startswith("statuspanel")

    async def node_at(self, document: Node, placement: Placement, point: Point) -> Node | None:
        """Each node answers with a child of its own."""
        hit_test = placement.in_page().hit_test(point)
        hit = await document.follow(hit_test)
        for _ in range(_DEEPEST):
            deeper = await hit.follow(hit_test) if hit else None
            if deeper in (None, hit):
                break
            hit = deeper
        return hit and (await _among_words(hit, placement, point) or hit)


async def _among_words(holder: Node, placement: Placement, point: Point) -> Node | None:
    """A run of text that wraps may be hit anywhere in its box, even over a link on one of its lines."""
    words = await text.raw(holder, 0, _LONGEST_PROSE)
    if EMBEDDED not in words or not words.replace(EMBEDDED, "").strip():
        return None
    links = await read_info(await holder.follow_all(matches(frozenset({"link"}), Is.SHOWING)), placement)
    for link in links:
        if link.box and link.box.contains(point) and await areas.is_on_text(link, placement, point):
            return link.node
    return None


def _page_processes(pid: int) -> list[int]:
    """Spare ones and extensions have other names. So do all, where sites are not isolated."""
    names = processes.descendants(pid)
    return [each for each, name in names.items() if name.startswith(("Isolated Web", "file:"))] or [*names]


def _is_unplaced_page(info: NodeInfo) -> bool:
    return info.role == "document_web" and info.has(Is.SHOWING) and info.box is None
