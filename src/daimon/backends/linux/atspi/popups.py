"""Open menus. Most have a window of their own, but their nodes lie deep in their owner's tree."""

from __future__ import annotations

from dataclasses import dataclass, replace

from daimon.backends.linux.atspi import skeleton
from daimon.backends.linux.atspi.application import Application, Toolkit
from daimon.backends.linux.atspi.children import children_of
from daimon.backends.linux.atspi.frames import POPUP_FRAMES, Frame, frames_of, is_relative, origin_for
from daimon.backends.linux.atspi.protocol import CHILDREN, PARENT, ROLE, WINDOW, Is
from daimon.backends.linux.atspi.search import Search
from daimon.backends.linux.atspi.view import EVERYWHERE, Placement, Seen, View, glance, hull, role_name
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window, WindowKind

_HOLDERS = frozenset({"menu", "popup_menu", "combo_box"})


@dataclass(frozen=True, slots=True)
class Popup:
    holder: Seen
    box: Rect


def is_popover(seen: Seen, name: str) -> bool:
    return seen.node.app.toolkit is Toolkit.GTK4 and skeleton.is_popover(seen.role, name)


async def qt_menus(app: Application, placement: Placement) -> list[Seen]:
    """Those that are open, by the events that announced them."""
    await app.catch_up()
    announced = list(dict.fromkeys(app.shown))
    lately = await glance(announced, placement)
    menus = [
        seen for seen in lately if seen.role in ("popup_menu", "list") and seen.box and seen.has(Is.SHOWING)
    ]
    menus = [seen for seen in menus if seen.role == "popup_menu" or await _is_drop_down(seen)]
    still = [node for node in app.shown if node not in announced or any(seen.node == node for seen in menus)]
    app.shown.clear()
    app.shown.extend(still)
    return menus


async def _is_drop_down(seen: Seen) -> bool:
    parent = await seen.node.follow(PARENT)
    return parent is not None and role_name(await parent.get(ROLE)) == "combo_box"


async def open_popups(top: Seen, placement: Placement) -> list[Popup]:
    """Outermost first."""
    app = top.node.app
    if app.toolkit is Toolkit.GTK4:
        nodes = [node for node, kind in (await skeleton.survey(top.node)).items() if kind == skeleton.POPOVER]
        found = await glance(nodes, placement)
        return [Popup(seen, seen.box) for seen in found if seen.box and seen.has(Is.SHOWING)]
    found = await Search(placement, _HOLDERS, Is.SHOWING, into_long_lists=False).under(top, EVERYWHERE)
    if app.toolkit is Toolkit.QT:
        found += await qt_menus(app, placement)
    holders = {}
    for seen in found:
        inside = await children_of(seen, placement, EVERYWHERE) if seen.role == "combo_box" else [seen]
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


async def _firefox_panels(top: Seen, placement: Placement) -> list[Popup]:
    """Such as the list of tabs. Each is drawn in a window that doesn't say what it is."""
    if top.node.app.toolkit is not Toolkit.GECKO or top.box is None:
        return []
    # The page's own panel is a sibling of theirs, and as wide as the window.
    widest = top.box.width * 0.9
    children = await glance(await top.node.follow_all(CHILDREN), placement)
    showing = (seen for seen in children if seen.role in ("panel", "alert") and seen.has(Is.SHOWING))
    return [Popup(seen, seen.box) for seen in showing if seen.box and seen.box.width < widest]


async def popup_view(window: Window, app: Application, frames: list[Frame], wayland: bool) -> View | None:
    if app.recall(("unplaced", window.content)):
        return None
    placement = Placement(origin_for(app), scale=app.recall("scale") or 1)
    relative, content = is_relative(app, wayland), window.content
    candidates = []
    for frame in frames:
        assert frame.seen.box
        top = replace(frame.seen, box=placement.to_global(frame.seen.box))
        if top.box and frame.may_be_popup:
            candidates.append((_likeness(top.box, content, relative), top, top.box))
        for panel in await _firefox_panels(top, placement):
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
    return View(window, replace(holder, box=content), placement, popup=True)


async def popup_boxes(view: View, screen: Rect, wayland: bool) -> list[tuple[WindowKind, Rect]]:
    """Front first. `screen` is the window's output."""
    app, bounds = view.app, view.window.bounds
    if app.toolkit in (Toolkit.GTK4, Toolkit.QT):
        if app.toolkit is Toolkit.QT:
            asked = [menu.box for menu in await qt_menus(app, view.placement) if menu.box]
            # The compositor may have moved one that would not fit.
            unplaced = any(screen.overlap(box) != box for box in asked)
        else:
            asked, unplaced = [], bool(await open_popups(view.root, view.placement))
        app.remember(("unplaced", bounds), unplaced)
        # If so, one may cover anything in the window.
        return [(WindowKind.MENU, box) for box in ([bounds] if unplaced else asked[::-1])]
    # After a drag, GTK keeps an empty window that is never drawn.
    frames = await frames_of(view.app, wayland)
    tops = [frame.seen.node for frame in frames if frame.seen.role in POPUP_FRAMES and frame.children]
    menus_in_window = await open_popups(view.root, view.placement)
    boxes = [(WindowKind.MENU, await _drawn_box(popup, wayland)) for popup in menus_in_window]
    boxes += [(WindowKind.PANEL, panel.box) for panel in await _firefox_panels(view.root, view.placement)]
    for top in await glance(tops, view.placement):
        if top.box and top.has(Is.SHOWING):
            kind = WindowKind.TOOLTIP if top.role == "tool_tip" else WindowKind.MENU
            inside = [await _drawn_box(popup, wayland) for popup in await open_popups(top, view.placement)]
            boxes += [(kind, box) for box in inside or [top.box]]
    return boxes[::-1]


async def _drawn_box(popup: Popup, wayland: bool) -> Rect:
    """On Wayland, GTK 3 places a menu too far by its shadow, which is its offset in its own window."""
    if not wayland or popup.holder.node.app.toolkit is not Toolkit.GTK3 or popup.holder.role == "list":
        return popup.box
    items = await children_of(popup.holder, Placement(WINDOW), EVERYWHERE)
    offset = hull([item for item in items if item.has(Is.SHOWING)])
    return popup.box.moved(-offset.x, -offset.y) if offset else popup.box


def _likeness(box: Rect, content: Rect, relative: bool) -> float:
    if relative:
        box = Rect(content.x, content.y, box.width, box.height)
    shared = box.overlap(content)
    return shared.area / box.hull(content).area if shared else 0
