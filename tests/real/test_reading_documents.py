"""Writer, Impress, Calc and Evince. The oracle is what was put in the file."""

import contextlib

import pytest

from tests.real import documents
from tests.real.documents import read_all, whole_rows, whole_text
from tests.support.client import Server
from tests.support.waiting import wait_for

OFFICE = ("env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo")
ROWS = [["Id", "Name", "Sum"], *([str(n), f"n{n}", str(3 * n)] for n in range(2, 301))]
ROWS[99:160] = [[]] * 61
ROWS[249] = [*ROWS[249], "", "", "", "stray"]
HIDDEN = [3, 4, 7, 280]


@contextlib.contextmanager
def opened(bench, home, name, content, words, program=OFFICE):
    (home / name).write_text(content, encoding="utf-8")
    with bench.running(*program, home / name, title=name):
        assert bench.l2.ok("vue_wait", text=words, window_title=name, timeout=40)["met"]
        yield


def test_a_short_text_is_read_whole_without_scrolling(bench, home, rig):
    blocks, words = documents.report(10)
    with opened(bench, home, "short.fodt", documents.text(blocks), "4,778 words"), Server(rig, "L0") as idle:
        assert whole_text(idle) == words
        part = idle.ok("touche_read", range="lines 9-11")
        assert (part["text"], part["lines"]) == ("Item | Sum\nTea 1 | \nCafé | 4", words.count("\n") + 1)


def test_a_text_of_fifty_pages_is_read_whole(bench, home, rig, daimon):
    blocks, words = documents.report(50)
    with opened(bench, home, "long.fodt", documents.text(blocks), "21,481 words"):
        with Server(rig, "L0") as idle:
            assert "only when they are in view" in idle.ok("touche_read")["truncated"]
        assert whole_text(daimon) == words
        assert "Page 1, paragraph 0." in daimon.ok("touche_tree")["tree"]


def test_every_slide_is_read_and_the_first_one_is_shown_again(bench, home, daimon):
    slides = [[f"Title {n}", f"Body of {n}"] for n in range(1, 16)]
    with opened(bench, home, "talk.fodp", documents.slides(slides), "Body of 1"):
        first = daimon.ok("touche_read")
        assert (first["text"], "only slide 1 of 15" in first["truncated"]) == ("Title 1\nBody of 1", True)
        assert whole_text(daimon) == "\f".join(map("\n".join, slides))
        assert daimon.ok("touche_read")["text"] == first["text"]


def test_a_pdf_is_read_whole_and_by_page(bench, home, daimon):
    pages = [[f"Page {page} line {line}" for line in range(30)] for page in range(1, 51)]
    with opened(bench, home, "paper.pdf", documents.pdf(pages), "Page 1 line 0", ["evince"]):
        assert whole_text(daimon) == "\f".join(map("\n".join, pages))
        part = daimon.ok("touche_read", range="page 37")
        assert (part["text"], part["pages"]) == ("\n".join(pages[36]), 50)
        assert "only 50 pages" in daimon.call("touche_read", range="page 51")["message"]


class TestSheet:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def calc(bench, home):
        with opened(bench, home, "sums.fods", documents.sheets(HIDDEN, First=ROWS), "n2"):
            yield

    def test_its_used_range_is_read_past_gaps_with_hidden_rows_marked(self, daimon):
        replies = read_all(daimon)
        assert [row for reply in replies for row in reply["rows"]] == ROWS
        assert replies[0]["used_range"] in ("A1:G300", "1:300")
        assert [number for reply in replies for number in reply.data.get("hidden_rows", ())] == HIDDEN

    def test_a_range_marks_its_hidden_rows(self, daimon):
        reply = daimon.ok("touche_read", range="A2:B5")
        assert (reply["rows"], reply["hidden_rows"]) == ([row[:2] for row in ROWS[1:5]], [3, 4])
        assert whole_rows(daimon, range="G250") == [["stray"]]

    def test_the_selection(self, daimon, rig):
        rig.tool("xdotool", "key", "ctrl+Home", "shift+Right", "shift+Down")
        reply = wait_for(lambda: (r := daimon.ok("touche_read", range="selection"))["rows"][1:] and r)
        assert (reply["selection"], reply["rows"]) == ("A1:B2", [["Id", "Name"], ["2", "n2"]])
