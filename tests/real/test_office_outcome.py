"""Outcomes in LibreOffice Impress, started as an assistant would start it."""

import psutil
import pytest

from tests.guard.bench import click, menu, shown, step
from tests.support.processes import end_with_children

SLIDE = """<draw:page draw:name="{0}"><draw:frame svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="3cm">
<draw:text-box><text:p>{0} words</text:p></draw:text-box></draw:frame></draw:page>"""
NAMES = {"office": "office", "draw": "drawing", "text": "text", "svg": "svg-compatible"}
SPACES = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in NAMES.items())
TALK = f"""<?xml version="1.0"?><office:document office:version="1.3" {SPACES}
office:mimetype="application/vnd.oasis.opendocument.presentation"><office:body><office:presentation>
{SLIDE.format("Opening")}{SLIDE.format("Closing")}</office:presentation></office:body></office:document>"""


@pytest.fixture(scope="module")
def launched(bench, home):
    (home / "talk.fodp").write_text(TALK)
    window = bench.l2.ok("main_launch", app="LibreOffice Impress", open=str(home / "talk.fodp"))["result"][
        "window"
    ]
    yield window
    end_with_children(psutil.Process(window["pid"]))


def test_a_launch_gives_the_documents_window(launched):
    assert launched["title"].startswith("talk.fodp")


def test_a_reading_after_a_click_is_of_that_slide(bench, launched):
    tree = step("touche_tree")
    steps = bench.run(bench.l2, shown(label="Closing"), click("Closing"), tree, click("Opening"), tree)[
        "steps"
    ]
    assert ["Closing words" in steps[n]["tree"] for n in (2, 4)] == [True, False], steps[2]


def test_export_is_clicked_past_the_list_of_completions(bench, launched, home):
    (home / "taken.pdf").write_text("old")
    (home / "taken.pdf.old.pdf").write_text("older")
    name = step("main_fill", label="Name", value=str(home / "taken.pdf"))
    bench.run(bench.l2, menu("File", "Export As", "Export Directly as PDF"), name, click("Export"))
    assert bench.l2.ok("vue_wait", text="already exists", timeout=20)["met"]
    steps = bench.run(bench.l2, click("No"), click("Cancel"), step("touche_tree"))["steps"]
    assert steps[2]["window"]["title"].startswith("talk.fodp")
    assert "Slide Show" in steps[2]["tree"]
    assert (home / "taken.pdf").read_text() == "old"
