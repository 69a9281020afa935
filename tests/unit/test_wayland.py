"""The parts of the Wayland back end that need no compositor."""

import json
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

if sys.platform != "linux":
    pytest.skip("Wayland is Linux's", allow_module_level=True)

from daimon.backends import open_desktop
from daimon.backends.linux.wayland.gnome.install import install
from daimon.backends.linux.wayland.outputs import Output, in_points
from daimon.backends.linux.wayland.portal.camera import stream_for
from daimon.backends.linux.wayland.portal.session import Source
from daimon.backends.linux.wayland.wlroots import tree
from daimon.backends.linux.wayland.wlroots.keymap import ROOM, Layout
from daimon.backends.linux.wayland.wlroots.screencopy import blue_first
from daimon.model.errors import CaptureFailed, NoDesktop
from daimon.model.geometry import Point, Rect
from daimon.model.keys import NAMED_KEYS

seeded = settings(derandomize=True, max_examples=60, deadline=None)
PLAIN = Output(None, Rect(0, 0, 1920, 1080), (1920, 1080))
FRACTIONAL = Output(None, Rect(-1707, -200, 1707, 960), (2560, 1440))
IN_PIXELS = Output(None, Rect(1920, 0, 2880, 1800), (2880, 1800), unit=2)
rects = st.builds(Rect, st.integers(-300, 4000), st.integers(-300, 1500), *[st.integers(1, 2000)] * 2)


@seeded
@given(st.lists(st.text(st.characters(exclude_categories=["C"]), max_size=ROOM), max_size=4))
def test_each_character_gets_a_place_of_its_own(texts):
    layout = Layout()
    for text in texts:
        layout.admit(text)
        assert len({layout[character] for character in text}) == len(set(text))
        assert not layout.admit(text)


def test_every_named_key_has_its_own_place():
    assert len({Layout()[name] for name in NAMED_KEYS}) == len(set(NAMED_KEYS) - {"forwarddelete"})


@seeded
@given(rects)
def test_a_window_in_points_covers_its_part_of_each_output(rect):
    outputs = [PLAIN, IN_PIXELS]
    whole = in_points(outputs, rect)
    for output in outputs:
        if part := rect.overlap(output.layout):
            assert whole.hull(output.to_points(part)) == whole


@seeded
@given(st.sampled_from([PLAIN, FRACTIONAL, IN_PIXELS]), rects)
def test_an_area_has_pixels_on_its_output(output, rect):
    if area := rect.moved(output.bounds.x, output.bounds.y).overlap(output.bounds):
        box = output.to_pixels(area)
        assert box.overlap(Rect(0, 0, *output.pixels)) == box
        assert abs(box.width - area.width * output.scale) <= 1.5
        corner = output.to_layout(Point(area.x, area.y))
        assert output.to_points(Rect(*corner, 1, 1))[:2] == area[:2]


@pytest.mark.parametrize(
    ("layout", "pixel"),
    [
        (b"XB24", 0x00102030),
        (b"XR30", 0x30 << 22 | 0x20 << 12 | 0x10 << 2),
        (b"AB30", 0x10 << 22 | 0x20 << 12 | 0x30 << 2),
    ],
)
def test_other_pixel_formats_come_out_blue_first(layout, pixel):
    pixels = blue_first(np.full((2, 3), pixel, np.uint32), int.from_bytes(layout, "little"))
    assert pixels[1, 2, :3].tolist() == [0x10, 0x20, 0x30]


def node(number, rect=(0, 0, 800, 600), nodes=(), **more):
    def box(values):
        return Rect(*values)._asdict()

    plain = {"type": "con", "layout": "splith", "name": "1", "focused": False, "fullscreen_mode": 0}
    boxes = {"rect": box(rect), "window_rect": box((0, 0, *rect[2:])), "deco_rect": box((0, 0, 0, 0))}
    return {"id": number, "nodes": [*nodes], "floating_nodes": [], **plain, **boxes, **more}


@pytest.mark.parametrize(
    ("shell", "version", "reaching"),
    [("xdg_shell", (1, 9), {4}), ("xwayland", (1, 9), {4, 5}), ("xdg_shell", (1, 10), {4, 5})],
)
def test_whose_pop_ups_sway_may_draw(shell, version, reaching):
    views = [
        node(4, (0, 0, 400, 600), shell="xdg_shell", visible=True, focused=True),
        node(5, (400, 0, 400, 600), shell=shell, visible=True),
        node(6, (400, 0, 400, 600), shell=shell, visible=False),
    ]
    root = node(1, nodes=[node(2, nodes=[node(3, nodes=views)], current_workspace="1")])
    reaches = tree.read(root, lambda _: (), version).reaches
    assert {(window.owner, window.bounds) for window in reaches} == {(n, (0, 0, 800, 600)) for n in reaching}


@pytest.mark.parametrize(("version", "entry"), [(44, "function init("), (45, "export default class")])
def test_the_extension_is_installed_in_the_shells_own_syntax(tmp_path, version, entry):
    install(tmp_path, 43)
    folder = install(tmp_path, version)
    assert entry in (folder / "extension.js").read_text()
    assert json.loads((folder / "metadata.json").read_text())["shell-version"] == [str(version)]


def test_with_no_compositor_the_error_names_the_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
    with pytest.raises(NoDesktop, match="WAYLAND_DISPLAY and XDG_RUNTIME_DIR"):
        open_desktop().screen.displays()


def test_streams_with_no_position_are_told_apart_by_size_or_not_at_all():
    plain, fractional = Source(1, None, (1920, 1080)), Source(2, None, (1707, 960))
    outputs = [PLAIN, FRACTIONAL]
    assert [stream_for(each, [fractional, plain], outputs) for each in outputs] == [plain, fractional]
    assert stream_for(FRACTIONAL, [plain], outputs) is None
    twin = Output(None, Rect(1920, 0, 1920, 1080), (1920, 1080))
    with pytest.raises(CaptureFailed, match="same size"):
        stream_for(PLAIN, [plain], [PLAIN, twin])
    assert stream_for(twin, [plain, placed := Source(3, (1920, 0), None)], [PLAIN, twin]) == placed
