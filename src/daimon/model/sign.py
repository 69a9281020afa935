"""The sign which shows that an assistant is acting."""

from daimon.model.geometry import Display, Rect

NAME = "daimon-sign"
"""Its window's class or title, by which every server leaves it out of the stack."""
COLOUR = (0xB4, 0x38, 0x0D)
TEXT_SHARE = 0.56
"""The size of its letters, as a share of its height."""

_WIDTH, _HEIGHT = 400, 22
_ACROSS = 0.7
"""Clear of a clock or a camera's notch in the middle, and of a window's buttons at either end."""


def place_on(display: Display, zoom: float = 1) -> Rect:
    """At the top edge. It is the same for every server."""
    bounds = display.bounds
    width = min(round(_WIDTH * zoom), bounds.width)
    left = min(round(_ACROSS * bounds.width) - width // 2, bounds.width - width)
    return Rect(bounds.x + max(left, 0), bounds.y, width, round(_HEIGHT * zoom))
