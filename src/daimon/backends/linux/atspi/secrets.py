"""Where the password fields are."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from functools import partial

from daimon.backends.linux.atspi.addresses import address_of
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.lineage import clip_for, lineage_of, path_to, shows
from daimon.backends.linux.atspi.node_info import NodeInfo, WindowContext, role_name
from daimon.backends.linux.atspi.protocol import NAME, ROLE
from daimon.backends.linux.atspi.roles import ROLES
from daimon.backends.linux.atspi.search import Search
from daimon.model.elements import Element, Role, Wanted
from daimon.model.geometry import Rect

SOUGHT_ROLES = frozenset({Role.TAB, Role.DOCUMENT})
"""What can be wanted without reading the whole tree."""
_PASSWORD = "password_text"
_TITLED = frozenset(native for native, role in ROLES.items() if role in SOUGHT_ROLES)
ENTRIES = frozenset({_PASSWORD, *_TITLED, "text", "entry"})


async def secret_boxes(context: WindowContext, wanted: Wanted | None, events_since: float) -> list[Rect]:
    """Of the password fields, and of the tabs and documents that are wanted."""
    titled = _TITLED | context.app.toolkit.titled_roles
    if (roles := await context.app.toolkit.entries(context, events_since)) is not None:
        looks = (
            _if_showing(context, node, role) for node, role in roles.items() if role not in _TITLED or wanted
        )
        found = [info for info in await asyncio.gather(*looks) if info]
    else:
        sought = frozenset({_PASSWORD, *(titled if wanted else ())})
        sift = partial(_suspects, wanted) if wanted else None
        search = Search(context.placement, sought, into_long_lists=False, sift=sift)
        found = await search.under(context.root, context.window.bounds)
    secret = [info for info in found if info.role not in titled]
    if wanted:
        showing = [info for info in found if info.role in titled]
        lineages = await asyncio.gather(*(lineage_of(context, [info]) for info in showing))
        secret += [info for info, (element,) in zip(showing, lineages, strict=True) if wanted(element)]
    return [box for info in secret if info.box and (box := info.box.overlap(context.window.bounds))]


async def _suspects(wanted: Wanted, nodes: list[Node]) -> list[Node]:
    """Without the tabs and documents that their own name and address clear."""

    async def is_suspect(node: Node, native: str, name: str | None) -> bool:
        if native not in _TITLED or not name:
            return True
        address = await address_of(node) if native == "document_web" else ""
        return wanted(Element(node, ROLES[native], native, name, address=address))

    answers = zip(nodes, await ask_each(nodes, ROLE, NAME), strict=True)
    return [node for node, (role, name) in answers if await is_suspect(node, role_name(role), name)]


async def _if_showing(context: WindowContext, node: Node, role: str) -> NodeInfo | None:
    if role not in (_PASSWORD, *_TITLED) and not await context.app.toolkit.is_masked(node):
        return None
    path = await path_to(context, node)
    if not path or not path[-1].box or not await shows(context, path):
        return None
    return replace(path[-1], box=path[-1].box.overlap(clip_for(context, path)))
