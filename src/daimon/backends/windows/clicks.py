"""Which windows take clicks. Styles tell only a part: a layered window takes none where it is see-through."""

import sys

assert sys.platform == "win32"

from ctypes import byref, c_ubyte
from ctypes.wintypes import DWORD, POINT, RECT
from functools import reduce
from typing import Any

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.model.geometry import Point, Rect

THROUGH = c.WS_EX_LAYERED | c.WS_EX_TRANSPARENT
_STEP = 120
"""Pixels. Less than the width and height of any panel that is looked for."""


def may_have_holes(hwnd: int, info: Any) -> bool:
    """Not one that is disabled: the system's hit test leaves it out, though it stops a click."""
    is_shaped = api.GetWindowRgnBox(hwnd, byref(RECT())) != c.ERROR
    is_composed = info.dwExStyle & c.WS_EX_NOREDIRECTIONBITMAP and info.dwStyle & c.WS_CAPTION != c.WS_CAPTION
    return (
        bool(is_shaped or is_composed or info.dwExStyle & c.WS_EX_LAYERED)
        and not info.dwStyle & c.WS_DISABLED
    )


def takes(hwnd: int, point: Point) -> bool:
    """Whether a click there would reach it. True if the system names no window at all."""
    reached = api.WindowFromPoint(POINT(*point))
    return not reached or api.GetAncestor(reached, c.GA_ROOT) == hwnd


def is_invisible(hwnd: int) -> bool:
    alpha, flags = c_ubyte(), DWORD()
    is_told = api.GetLayeredWindowAttributes(hwnd, None, byref(alpha), byref(flags))
    return bool(is_told and flags.value & c.LWA_ALPHA and alpha.value == 0)


def solid_part(hwnd: int, bounds: Rect) -> Rect | None:
    """Around all that takes clicks in a large window."""
    grid = (
        Point(x, y)
        for x in range(bounds.x + _STEP // 2, bounds.right, _STEP)
        for y in range(bounds.y + _STEP // 2, bounds.bottom, _STEP)
    )
    solid = [Rect(*point, 1, 1) for point in grid if takes(hwnd, point)]
    return reduce(Rect.hull, solid).grown(_STEP).overlap(bounds) if solid else None
