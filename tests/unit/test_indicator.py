import secrets

import numpy as np
import pytest

from daimon.model import sign
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame
from daimon.sight import indicator
from daimon.sight.camera import TINT

DISPLAY = Display(0, Rect(0, 0, 1280, 800))
PLACE = sign.place_on(DISPLAY)


class Lagging:
    """A screen that goes on drawing the sign for some frames."""

    def __init__(self, frames):
        self.frames, self.displays = frames, lambda: [DISPLAY]

    def capture(self, display, area):
        self.frames -= 1
        colour = sign.COLOUR if self.frames >= 0 else (255, 255, 255)
        return Frame(np.full((area.height, area.width, 4), (*colour[::-1], 0), np.uint8), ())


@pytest.mark.parametrize(("frames", "seen"), [(3, (255, 255, 255)), (10**9, TINT)])
def test_a_sign_is_waited_out_or_else_tinted(frames, seen, monkeypatch):
    if seen == TINT:
        monkeypatch.setattr(indicator, "_LEAVING_SECONDS", 0.02)
    screen = indicator.Indicator(Lagging(frames), object(), secrets.token_hex(), "linux")
    assert np.all(screen.capture(DISPLAY, PLACE).pixels[..., 2::-1] == seen)


@pytest.mark.parametrize("bounds", [Rect(0, 0, 200, 200), Rect(-640, 20, 640, 480), Rect(0, 0, 7680, 4320)])
def test_it_lies_on_any_display(bounds):
    place = sign.place_on(Display(0, bounds), 2)
    assert bounds.overlap(place) == place
