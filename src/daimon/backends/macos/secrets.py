"""Finds password fields, quickly enough for every snapshot."""

from collections.abc import Iterator

from daimon.backends.macos import ax
from daimon.backends.macos.node import LEAVES, Node, child_refs
from daimon.backends.macos.roles import role_of
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Role, Wanted
from daimon.model.errors import StaleRef
from daimon.model.geometry import Rect

_ATTRIBUTES = ("AXRole", "AXSubrole", *ax.FRAME)
_CHILDLESS = LEAVES | {Role.BUTTON, Role.IMAGE, Role.MENUITEM}
_FIELDS_AND_FRAMES = {
    "AXSearchKey": ["AXTextFieldSearchKey", "AXFrameSearchKey"],
    "AXDirection": "AXDirectionNext",
    "AXResultsLimit": 1000,
    "AXVisibleOnly": True,
}


def search(root: ax.Ref, pid: int, view: Rect, wanted: Wanted | None) -> Iterator[Rect]:
    """Raises if the deadline comes first."""
    everything = wanted is not None and wanted.roles is None
    pending, seen = [(root, view)], {root}
    while pending:
        ref, view = pending.pop()
        with ignoring(StaleRef):
            values = ax.get_many(ref, _ATTRIBUTES)
            role, bounds = role_of(values["AXRole"], values["AXSubrole"]), ax.frame(values)
            part = bounds and bounds.overlap(view)
            is_candidate = wanted is not None and (wanted.roles is None or role in wanted.roles)
            if part and (
                role is Role.PASSWORD or (wanted and is_candidate and wanted(Node(ref, pid).describe(0)))
            ):
                yield part
            elif role not in _CHILDLESS and (part or role is not Role.SCROLLAREA):
                # A browser searches its own page, in one message.
                fast = role is Role.DOCUMENT and not everything
                found = (
                    ax.get_for(ref, "AXUIElementsForSearchPredicate", _FIELDS_AND_FRAMES) if fast else None
                )
                children = set(child_refs(ref, values["AXRole"]) if found is None else found) - seen
                seen |= children
                pending += [(child, part if part and role is Role.SCROLLAREA else view) for child in children]
