import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.model.geometry import Rect
from daimon.model.text import TextLine, Word
from daimon.sight.matching import match


def screen(*labels):
    """One label a row, 10 pixels a character."""
    lines = []
    for row, label in enumerate(labels):
        words, x = [], 0
        for text in label.split():
            words.append(Word(text, Rect(x, row * 20, 10 * len(text), 12)))
            x += 10 * len(text) + 10
        lines.append(TextLine(label, Rect(0, row * 20, x - 10, 12), tuple(words)))
    return lines


def rows(wanted, *labels, min_score=0.6):
    return [hit.bounds.y // 20 for hit in match(screen(*labels), wanted, min_score).hits]


@pytest.mark.parametrize(
    ("wanted", "read"),
    [
        ("preferences", "Préférences"),
        ("Save As", "SAVE AS…"),
        ("Name", "Name:"),
        ("保存", "保 存"),
        ("Сохранить", "Cохранить"),
        ("7", "7"),
        ("+", "+"),
        ("a ∕ b", "a / b"),
        ("Σ", "∑"),
        ("Save", "> Save |"),
    ],
)
def test_the_same_label_scores_one(wanted, read):
    assert [hit.score for hit in match(screen(read), wanted, 0.6).hits] == [1]


@pytest.mark.parametrize(
    ("wanted", "read"),
    [
        ("Insert", "lnsert"),
        ("Select All", "Select AII"),
        ("OK", "0K"),
        ("Sheet1", "Sheetl1"),
        ("Ctrl+F", "Ctri+F"),
        ("AI tools", "Al tools"),
        ("Item 10", "Item 1O"),
        ("Save As", "SaveAs"),
        ("Open...", "Open.."),
        ("Documents", "Docurnents"),
        ("Preferences", "Preferenccs"),
        ("optional", "(optional)"),
    ],
)
def test_a_slip_of_the_engine_is_forgiven(wanted, read):
    (hit,) = match(screen("Help", read), wanted, 0.6).hits
    assert hit.text == read
    assert hit.score < 1


@pytest.mark.parametrize(
    ("wanted", "shown"),
    [
        ("Save", "a"),
        ("Same", "Save"),
        ("Save", "Saved"),
        ("Item 13", "Item 12"),
        ("Item 1", "Item 12"),
        ("12", "1 2"),
        ("5", ".5"),
        ("5", "-5"),
        ("1", "I"),
        ("Sheet1", "Sheet 1 of 3"),
        ("L1", "11"),
        ("10", "lO"),
        ("AI", "A1"),
        ("Lock", "Look"),
        ("Fail", "Fall"),
        ("Export", "Import"),
        ("Contact", "Contract"),
        ("References", "Preferences"),
        ("Column A", "Column B"),
        ("Enable logging", "Disable logging"),
        ("Subscriptions", "Subscription"),
        ("invoice-2024-0012", "invoice-2024-0013"),
        ("保存", "保护"),
        ("", "Save"),
    ],
)
def test_another_label_is_no_hit(wanted, shown):
    assert rows(wanted, shown) == []


def test_a_lower_min_score_admits_a_similar_word():
    assert rows("Same", "Quit", "Save", min_score=0.4) == [1]


def test_a_whole_label_beats_a_part_even_when_misread():
    assert rows("Save", "Save As", "Save", "Save the file?") == [1]
    assert rows("Insert", "Insert Row", "lnsert") == [1]


def test_equally_good_hits_all_come_back():
    assert rows("OK", "OK", "Cancel", "ok") == [0, 2]
    assert rows("Save", "Save the file?", "Save As") == [1, 0]


def test_a_key_comes_before_a_window_button_of_the_same_shape():
    assert rows("×", "x", "Undo", "Basic", "6", "x") == [4, 0]


def test_a_key_comes_before_the_same_digit_on_the_display():
    assert rows("0", "0", "Undo", "Basic", "1", "0") == [4, 0]


def test_a_letter_comes_before_the_sign_that_looks_like_it():
    assert rows("x", "x", "x̄", "6", "×")[0] == 0
    assert rows("x̄", "x", "x̄", "6", "×")[0] == 1


def test_a_label_may_run_on_to_the_line_below_and_no_further():
    assert rows("Open recent files", "Help", "Open recent", "files") == [1]
    assert rows("Open recent files", "Open recent", "Help", "files") == []
    assert rows("Open recent files", "Open recent", "files and folders") == []


def test_a_part_is_bounded_by_its_own_words():
    (hit,) = match(screen("Do not save changes now"), "save changes", 0.6).hits
    assert (hit.text, hit.bounds) == ("save changes", Rect(70, 0, 120, 12))
    (hit,) = match(screen("名前を付けて保存"), "保存", 0.6).hits
    assert (hit.text, hit.bounds) == ("保存", Rect(60, 0, 20, 12))


def test_the_five_nearest_labels_are_listed_once_each():
    lines = screen("Quit", "Same", "Same", "View", "Help", "a", "Tools", "Sane value")
    nearest = match(lines, "Save", 0.6).nearest
    assert nearest[0] == "Same"
    assert len(set(nearest)) == len(nearest) == 5


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.text("abIl1O0é保.:&_(- ", min_size=1, max_size=12).filter(str.strip), min_size=1), st.text()
)
def test_hits_lie_in_a_line_and_share_one_score(labels, other):
    lines = screen(*labels)
    for wanted in (labels[0], other):
        hits = match(lines, wanted, 0).hits
        assert len({hit.score for hit in hits}) <= 1
        for hit in hits:
            assert 0 < hit.score <= 1
            assert any(line.bounds.hull(hit.bounds) == line.bounds for line in lines)
