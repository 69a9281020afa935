"""Reads children of the root window, and the applications' windows inside them, in a few round trips."""

from __future__ import annotations

import socket
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import xcffib.shape
from xcffib.xproto import EventMask, MapState, WindowClass

from daimon.backends.linux.processes import names_of
from daimon.backends.linux.x11.connection import Connection, Cookie, answer, numbers_in, pid_in, text_in
from daimon.model import sign
from daimon.model.geometry import Rect
from daimon.model.windows import WindowKind

PROPERTIES = (
    *("WM_STATE", "WM_NAME", "WM_CLASS", "WM_TRANSIENT_FOR", "WM_PROTOCOLS", "WM_CLIENT_MACHINE"),
    *("_NET_WM_NAME", "_NET_WM_PID", "_NET_WM_STATE", "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_OPACITY"),
    *("_NET_WM_DESKTOP", "_GTK_APPLICATION_ID", "_GTK_FRAME_EXTENTS", "_NET_FRAME_EXTENTS"),
)
_KINDS = {
    f"_NET_WM_WINDOW_TYPE_{name}": kind
    for kind, names in {
        WindowKind.NORMAL: "NORMAL UTILITY TOOLBAR",
        WindowKind.SPLASH: "SPLASH",
        WindowKind.DIALOG: "DIALOG",
        WindowKind.MENU: "MENU DROPDOWN_MENU POPUP_MENU COMBO",
        WindowKind.TOOLTIP: "TOOLTIP DND",
        WindowKind.NOTIFICATION: "NOTIFICATION",
        WindowKind.PANEL: "DOCK",
        WindowKind.DESKTOP: "DESKTOP",
    }.items()
    for name in names.split()
}
ATOMS = (*PROPERTIES, *_KINDS, "_NET_WM_PING", "_NET_WM_STATE_MODAL", "_NET_WM_STATE_HIDDEN")
EVERY_WORKSPACE = 0xFFFFFFFF
_FULLY_OPAQUE = ((), (0xFFFFFFFF,))
_FRAME_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Toplevel:
    """A child of the root: a window manager's frame with a client in it, or a bare client."""

    client: int
    guest: int
    """The foreign window inside it, which is the client or may yet become it; else itself."""
    outer: Rect
    inner: Rect
    """The client, from the corner of `outer`."""
    shadow: tuple[int, ...]
    """Left, right, top and bottom: what GTK draws around its window, and clicks pass through."""
    frame_extents: tuple[int, ...]
    """How far the window manager says that its frame reaches past the client, on the same four sides."""
    mapped: bool
    managed: bool
    popup: bool
    """It goes round the window manager."""
    kind: WindowKind | None
    title: str
    bundle: str
    names: tuple[str, ...]
    pid: int
    transient_for: int | None
    modal: bool
    hidden: bool
    workspace: int
    opaque: bool
    pings: bool

    @property
    def is_vague(self) -> bool:
        """A pop-up on the screen that doesn't say what it is."""
        return self.mapped and self.popup and self.kind in (None, WindowKind.NORMAL)


def read_toplevels(
    link: Connection, tops: Collection[int], known: Mapping[int, Toplevel]
) -> dict[int, Toplevel | None]:
    """None for the sign and for one that never draws. One that is gone is left out."""
    for top in tops:  # first, to miss no change
        link.listen(top, EventMask.PropertyChange | EventMask.SubstructureNotify | EventMask.FocusChange)
    guests = _guests(link, tops)
    for guest in guests.values():
        link.listen(guest, EventMask.PropertyChange | EventMask.StructureNotify)
    questions = {window: _ask(link, window, top) for top in tops for window in {top, guests.get(top, top)}}
    facts = {window: _collect(cookies) for window, cookies in questions.items()}
    found: dict[int, Toplevel | None] = {}
    for top in tops:
        outer = facts[top]
        if outer is None:
            continue
        if outer["attributes"]._class == WindowClass.InputOnly or _is_sign(outer):
            found[top] = None
            continue
        client = guest = guests.get(top, top)
        inner = facts[client]
        # An application may hold another's window too, as a tray does.
        framed = (
            inner
            and not outer["WM_STATE"].format
            and (inner["WM_STATE"].format or not outer["WM_CLASS"].format)
        )
        if inner is None or not framed:
            client, inner = top, outer
        found[top] = _toplevel(link, client, guest, outer, inner, known.get(top))
    return found


def _guests(link: Connection, tops: Collection[int]) -> dict[int, int]:
    """In each, the nearest descendant that another connection made: a frame's client."""
    guests: dict[int, int] = {}
    level = [(top, top) for top in tops]
    for _ in range(_FRAME_DEPTH):
        asked = [(top, link.core.QueryTree(window)) for top, window in level]
        level = [(top, child) for top, cookie in asked if (tree := answer(cookie)) for child in tree.children]
        guests |= {top: child for top, child in level if link.client_of(child) != link.client_of(top)}
        level = [(top, child) for top, child in level if top not in guests]
    return guests


def _ask(link: Connection, window: int, top: int) -> dict[str, Cookie]:
    shape = link.extension(xcffib.shape.key)
    shape.SelectInput(window, True)
    return {name: link.get(window, name) for name in PROPERTIES} | {
        "pid": link.ask_pid(window),
        "shape": shape.QueryExtents(window),
        "input": shape.GetRectangles(window, xcffib.shape.SK.Input),
        "offset": link.core.TranslateCoordinates(window, top, 0, 0),
        "geometry": link.core.GetGeometry(window),
        "attributes": link.core.GetWindowAttributes(window),
    }


def _collect(cookies: dict[str, Cookie]) -> dict[str, Any] | None:
    pid = pid_in(cookies.pop("pid"))
    replies = {name: answer(cookie) for name, cookie in cookies.items()}
    return replies | {"pid": pid} if all(replies.values()) else None


def _toplevel(
    link: Connection,
    client: int,
    guest: int,
    outer: dict[str, Any],
    inner: dict[str, Any],
    before: Toplevel | None,
) -> Toplevel:
    frame, size, border = outer["geometry"], inner["geometry"], outer["geometry"].border_width
    pid = inner["pid"] or _claimed_pid(inner)
    instance, _, window_class = text_in(inner["WM_CLASS"]).rstrip("\0").partition("\0")
    names = (window_class, instance, text_in(inner["_GTK_APPLICATION_ID"]), *names_of(pid))
    # A process that is ending loses its names before its window leaves the screen.
    names += before.names if before and before.client == client else ()
    names = tuple(dict.fromkeys(filter(None, names)))
    kinds = {link.atoms[name]: kind for name, kind in _KINDS.items()}
    kind = next((kinds[atom] for atom in numbers_in(inner["_NET_WM_WINDOW_TYPE"]) if atom in kinds), None)
    popup = bool(inner["attributes"].override_redirect)
    states = numbers_in(inner["_NET_WM_STATE"])
    shadow = numbers_in(inner["_GTK_FRAME_EXTENTS"])
    return Toplevel(
        client=client,
        guest=guest,
        outer=Rect(frame.x, frame.y, frame.width + 2 * border, frame.height + 2 * border),
        inner=Rect(inner["offset"].dst_x + border, inner["offset"].dst_y + border, size.width, size.height),
        shadow=shadow if len(shadow) == 4 and size.depth == 32 else (0, 0, 0, 0),
        frame_extents=numbers_in(inner["_NET_FRAME_EXTENTS"]) if inner is not outer else (),
        mapped=outer["attributes"].map_state == MapState.Viewable,
        managed=any(numbers_in(inner["WM_STATE"])[:1]),
        popup=popup,
        kind=WindowKind.TOOLTIP if popup and not inner["input"].rectangles_len else kind,
        title=text_in(inner["_NET_WM_NAME"]) or text_in(inner["WM_NAME"]),
        bundle=window_class,
        names=names,
        pid=pid,
        transient_for=next(iter(numbers_in(inner["WM_TRANSIENT_FOR"])), None),
        modal=link.atoms["_NET_WM_STATE_MODAL"] in states,
        hidden=link.atoms["_NET_WM_STATE_HIDDEN"] in states,
        workspace=next(iter(numbers_in(inner["_NET_WM_DESKTOP"])), EVERY_WORKSPACE),
        opaque=_is_opaque(outer) and _is_opaque(inner),
        pings=link.atoms["_NET_WM_PING"] in numbers_in(inner["WM_PROTOCOLS"]),
    )


def _is_sign(facts: dict[str, Any]) -> bool:
    is_inert = facts["attributes"].override_redirect and not facts["input"].rectangles_len
    return bool(is_inert) and text_in(facts["WM_CLASS"]).startswith(f"{sign.NAME}\0")


def _claimed_pid(facts: dict[str, Any]) -> int:
    here = text_in(facts["WM_CLIENT_MACHINE"]) == socket.gethostname()
    return next(iter(numbers_in(facts["_NET_WM_PID"])), 0) if here else 0


def _is_opaque(facts: dict[str, Any]) -> bool:
    return bool(
        facts["geometry"].depth != 32
        and facts["attributes"].map_state == MapState.Viewable
        and not (facts["shape"].bounding_shaped or facts["shape"].clip_shaped)
        and numbers_in(facts["_NET_WM_WINDOW_OPACITY"]) in _FULLY_OPAQUE
    )
