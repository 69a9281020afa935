"""The entries, tabs and pop-overs of a GTK 4 window.

GTK 4 has no search, and sends no event for a new widget, so every container is asked each time. What they
held last time tells whom to ask, which makes it one exchange rather than one for each level.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.node_info import role_name, state_bits
from daimon.backends.linux.atspi.protocol import CHILDREN, EXTENTS, NAME, ROLE, STATE, WINDOW, Call, Is

POPOVER = "popover"
_DORMANT, _LEAF, _CONTAINER = "dormant", "leaf", "container"
_SOUGHT = ("password_text", "text", "entry", "page_tab", "document_frame", "document_web")
_LEAVES = ("label", "image", "scroll_bar", "slider", "separator", "check_box", "radio_button", "menu_item")
_SIZE = EXTENTS[WINDOW]
_DEEPEST = 100

_Request = tuple[Node, Call]


@dataclass(slots=True)
class _Memory:
    kinds: dict[Node, str] = field(default_factory=dict)
    requests: list[_Request] = field(default_factory=list)


def is_popover(role: str, name: str) -> bool:
    """GTK 4 draws it in a window of its own, but places it as if it lay on its button."""
    return role == "menu" or (role == "filler" and name.endswith(("Popover", "Chooser")))


async def survey(root: Node) -> dict[Node, str]:
    """Each with its role, or `POPOVER`; outermost first. Some may lie on a page that is not in front."""
    app = root.app
    memory: _Memory = app.recall(("skeleton", root)) or _Memory()
    # Kept from the start, so that a survey that runs out of time still speeds the next one.
    app.remember(("skeleton", root), memory)
    kinds, answers, asked = memory.kinds, dict[_Request, Any](), list[_Request]()

    async def ask(requests: list[_Request]) -> list[Any]:
        if missing := [request for request in requests if request not in answers]:
            answers.update(
                zip(missing, await app.ask([(node.path, call) for node, call in missing]), strict=True)
            )
        return [answers[request] for request in requests]

    await ask(memory.requests)
    met: dict[Node, str] = {}
    level = [root]
    for _ in range(_DEEPEST):
        requests = [(node, CHILDREN) for node in level]
        families = [[node for node in app.nodes(listed) if node.app is app] for listed in await ask(requests)]
        children = [child for family in families for child in family]
        # What has never been laid out, such as a page that has not been in front, is only asked its size.
        sizes = [(child, _SIZE) for child in children if kinds.get(child) == _DORMANT]
        for (child, _), size in zip(sizes, await ask(sizes), strict=True):
            kinds[child] = _CONTAINER if size and size[2] else _DORMANT
        asked += requests + sizes
        new = [child for child in children if child not in kinds]
        for child, facts in zip(new, await ask_each(new, ROLE, NAME, STATE, _SIZE), strict=True):
            kinds[child] = _kind(*facts)
        met |= {child: kinds[child] for child in children}
        if not (level := [child for child in children if met[child] in (_CONTAINER, POPOVER)]):
            break
    memory.kinds, memory.requests = met, asked
    return {node: kind for node, kind in met.items() if kind in (*_SOUGHT, POPOVER)}


def _kind(number: int | None, name: str | None, words: list[int] | None, size: list[int] | None) -> str:
    role, name = role_name(number), name or ""
    if role in _SOUGHT:
        return role
    if is_popover(role, name):
        return POPOVER
    opens = state_bits(words) & (Is.EXPANDABLE | Is.HAS_POPUP) or name == "GtkMenuButton"
    if (
        role in _LEAVES
        or name == "GtkBuiltinIcon"
        or (role in ("push_button", "toggle_button") and not opens)
    ):
        return _LEAF
    return _DORMANT if size and not size[2] else _CONTAINER
