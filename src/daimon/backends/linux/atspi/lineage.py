"""A node with its ancestors."""

from __future__ import annotations

import asyncio
import time

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.children import clip_inside
from daimon.backends.linux.atspi.describe import Draft, describe, name_root
from daimon.backends.linux.atspi.node_info import EVERYWHERE, NodeInfo, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import PARENT, ROOT_PATH
from daimon.backends.linux.atspi.roles import COMMANDS
from daimon.backends.linux.atspi.sheets import Cell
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


async def path_to(context: WindowContext, node: Node) -> list[NodeInfo]:
    """Empty if the node is gone."""
    path = await read_info(await ancestry(node), context.placement)
    if not path or path[-1].node != node:
        return []
    if not context.popup and path[0].role in ("frame", "dialog", "alert", "file_chooser"):
        same = path[0].node == context.root.node or context.app.toolkit.names_other_frame
        path[0] = context.root if same else path[0]
    return path


def clip_for(context: WindowContext, path: list[NodeInfo]) -> Rect:
    """Where the last of the path can show."""
    clip = context.window.bounds
    for info in path[:-1]:
        if context.popup and info.node == context.root.node:
            clip = context.window.bounds
        elif info.role in ("menu", "popup_menu", "combo_box", "window"):
            clip = EVERYWHERE
        else:
            clip = clip_inside(info, clip)
    return clip


async def shows(context: WindowContext, path: list[NodeInfo]) -> bool:
    for index, info in enumerate(path[:-1]):
        if info.is_page and not await info.toolkit.is_drawn(path[index + 1], context.placement):
            return False
    return path[-1].shows_in(clip_for(context, path))


async def lineage_of(context: WindowContext, path: list[NodeInfo]) -> Lineage:
    parents = [None, *path[:-1]]
    drafts = await asyncio.gather(*map(describe, path, parents, [TEXT_CHARS] * len(path)))
    last = drafts[-1]
    if last.info.node != context.root.node and not await shows(context, path):
        last.states |= State.OFFSCREEN
    elif last.bounds and last.info.node != context.root.node:
        last.bounds = last.bounds.overlap(clip_for(context, path))
    context.app.toolkit.unplace(context, drafts)
    if drafts[0].info.node == context.root.node:
        name_root(context, drafts[0])
    for draft, parent in zip(drafts, parents, strict=True):
        if parent and parent.is_sheet and (cell := Cell.named(parent.node, draft.name)):
            draft.handle, draft.name = cell, cell.name
        elif draft.role in context.app.toolkit.valued_by_content or (
            draft.role in _NAMELESS and not draft.name and not draft.whole and draft.child_count != 0
        ):
            await _fill_from_content(context, draft, parent)
    return tuple(draft.element() for draft in drafts)


async def _fill_from_content(context: WindowContext, draft: Draft, parent: NodeInfo | None) -> None:
    if tree := await Walker(context, Walk(1, 40)).tree(draft.info, parent, EVERYWHERE, time.monotonic() + 1):
        draft.role, draft.name, draft.value = tree.root.role, tree.root.name, tree.root.value
