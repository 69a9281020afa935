"""Readings of replies and of the stage that several topics share."""

import numpy as np

from daimon.model.geometry import Rect
from tests.support.waiting import wait_for

TINT = (0x3A, 0x2A, 0x5C)


def assert_untouched(*stages):
    for stage in stages:
        assert stage.events("press", "key_down", "scroll", "activated", "drop", "close") == []


def shortcut(rig, key):
    return f"{'cmd' if rig.platform == 'macos' else 'ctrl'}+{key}"


def between(start, end):
    """A drag's arguments, from two of `Stage.at`."""
    return {"from_x": start["x"], "from_y": start["y"], "to_x": end["x"], "to_y": end["y"]}


def bounds_of(element):
    return Rect(**element["position"], **element["size"])


def cut(snapshot, rect):
    """The pixels of a snapshot that show this rectangle of global points."""
    space = snapshot["coord_space"]
    left = space["display_origin"]["x"] + space["region"]["x"]
    top = space["display_origin"]["y"] + space["region"]["y"]
    x, y, width, height = (round(value * space["image_scale"]) for value in rect.moved(-left, -top))
    pixels = snapshot.pixels[max(y, 0) : y + height, max(x, 0) : x + width]
    assert pixels.size, f"{rect} is not in {snapshot}"
    return pixels


def is_flat(pixels, colour):
    return bool(np.all(pixels == colour))


def answered(take):
    """The first snapshot from `take()` for which no application was too busy to say where its secrets are."""

    def attempt():
        snapshot = take()
        return snapshot["coord_space"]["secret_rects_available"] and snapshot

    return wait_for(attempt, "every application to answer")


def menu_item(stage, widget):
    """Where it is. On Wayland, GTK shows a menu one round trip before it learns the menu's place."""
    stage.rect(widget)
    return stage.rect(widget)


def listed(server, title):
    return next((w for w in server.ok("touche_windows")["windows"] if w["title"] == title), None)
