"""Open menus. Most have a window of their own, but their nodes lie deep in their owner's tree."""

from __future__ import annotations

from dataclasses import dataclass, replace

from daimon.backends.linux.atspi.application import Application
from daimon.backends.linux.atspi.children import children_of
from daimon.backends.linux.atspi.frames import Frame, frames_of, is_relative
from daimon.backends.linux.atspi.node_info import (
    EVERYWHERE,
    NodeInfo,
    Placement,
    WindowContext,
    hull,
    read_info,
)
from daimon.backends.linux.atspi.protocol import Is
from daimon.backends.linux.atspi.roles import POPUP_FRAMES
from daimon.backends.linux.atspi.search import Search
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window, WindowKind

_HOLDERS = frozenset({"menu", "popup_menu", "combo_box"})


@dataclass(frozen=True, slots=True)
class Popup:
    holder: NodeInfo
    box: Rect


async def open_popups(top: NodeInfo, placement: Placement) -> list[Popup]:
    """Outermost first."""
    app = top.node.app
    if (popups := await app.toolkit.open_popups(top, placement)) is not None:
        return popups
    found = await Search(placement, _HOLDERS, Is.SHOWING, into_long_lists=False).under(top, EVERYWHERE)
    found += await app.toolkit.announced_menus(app, placement)
    holders = {}
    for info in found:
        inside = await children_of(info, placement, EVERYWHERE) if info.role == "combo_box" else [info]
        for holder in inside:
            # A drop-down's menu, and a context menu, are not also items.
            is_item = holder.role == "menu" and holder.has(Is.SELECTABLE) and not holder.has(Is.SELECTED)
            if holder.role in ("menu", "popup_menu", "list") and holder.box and holder.has(Is.SHOWING):
                holders[holder.node] = None if is_item else holder
    popups = []
    for holder in filter(None, holders.values()):
        items = [item for item in await children_of(holder, placement, EVERYWHERE) if item.has(Is.SHOWING)]
        if box := hull(items):
            popups.append(Popup(holder, holder.box if holder.role == "list" and holder.box else box))
    return popups


async def popup_context(
    window: Window, app: Application, frames: list[Frame], wayland: bool
) -> WindowContext | None:
    if app.recall(("unplaced", window.content)):
        return None
    placement = app.recall("placement") or Placement(app.toolkit.origin)
    relative, content = is_relative(app, wayland), window.content
    candidates = []
    for frame in frames:
        assert frame.info.box
        top = replace(frame.info, box=placement.to_global(frame.info.box))
        if top.box and frame.may_be_popup:
            candidates.append((_likeness(top.box, content, relative), top, top.box))
        for panel in await app.toolkit.panels(top, placement):
            candidates.append((_likeness(panel.box, content, relative), panel.holder, panel.box))
        for popup in await open_popups(top, placement):
            # On a par, the items' own holder says more than a bare window around it.
            candidates.append((_likeness(popup.box, content, relative) + 0.3, popup.holder, popup.box))
    candidates = [candidate for candidate in candidates if _likeness(candidate[2], content, relative) > 0.3]
    if not candidates:
        return None
    _, holder, box = max(candidates, key=lambda candidate: candidate[0])
    if relative:
        placement = replace(
            placement, shift=Point(content.centre.x - box.centre.x, content.centre.y - box.centre.y)
        )
    return WindowContext(window, replace(holder, box=content), placement, popup=True)


async def popup_boxes(context: WindowContext, screen: Rect, wayland: bool) -> list[tuple[WindowKind, Rect]]:
    """Front first. `screen` is the window's output."""
    app, bounds = context.app, context.window.bounds
    if requested := await app.toolkit.requested_popups(context, screen):
        asked, unplaced = requested
        app.remember(("unplaced", bounds), unplaced)
        # If so, one may cover anything in the window.
        return [(WindowKind.MENU, box) for box in ([bounds] if unplaced else asked[::-1])]
    # After a drag, GTK keeps an empty window that is never drawn.
    frames = await frames_of(context.app, wayland)
    tops = [frame.info.node for frame in frames if frame.info.role in POPUP_FRAMES and frame.children]
    menus_in_window = await open_popups(context.root, context.placement)
    boxes = [(WindowKind.MENU, await app.toolkit.drawn_box(popup, wayland)) for popup in menus_in_window]
    boxes += [
        (WindowKind.PANEL, panel.box) for panel in await app.toolkit.panels(context.root, context.placement)
    ]
    for top in await read_info(tops, context.placement):
        if top.box and top.has(Is.SHOWING):
            kind = WindowKind.TOOLTIP if top.role == "tool_tip" else WindowKind.MENU
            inside = [
                await app.toolkit.drawn_box(popup, wayland)
                for popup in await open_popups(top, context.placement)
            ]
            boxes += [(kind, box) for box in inside or [top.box]]
    return boxes[::-1]


def _likeness(box: Rect, content: Rect, relative: bool) -> float:
    if relative:
        box = Rect(content.x, content.y, box.width, box.height)
    shared = box.overlap(content)
    return shared.area / box.hull(content).area if shared else 0
