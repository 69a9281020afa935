"""Turns what X11 says of each top-level into windows: their kinds, their owners, and which has the keys."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from daimon.backends.linux.x11.toplevels import EVERY_WORKSPACE, Toplevel
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind

_CORNER = 16
"""A shell rounds the corners of frames without shaping them."""


@dataclass(frozen=True, slots=True)
class Situation:
    focus: int = 0
    """The top-level that holds the focus."""
    keyboard_grabbed: bool = False
    button_down: bool = False
    shell: bool = False
    """The window manager draws the screen itself: it may hide a mapped window, or a frame's edge."""
    workspace: int = 0
    faithful: bool = True
    """No compositor makes windows translucent by rules of its own."""


def arrange(
    tops: Mapping[int, Toplevel], situation: Situation, client_of: Callable[[int], int]
) -> dict[int, Window]:
    """Both are by top-level, front first."""
    listed = {top: found for top, found in tops.items() if found.managed or _shows(found)}
    clients = {found.client: found for found in listed.values()}
    focused = listed.get(situation.focus)
    owners = {top: _owner(found, clients, focused, client_of) for top, found in listed.items()}
    if focused and focused.popup:
        focused = owners[situation.focus] or focused
    return {top: _window(found, owners[top], found is focused, situation) for top, found in listed.items()}


def is_parked(outer: Rect) -> bool:
    """Toolkits and window managers keep helper windows above and to the left of the screen."""
    return outer.right <= 0 or outer.bottom <= 0


def _shows(found: Toplevel) -> bool:
    return found.mapped and not is_parked(found.outer)


def bounds_at(found: Toplevel, outer: Rect, situation: Situation) -> Rect:
    if not (situation.shell and len(found.frame_extents) == 4):
        return _inset(outer, found.shadow)
    # The rest of the frame is an invisible handle for resizing.
    inner, (left, right, top, bottom) = found.inner, found.frame_extents
    width, height = found.outer.width, found.outer.height
    spare = (inner.x - left, width - inner.right - right, inner.y - top, height - inner.bottom - bottom)
    return _inset(outer, [max(side, 0) for side in spare])


def _inset(rect: Rect, sides: Sequence[int]) -> Rect:
    left, right, top, bottom = sides
    return Rect.between(rect.x + left, rect.y + top, rect.right - right, rect.bottom - bottom)


def _owner(
    found: Toplevel,
    clients: Mapping[int, Toplevel],
    focused: Toplevel | None,
    client_of: Callable[[int], int],
) -> Toplevel | None:
    if found.transient_for and found.transient_for in clients and found.transient_for != found.client:
        return clients[found.transient_for]
    if not found.popup and found.transient_for is None:
        return None
    # Tk, xterm and a dialog that is transient for its whole group don't say whose they are.
    kin = [
        other
        for other in clients.values()
        if other is not found
        and not other.popup
        and (found.popup or other.transient_for is None)
        and (client_of(other.client) == client_of(found.client) or other.pid == found.pid != 0)
    ]

    def likelihood(other: Toplevel) -> tuple[bool, ...]:
        touches = other.outer.grown(2).overlap(found.outer) is not None
        return other.mapped, touches, other is focused and found.kind != WindowKind.TOOLTIP

    return max(kin, key=likelihood, default=None)


def _kind(found: Toplevel, situation: Situation) -> WindowKind:
    if not found.popup:
        if found.kind is None:
            return WindowKind.NORMAL if found.transient_for is None else WindowKind.DIALOG
        # A managed menu is a torn-off one, which holds no grab.
        return WindowKind.NORMAL if found.kind == WindowKind.MENU else found.kind
    if found.kind not in (None, WindowKind.NORMAL):
        return found.kind
    if situation.keyboard_grabbed or (situation.button_down and not found.title):
        return WindowKind.MENU
    return WindowKind.NORMAL if found.title else WindowKind.NOTIFICATION


def _window(found: Toplevel, owner: Toplevel | None, active: bool, situation: Situation) -> Window:
    undrawn = situation.shell and (
        found.hidden or found.workspace not in (situation.workspace, EVERY_WORKSPACE)
    )
    inherited = owner.names if owner and found.popup else ()
    names = tuple(dict.fromkeys((*found.names, *inherited)))
    return Window(
        id=found.client,
        title=found.title,
        bundle=(owner.bundle if owner and found.popup else "") or found.bundle or next(iter(names), ""),
        pid=found.pid,
        bounds=bounds_at(found, found.outer, situation),
        content=_inset(found.inner.moved(found.outer.x, found.outer.y), found.shadow),
        names=names,
        kind=_kind(found, situation),
        owner=owner.client if owner else None,
        active=active,
        minimized=not found.mapped or (undrawn and not found.popup),
        modal=found.modal,
        opaque=found.opaque and situation.faithful,
        rim=_CORNER if situation.shell else 0,
    )
