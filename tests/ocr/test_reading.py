"""What is drawn is the oracle."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from daimon.backends.linux.ocr import Tesseract, reader
from daimon.backends.linux.ocr.engine import Engine
from daimon.model.errors import Failed
from daimon.model.geometry import Rect
from daimon.sight.matching import match
from tests.ocr.drawing import DARK, DISABLED, LIGHT, SELECTED, Picture

LABELS = ["Save", "Save As...", "OK", "No", "Cancel", "Item 12", "Item 13", "Page 1", "Sign in", "100%"]


def hits(ocr, picture, wanted, scale=1):
    return match(ocr.read(picture.pixels, scale, wanted), wanted, 0.6).hits


def missed(ocr, picture, boxes, scale=1):
    """The labels that are not found once, in their own place."""
    return [
        label
        for label, box in boxes.items()
        if [box.contains(hit.bounds.centre) for hit in hits(ocr, picture, label, scale)] != [True]
    ]


def texts(ocr, picture):
    return [line.text for line in ocr.read(picture.pixels, 1)]


@pytest.mark.parametrize("theme", [LIGHT, DARK, SELECTED, DISABLED])
def test_buttons_in_any_theme(ocr, theme):
    picture = Picture(theme=theme)
    assert missed(ocr, picture, picture.buttons(LABELS)) == []


@pytest.mark.parametrize(("size", "scale"), [(11, 1), (20, 1.5), (26, 2), (26, 1), (64, 1)])
def test_text_of_any_size(ocr, size, scale):
    picture = Picture((46 * size, 9 * size), text_size=size)
    assert missed(ocr, picture, picture.buttons(LABELS), scale) == []


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_keys_of_a_calculator(ocr, theme):
    picture = Picture(theme=theme)
    assert missed(ocr, picture, picture.buttons([*"0123456789+-*/×÷±=%().C", "AC"], 6, 4)) == []


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_keys_that_tesseract_has_no_letter_for(ocr, theme):
    picture = Picture(theme=theme, text_size=14)
    keys = ["∑", "2", "√", "v", "π", "n", "x²", "x³", "x!", "←", ",", ".", ";", "^", "M−", "÷", "+"]
    assert missed(ocr, picture, picture.buttons(keys, 6, 4)) == []


@pytest.mark.parametrize(("shown", "wanted"), [("∑", "2"), ("√", "v"), ("x²", "x"), ("÷", "+"), ("±", "=")])
def test_a_sign_is_not_taken_for_the_nearest_character(ocr, shown, wanted):
    picture = Picture()
    picture.buttons([shown])
    assert (len(hits(ocr, picture, shown)), hits(ocr, picture, wanted)) == (1, [])


def test_a_sign_that_may_be_an_icon_is_text_only_when_sought(ocr):
    picture = Picture(text_size=16)
    boxes = picture.buttons(["→", "√", "7"])
    assert (texts(ocr, picture), missed(ocr, picture, boxes)) == (["7"], [])


def test_a_magnifier_and_a_radio_button_are_no_letters(ocr):
    large = Picture((1280, 200))
    large.draw.ellipse((40, 40, 143, 143), outline=large.ink, width=16)
    large.draw.line((124, 124, 165, 165), large.ink, 16)
    large.draw.ellipse((400, 24, 527, 151), outline=large.ink, width=16)
    picture = Picture()
    picture.image.paste(large.image.reduce(8), (0, 100))
    assert missed(ocr, picture, picture.buttons(["Q", "O"])) == []


def test_single_characters_in_a_fine_grid(ocr):
    picture = Picture(theme=("white", "black"))
    boxes = {
        key: Rect(10 + at % 6 * 22, 10 + at // 6 * 21, 22, 21) for at, key in enumerate("123456789ABCDEFGHK")
    }
    for key, box in boxes.items():
        picture.draw.rectangle((box.x, box.y, box.right, box.bottom), outline="#d4d4d4")
        picture.draw.text(box.centre, key, picture.ink, picture.font, "mm")
    assert texts(ocr, picture) == list(boxes)


def test_a_mark_is_told_by_its_height_beside_other_keys(ocr):
    picture = Picture()
    boxes = picture.buttons("A'B_D,E-F", 9, 3)
    assert missed(ocr, picture, {key: boxes[key] for key in ",-"}) == []


def test_an_expanders_triangle_is_not_read_as_a_letter(ocr):
    picture = Picture(text_size=14)
    picture.draw.polygon([(10, 16), (22, 16), (16, 22)], picture.ink)
    x = picture.text(24, 10, "Keypad").right + 8
    picture.draw.polygon([(x, 12), (x + 6, 18), (x, 24)], picture.ink)
    picture.text(x + 12, 10, "History")
    assert texts(ocr, picture) == ["Keypad", "History"]


@pytest.mark.parametrize("theme", [LIGHT, DARK])
@pytest.mark.parametrize(
    ("label", "family"),
    [
        ("Préférences", "DejaVu Sans"),
        ("Fenêtre", "DejaVu Sans"),
        ("Сохранить", "DejaVu Sans"),
        ("保存", "Noto Sans CJK SC"),
        ("キャンセル", "Noto Sans CJK JP"),
    ],
)
def test_other_languages_at_13_pixels(ocr, label, family, theme):
    picture = Picture(theme=theme, family=family)
    assert missed(ocr, picture, picture.buttons(["Help", label])) == []


def test_keys_that_touch_are_not_taken_for_one_large_glyph(ocr):
    picture = Picture()
    boxes = {
        key: picture.button(Rect(8 + at % 4 * 68, 8 + at // 4 * 34, 67, 33), key)
        for at, key in enumerate("789÷456×123-0.%+")
    }
    assert missed(ocr, picture, boxes) == []


def test_the_users_language_is_read_unasked(ocr, monkeypatch):
    monkeypatch.setenv("LANG", "ru_RU.UTF-8")
    picture = Picture()
    picture.buttons(["Удалить", "Settings"])
    assert texts(ocr, picture) == ["Удалить", "Settings"]


def test_an_absent_label_is_not_found_and_every_line_is_offered(ocr):
    picture = Picture()
    picture.buttons(["a", "Same", "Item 12"])
    for wanted in ("Save", "Item 13", "A label much longer than any of these"):
        matches = match(ocr.read(picture.pixels, 1, wanted), wanted, 0.6)
        assert (matches.hits, sorted(matches.nearest)) == ([], ["Item 12", "Same", "a"])


@pytest.mark.parametrize("family", ["DejaVu Sans", "DejaVu Sans Mono"])
def test_a_phrase_is_placed_within_its_sentence(ocr, family):
    picture = Picture(family=family)
    before = picture.text(10, 10, "Do you want to ")
    phrase = picture.text(before.right, 10, "keep these changes")
    picture.text(phrase.right, 10, " before closing the window?")
    (hit,) = hits(ocr, picture, "keep these changes")
    assert abs(hit.bounds.x - phrase.x) <= 2
    assert abs(hit.bounds.right - phrase.right) <= 2


def test_every_copy_of_a_label_is_found():
    picture = Picture()
    picture.text(10, 10, "Search results for your query")
    picture.text(10, 40, "Search")
    picture.text(picture.text(10, 70, "Bookmarks").right + 13, 70, "Search")
    Picture(image=picture.image, text_size=20).text(10, 100, "SEARCH")
    assert [hit.bounds.y // 30 for hit in hits(Tesseract(), picture, "Search")] == [1, 2, 3]


def test_menu_titles_and_touching_buttons_are_lines_of_their_own(ocr):
    picture = Picture()
    titles, x = ["File", "Edit", "View", "Bookmarks", "Go", "Help"], 6
    for title in titles:
        x = picture.text(x, 4, title).right + 12
    for at, label in enumerate(["Keep", "Send", "Quit"]):
        picture.button(Rect(6 + 42 * at, 40, 42, 24), label, radius=0)
    assert texts(ocr, picture) == [*titles, "Keep", "Send", "Quit"]


@pytest.mark.parametrize("theme", [("white", "black"), ("black", "white")])
def test_the_close_rows_of_a_terminal_in_a_bitmap_font(ocr, theme):
    picture = Picture(theme=theme, text_size=12, family="DejaVu Sans Mono")
    picture.draw.fontmode = "1"
    rows = ["copying the logs", "building", "nothing to prepare", "finished"]
    boxes = [picture.text(4, 4 + 14 * at, row) for at, row in enumerate(rows)]
    picture.draw.rectangle((boxes[-1].right + 7, 46, boxes[-1].right + 13, 59), picture.ink)
    assert texts(ocr, picture) == rows


def test_cells_of_a_table_with_a_selected_row(ocr):
    picture = Picture()
    rows = [["North", "37", "Alice"], ["South", "74", "Robert"], ["West", "20", "Farid"]]
    for y, row in enumerate(rows):
        painter = Picture(image=picture.image, theme=SELECTED if y == 1 else LIGHT)
        for x, cell in enumerate(row):
            left, top = 10 + 52 * x, 10 + 19 * y
            painter.draw.rectangle((left, top, left + 52, top + 19), painter.ground, "#bbbbbb")
            painter.text(left + 3, top + 2, cell)
    assert texts(ocr, picture) == [cell for row in rows for cell in row]


def test_a_focus_ring_a_check_box_and_an_arrow_are_not_part_of_the_label(ocr):
    picture = Picture()
    ring = [(x, y) for x in range(10, 101) for y in range(10, 35) if x in (10, 100) or y in (10, 34)]
    picture.draw.point([(x, y) for x, y in ring if (x + y) % 2], "black")
    picture.text(36, 14, "Delete")
    picture.draw.rectangle((10, 51, 24, 65), outline="#888888")
    picture.text(30, 50, "Wrap lines")
    x = picture.text(10, 90, "Sort").right + 4
    picture.draw.polygon([(x, 96), (x + 10, 96), (x + 5, 101)], "black")
    assert texts(ocr, picture) == ["Delete", "Wrap lines", "Sort"]


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_tint_of_censored_content_yields_no_text(ocr, theme):
    picture = Picture(theme=theme)
    for at, (width, height) in enumerate([(90, 100), (90, 20), (20, 20), (8, 14), (40, 12)]):
        picture.image.paste("#3A2A5C", (10 + 120 * at, 20, 10 + 120 * at + width, 20 + height))
    assert texts(ocr, picture) == []
    assert texts(ocr, Picture(theme=("#3A2A5C", "white"))) == []


@pytest.mark.parametrize("grain", [1, 3, 12])
def test_a_window_on_busy_wallpaper(ocr, grain):
    noise = np.random.default_rng(grain).integers(0, 256, (540 // grain, 960 // grain, 3), np.uint8)
    picture = Picture(image=Image.fromarray(noise).resize((960, 540), Image.Resampling.BICUBIC))
    picture.image.paste(picture.ground, (0, 0, 600, 120))
    assert missed(ocr, picture, picture.buttons(LABELS)) == []


def test_a_sliver_with_a_dashed_line_has_no_text(ocr):
    pixels = np.zeros((4, 90, 4), np.uint8)
    for rows in (slice(0, 1), slice(3, 4), slice(0, 4)):
        pixels[rows, 2::4] = 255
        assert not any(line.text.isalpha() for line in ocr.read(pixels, 1, "Save"))


def test_no_line_of_a_4k_screen_is_lost_or_doubled(ocr):
    picture = Picture((3840, 2160))
    boxes = [picture.text(10 + row % 30 * 125, 2 + row * 11, "Next") for row in range(195)]
    lines = ocr.read(picture.pixels, 1)
    assert [line.text for line in lines] == ["Next"] * len(boxes)
    assert all(any(box.contains(line.bounds.centre) for line in lines) for box in boxes)


def test_running_out_of_time_is_an_error_not_a_partial_answer(monkeypatch):
    picture = Picture()
    picture.buttons(LABELS)
    monkeypatch.setattr(reader, "_SECONDS", 0)
    with pytest.raises(Failed, match="Give a region"):
        Tesseract().read(picture.pixels, 1)


def test_only_what_changed_is_read_again(ocr, monkeypatch):
    picture = Picture()
    boxes = picture.buttons(LABELS)
    assert texts(ocr, picture) == LABELS
    calls, read = [], Engine.read
    monkeypatch.setattr(Engine, "read", lambda *arguments: calls.append(1) or read(*arguments))
    assert (texts(ocr, picture), calls) == (LABELS, [])
    picture.button(boxes["Save"], "Discard")
    assert texts(ocr, picture) == ["Discard", *LABELS[1:]]
    assert 1 <= len(calls) <= 2


def test_readings_from_several_threads_do_not_mix(ocr):
    pictures = {label: Picture() for label in ("Archive", "Закрыть", "Forward", "Открыть")}
    boxes = {label: picture.buttons([label]) for label, picture in pictures.items()}
    with ThreadPoolExecutor(4) as threads:
        assert (
            list(threads.map(lambda label: missed(ocr, pictures[label], boxes[label]), pictures)) == [[]] * 4
        )


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.integers(0, 300),
    st.integers(0, 70),
    st.integers(1, 200),
    st.integers(1, 70),
    st.sampled_from(["", "Save"]),
)
def test_any_crop_is_read_within_its_own_bounds(ocr, x, y, width, height, wanted):
    picture = Picture()
    picture.buttons(LABELS)
    whole = Rect(0, 0, width, height)
    for line in ocr.read(picture.pixels[y : y + height, x : x + width], 1, wanted):
        assert whole.hull(line.bounds) == whole
        assert all(line.bounds.hull(word.bounds) == line.bounds for word in line.words)


@pytest.mark.parametrize("ground", ["#e01b24", "#0000ff", "#00aa00", "#c000c0"])
@pytest.mark.parametrize(("ink", "shadow"), [("#111111", "#ffffff"), ("#ffffff", "#000000")])
def test_text_with_a_shadow_on_a_saturated_colour(ocr, ground, ink, shadow):
    picture = Picture(theme=(ground, shadow), text_size=16)
    picture.text(21, 21, "Start the game")
    picture.ink = ink
    picture.text(20, 20, "Start the game")
    assert texts(ocr, picture) == ["Start the game"]
