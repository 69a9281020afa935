"""Reads the window stack from sway's tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from daimon.backends.linux.wayland.parts import DIALOG_APP_ID, reach
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind

Node = dict[str, Any]
Names = Callable[[int], tuple[str, ...]]
_TABS = ("tabbed", "stacked")
DRAWS_EVERY_POP_UP = (1, 10)
"""Earlier versions draw only the focused window's, and those of X11 applications."""


@dataclass(frozen=True, slots=True)
class Arrangement:
    windows: tuple[Window, ...] = ()
    reaches: tuple[Window, ...] = ()
    """Where windows may show outside their bounds: in a tab, or with a pop-up, which sway doesn't list."""
    workspaces: tuple[Rect, ...] = ()
    """What bars leave free of each output."""


class _View(NamedTuple):
    node: Node
    parent: Node
    full_screen: bool
    floating: bool
    on_screen: bool
    """Its workspace is showing."""


def read(root: Node, names: Names, version: tuple[int, int]) -> Arrangement:
    outputs = [output for output in root["nodes"] if output["name"] != "__i3"]
    current = {output.get("current_workspace"): output for output in outputs}
    workspaces = [workspace for output in root["nodes"] for workspace in output["nodes"]]
    free = [(current[each["name"]], _rect(each)) for each in workspaces if each["name"] in current]
    views = [
        found
        for workspace in workspaces
        for top in (*reversed(workspace["floating_nodes"]), *workspace["nodes"])
        for found in _views(_View(top, workspace, False, top["type"] != "con", workspace["name"] in current))
    ]
    views.sort(key=lambda found: (not found.full_screen, not found.floating))
    windows = _windows(views, names)
    reaches = []
    for found, window in zip(views, windows, strict=True):
        if _is_tab(found) and found.on_screen:
            reaches.append(replace(reach(window, _tab(found.node, found.parent)), minimized=False))
        drawn = window.active or found.node["shell"] == "xwayland" or version >= DRAWS_EVERY_POP_UP
        if drawn and not window.minimized and window.bundle != DIALOG_APP_ID:
            reaches += [reach(window, _rect(each)) for each in outputs if _rect(each).overlap(window.bounds)]
    bars = [
        _shell(output, bar, WindowKind.PANEL) for output, room in free for bar in _rect(output).without(room)
    ]
    # Nothing in the tree has the keyboard while a lock screen, a launcher or a prompt does.
    overlays = [] if _has_focus(root) else [_overlay(output) for output in outputs]
    above = sum(found.full_screen for found in views)
    ordered = sorted([*overlays, *windows[:above], *bars, *windows[above:]], key=lambda each: each.minimized)
    return Arrangement(tuple(ordered), tuple(reaches), tuple(room for _, room in free))


def view(node: Node, names: Names) -> Window:
    rect = _rect(node)
    x11 = node.get("window_properties") or {}
    pid = node.get("pid") or 0
    known = [name for name in (node.get("app_id"), x11.get("class"), x11.get("instance")) if name]
    known += names(pid)
    title_bar = node["deco_rect"]["height"]
    return Window(
        id=node["id"],
        title=node["name"] or "",
        bundle=known[0] if known else "",
        pid=pid,
        bounds=Rect.between(rect.x, rect.y - title_bar, rect.right, rect.bottom),
        content=_rect(node, "window_rect").moved(rect.x, rect.y),
        names=tuple(dict.fromkeys(known)),
        active=node["focused"],
        minimized=not node.get("visible"),
    )


def _views(top: _View) -> Iterator[_View]:
    top = top._replace(full_screen=top.full_screen or bool(top.node["fullscreen_mode"]))
    if "shell" in top.node:
        yield top
    for child in top.node["nodes"]:
        yield from _views(top._replace(node=child, parent=top.node))


def _windows(views: list[_View], names: Names) -> list[Window]:
    # sway tells no parent, but floats a window that has one. Ids grow with age.
    eldest = {node.get("pid"): node["id"] for node, *_ in sorted(views, key=lambda found: -found.node["id"])}
    windows = []
    for found in views:
        window = view(found.node, names)
        if _is_tab(found):
            window = replace(window, bounds=_rect(found.node))
        if found.floating and window.pid and eldest[window.pid] != window.id:
            window = replace(window, kind=WindowKind.DIALOG, owner=eldest[window.pid])
        windows.append(window)
    return windows


def _is_tab(found: _View) -> bool:
    return found.parent["layout"] in _TABS and found.node["type"] == "con" and not found.full_screen


def _tab(node: Node, parent: Node) -> Rect:
    """Versions of sway place a tab differently, and agree that it is above the window."""
    whole, tab = _rect(parent), _rect(node, "deco_rect")
    rows = len(parent["nodes"]) if parent["layout"] == "stacked" else 1
    return Rect(whole.x + tab.x, _rect(node).y - rows * tab.height, tab.width + 1, rows * tab.height)


def _has_focus(node: Node) -> bool:
    return node["focused"] or any(map(_has_focus, (*node["nodes"], *node["floating_nodes"])))


def _overlay(output: Node) -> Window:
    return replace(_shell(output, _rect(output), WindowKind.DIALOG), active=True, private=True)


def _shell(output: Node, bounds: Rect, kind: WindowKind) -> Window:
    number = 1 << 32 | hash((output["id"], *bounds, kind is WindowKind.PANEL)) & 0xFFFFFFFF
    return Window(number, "", "sway", 0, bounds, bounds, kind=kind)


def _rect(node: Node, key: str = "rect") -> Rect:
    return Rect(**node[key])
