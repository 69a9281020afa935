"""Displays, snapshots, the coordinate contract, OCR and profiles."""

import pytest

from daimon.model.geometry import Point, Rect
from tests.conformance.helpers import cut, is_flat
from tests.support.client import Server
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_for


def shows_patches(server, stage, **arguments):
    snapshot = server.ok("vue_snapshot", **arguments)
    return all(is_flat(cut(snapshot, stage.rect(name).grown(-15)), rgb) for name, rgb in PATCHES.items())


def test_displays_are_the_real_ones(rig, l2):
    seen = l2.ok("vue_displays").data
    assert [(d["index"], Rect(**d["origin"], width=d["width"], height=d["height"])) for d in seen] == [
        (display.index, display.bounds) for display in rig.displays
    ]
    assert [d["is_main"] for d in seen] == [display.index == 0 for display in rig.displays]
    assert all(d["dpi"] > 0 for d in seen)


def test_a_snapshot_describes_itself(rig, l2):
    for display in rig.displays:
        x, y, width, height = display.bounds
        snapshot = l2.ok("vue_snapshot", display=display.index)
        space = snapshot["coord_space"]
        assert [block.type for block in snapshot.result.content] == ["text", "image"]
        assert snapshot.result.content[1].mime_type == "image/png"
        assert snapshot.pixels.shape[:2] == (space["image_size"]["h"], 720)
        assert space["image_size"] == {"w": 720, "h": pytest.approx(height * 720 / width, abs=1)}
        assert space["image_scale"] == pytest.approx(720 / width, rel=1e-3)
        assert space["display_index"] == display.index
        assert space["display_origin"] == {"x": x, "y": y}
        assert space["backing_scale"] == display.scale
        assert space["region"] == {"x": 0, "y": 0, "width": width, "height": height}


@pytest.mark.parametrize("max_width", [720, 1000, 0])
def test_colours_are_where_the_contract_says_on_every_display(rig, stage, l2, max_width):
    for display in rig.displays:
        rig.place(stage, display.bounds.x + 70, display.bounds.y + 90)
        wait_for(lambda d=display: shows_patches(l2, stage, display=d.index, max_width=max_width), "patches")


def test_no_cap_serves_native_pixels(rig, l2):
    for display in rig.displays:
        height, width, _ = l2.ok("vue_snapshot", display=display.index, max_width=0).pixels.shape
        native = (display.bounds.width * display.scale, display.bounds.height * display.scale)
        assert (width, height) == pytest.approx(native, abs=1)


def test_a_region_is_local_to_its_display(rig, stage, l2):
    x, y, *_ = rig.displays[-1].bounds
    rig.place(stage, x + 70, y + 90)
    region = stage.rect("green").grown(-2).moved(-x, -y)._asdict()
    arguments = {"display": rig.displays[-1].index, "region": region}
    wait_for(lambda: is_flat(l2.ok("vue_snapshot", **arguments).pixels, PATCHES["green"]), "only green")
    assert l2.ok("vue_snapshot", **arguments)["coord_space"]["region"] == region


def test_a_region_is_clamped(rig, l2):
    bounds = rig.displays[0].bounds
    corner = {"x": bounds.width - 100, "y": bounds.height - 50}
    snapshot = l2.ok("vue_snapshot", region={**corner, "width": 900, "height": 900})
    assert snapshot["coord_space"]["region"] == {**corner, "width": 100, "height": 50}


def test_a_window_sets_display_and_region(rig, stage, l2):
    display = rig.displays[-1]
    rig.place(stage, display.bounds.x + 70, display.bounds.y + 90)
    wait_for(lambda: shows_patches(l2, stage, window_title=stage.title()), "patches")
    space = l2.ok("vue_snapshot", window_title=stage.title())["coord_space"]
    shown = Rect(**space["region"]).moved(display.bounds.x, display.bounds.y)
    assert space["display_index"] == display.index
    assert shown.overlap(stage.content()) == stage.content()
    assert stage.content().grown(60).overlap(shown) == shown


def test_resolve_goes_both_ways(rig, l2):
    for display in rig.displays:
        x, y, width, _ = display.bounds
        there = l2.ok("vue_resolve", display=display.index, image_x=360, image_y=200).data
        assert there == {"global_x": x + round(width / 2), "global_y": y + round(200 * width / 720)}
        back = l2.ok("vue_resolve", display=display.index, **there).data
        assert back == pytest.approx({"image_x": 360, "image_y": 200}, abs=0.6)


def test_an_image_pixel_is_clicked_where_it_shows(rig, stage, l2):
    for display in rig.displays:
        x, y, width, _ = display.bounds
        image_y = {1920: 200}.get(width, 288)
        point = Point(x + round(width / 2), y + round(image_y * width / 720))
        rig.place(stage, point.x - 200, point.y - 385)
        stage.reset()
        l2.ok("main_click", space="image", display=display.index, x=360, y=image_y)
        assert wait_for(stage.points) == [point]


def test_click_with_serves_a_window_snapshot(stage, l2):
    arguments = {"window_title": stage.title(), "max_width": 500}
    wait_for(lambda: shows_patches(l2, stage, **arguments), "patches")
    snapshot = l2.ok("vue_snapshot", **arguments)
    rows, columns = (snapshot.pixels == PATCHES["green"]).all(axis=2).nonzero()
    l2.ok("main_hover", x=columns.mean(), y=rows.mean(), **snapshot["click_with"])
    middle = stage.rect("green").centre
    wait_for(lambda: any(Rect(*middle, 1, 1).distance_to(p) <= 3 for p in stage.points("motion")), "a hover")


def test_twenty_snapshots_at_once(l2):
    calls = [l2.start("vue_snapshot") for _ in range(20)]
    assert [call.result(60).pixels.shape[1] for call in calls] == [720] * 20


@pytest.mark.needs("tree")
def test_marks_are_drawn(stage, l2):
    wait_for(lambda: shows_patches(l2, stage), "patches")
    plain, marked = (l2.ok("vue_snapshot", max_width=0, marks=marks) for marks in (False, True))
    around = stage.rect("refresh").grown(15)
    assert (cut(plain, around) != cut(marked, around)).any()


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("vue_snapshot", {"display": 9}, "index_out_of_range"),
        ("vue_snapshot", {"max_width": -1}, "invalid_arguments"),
        ("vue_snapshot", {"region": {"x": 90_000, "y": 0, "width": 5, "height": 5}}, "invalid_arguments"),
        ("vue_snapshot", {"window_title": "No such window"}, "invalid_arguments"),
        ("vue_resolve", {"image_x": 1}, "invalid_arguments"),
        ("vue_resolve", {"display": 9, "image_x": 1, "image_y": 1}, "index_out_of_range"),
        ("vue_find", {"text": "a", "min_score": 2}, "invalid_arguments"),
    ],
)
def test_bad_arguments(l2, tool, arguments, code):
    assert l2.call(tool, **arguments).expect(code)["message"]


@pytest.mark.needs("ocr")
@pytest.mark.parametrize(("text", "widget"), [("preferences", "preferences"), ("DELETED ITEMS", "deleted")])
def test_found_text_can_be_clicked(rig, stage, l2, text, widget):
    display = rig.displays[-1]
    rig.place(stage, display.bounds.x + 70, display.bounds.y + 90)
    wait_for(lambda: shows_patches(l2, stage, display=display.index), "patches")
    hit = l2.ok("vue_find", text=text, display=display.index)
    assert hit["found"], hit
    scale = 720 / display.bounds.width
    assert hit["image_x"] == pytest.approx((hit["global_x"] - display.bounds.x) * scale, abs=1)
    l2.ok("main_click", x=hit["global_x"], y=hit["global_y"])
    stage.wait_activated(widget)


@pytest.mark.needs("ocr")
def test_find_tells_of_twins_and_of_absence(stage, l2):
    wait_for(lambda: shows_patches(l2, stage), "patches")
    twin = l2.ok("vue_find", text="Twin")
    points = sorted(Point(hit["global_x"], hit["global_y"]) for hit in (twin.data, *twin["also"]))
    assert [stage.rect(f"twin{n}").contains(point) for n, point in enumerate(points, 1)] == [True, True]
    absent = l2.ok("vue_find", text="Xylophone")
    assert absent["found"] is False
    assert [type(candidate) for candidate in absent["candidates"]] == [str] * 5


@pytest.mark.needs("ocr")
def test_read_places_lines(stage, l2):
    wait_for(lambda: shows_patches(l2, stage), "patches")
    lines = l2.ok("vue_read", window_title=stage.title())["lines"]
    places = {line["text"]: Point(line["x"], line["y"]) for line in lines}
    assert stage.rect("refresh").contains(places["Refresh"])
    assert stage.rect("supprimer").contains(places["Supprimer"])


def test_profiles(rig, enter):
    server = enter(Server(rig))
    unknown = server.ok("vue_profile")
    assert (unknown["matched"], unknown["known_profiles"]) == (False, [])
    assert unknown["hint"]
    early = server.ok("vue_pilot_brief", objective="Read the version")
    assert (early["ready"], early["subagent_prompt"]) == (False, "")

    for _ in range(2):
        saved = server.ok("vue_calibrate", name="desk")
    assert (saved["name"], saved["display_count"]) == ("desk", len(rig.displays))
    known = server.ok("vue_profile")
    assert (known["matched"], known["active_profile"], known["known_profiles"]) == (True, "desk", ["desk"])
    assert known["signature"] == saved["signature"]
    assert server.ok("vue_profile_brief", expected="desk")["expected_ok"] is True
    assert server.ok("vue_profile_brief", expected="sofa")["expected_ok"] is False
    assert "Read the version" in server.ok("vue_pilot_brief", objective="Read the version")["subagent_prompt"]
    assert server.ok("vue_pilot_brief", objective="Read", expected="sofa")["ready"] is False
    pixel = {"display": rig.displays[-1].index, "image_x": 360, "image_y": 200}
    assert server.ok("vue_resolve", source="profile", **pixel).data == server.ok("vue_resolve", **pixel).data


def test_doctor(rig, l2):
    report = l2.ok("daimon_doctor")
    assert (report["platform"], report["ceiling"]) == (rig.platform, "L2")
    assert all(check["name"] and (check["ok"] or check["remedy"]) for check in report["checks"])
    assert report["ok"] or rig.lacks, report
