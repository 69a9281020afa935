"""Prints the role, name and box of each showing control of an application, as libatspi reads them.

Run by the system's Python as `controls.py NAME`.
"""

import json
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

CONTROLS = {
    *("push button", "button", "toggle button", "check box", "radio button", "link", "text", "password text"),
    *("spin button", "combo box", "slider", "page tab", "table cell", "table column header", "menu"),
}


def children(node):
    return filter(None, map(node.get_child_at_index, range(node.get_child_count())))


def is_picture(node):
    return node.get_role_name() == "table cell" and "Image" in node.get_interfaces()


def showing(node, view):
    box = node.get_extents(Atspi.CoordType.SCREEN)
    left, top = max(view[0], box.x), max(view[1], box.y)
    right, bottom = min(view[2], box.x + box.width), min(view[3], box.y + box.height)
    if not node.get_state_set().contains(Atspi.StateType.SHOWING):
        return
    role = node.get_role_name()
    if role in CONTROLS and not is_picture(node) and left < right and top < bottom:
        yield role, node.get_name().strip(), (box.x, box.y, box.width, box.height)
    for child in children(node):
        yield from showing(child, (left, top, right, bottom) if role == "scroll pane" else view)


if __name__ == "__main__":
    app = next(app for app in children(Atspi.get_desktop(0)) if app.get_name() == sys.argv[1])
    windows = children(app)
    print(json.dumps([found for window in windows for found in showing(window, (0, 0, 2**15, 2**15))]))
