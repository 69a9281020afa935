"""A node with its ancestors."""

from __future__ import annotations

import asyncio
import time

from daimon.backends.linux.atspi.application import Node, Toolkit, ask_each
from daimon.backends.linux.atspi.children import clip_inside, is_drawn, is_sheet
from daimon.backends.linux.atspi.describe import COMMANDS, Draft, describe, name_root
from daimon.backends.linux.atspi.popups import is_popover
from daimon.backends.linux.atspi.protocol import PARENT, ROOT_PATH
from daimon.backends.linux.atspi.sheets import Cell
from daimon.backends.linux.atspi.view import EVERYWHERE, Seen, View, glance
from daimon.backends.linux.atspi.walk import Walker
from daimon.model.elements import Lineage, Role, State, Walk
from daimon.model.geometry import Rect

TEXT_CHARS = 200
_DEEPEST = 200
_NAMELESS = COMMANDS | {Role.TAB, Role.LISTITEM, Role.TREEITEM, Role.CELL}


async def ancestry(node: Node) -> list[Node]:
    """Outermost first, ending with the node."""
    app = node.app
    # Asking each of last time's ancestors at once saves a round trip for each.
    expected: list[Node] = app.recall(("ancestry", node)) or [node]
    parents = {
        child: child.app.node(parent)
        for child, (parent,) in zip(expected, await ask_each(expected, PARENT), strict=True)
    }
    line = [node]
    while len(line) < _DEEPEST:
        parent = parents[line[-1]] if line[-1] in parents else await line[-1].follow(PARENT)
        if parent is None or parent.path == ROOT_PATH or parent in line:
            break
        line.append(parent)
    line.reverse()
    app.remember(("ancestry", node), line)
    return line


async def path_to(view: View, node: Node) -> list[Seen]:
    """Empty if the node is gone."""
    path = await glance(await ancestry(node), view.placement)
    if not path or path[-1].node != node:
        return []
    if not view.popup and path[0].role in ("frame", "dialog", "alert", "file_chooser"):
        # LibreOffice's own widgets name another frame than the one that holds them.
        same = path[0].node == view.root.node or view.app.toolkit is Toolkit.OFFICE
        path[0] = view.root if same else path[0]
    return path


def clip_for(view: View, path: list[Seen]) -> Rect:
    """Where the last of the path can show."""
    clip = view.window.bounds
    for seen in path[:-1]:
        if view.popup and seen.node == view.root.node:
            clip = view.window.bounds
        elif seen.role in ("menu", "popup_menu", "combo_box", "window"):
            clip = EVERYWHERE
        else:
            clip = clip_inside(seen, clip)
    return clip


async def shows(view: View, path: list[Seen]) -> bool:
    for index, seen in enumerate(path[:-1]):
        if seen.is_page and not await is_drawn(path[index + 1], view.placement):
            return False
    return path[-1].shows_in(clip_for(view, path))


async def lineage_of(view: View, path: list[Seen]) -> Lineage:
    parents = [None, *path[:-1]]
    drafts = await asyncio.gather(*map(describe, path, parents, [TEXT_CHARS] * len(path)))
    last = drafts[-1]
    if last.seen.node != view.root.node and not await shows(view, path):
        last.states |= State.OFFSCREEN
    elif last.bounds and last.seen.node != view.root.node:
        last.bounds = last.bounds.overlap(clip_for(view, path))
    _unplace(view, drafts)
    if drafts[0].seen.node == view.root.node:
        name_root(view, drafts[0])
    for draft, parent in zip(drafts, parents, strict=True):
        gtk4_choice = draft.role is Role.COMBOBOX and view.app.toolkit is Toolkit.GTK4
        if parent and is_sheet(parent) and (cell := Cell.named(parent.node, draft.name)):
            draft.handle, draft.name = cell, cell.name
        elif gtk4_choice or (
            draft.role in _NAMELESS and not draft.name and not draft.whole and draft.child_count != 0
        ):
            await _fill_from_content(view, draft, parent)
    return tuple(draft.element() for draft in drafts)


def _unplace(view: View, drafts: list[Draft]) -> None:
    """Drops positions that count from the corner of another window."""
    if view.app.toolkit is not Toolkit.GTK4:
        return
    inside = False
    for draft in drafts:
        inside = inside or is_popover(draft.seen, draft.native_name)
        if inside != view.popup:
            draft.bounds, draft.states = None, draft.states & ~State.OFFSCREEN


async def _fill_from_content(view: View, draft: Draft, parent: Seen | None) -> None:
    if tree := await Walker(view, Walk(1, 40)).tree(draft.seen, parent, EVERYWHERE, time.monotonic() + 1):
        draft.role, draft.name, draft.value = tree.root.role, tree.root.name, tree.root.value
