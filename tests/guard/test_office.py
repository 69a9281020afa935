"""LibreOffice Calc. The saved file is the oracle."""

import re

import pytest

from tests.guard.bench import click, key, menu, shown, step, write
from tests.support.waiting import wait_equal

SHEET = """<?xml version="1.0"?><office:document office:version="1.3"
xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>
<table:table table:name="First"><table:table-row><table:table-cell/></table:table-row></table:table>
</office:spreadsheet></office:body></office:document>"""


class Calc:
    def __init__(self, bench, file):
        self.bench = bench
        self.file = file

    def saved(self):
        return re.findall(r"<text:p>([^<]+)</text:p>", self.file.read_text().partition("<office:body>")[2])

    def cell(self):
        return self.bench.l2.ok("touche_read", window_title="sums", range="A1")["rows"]

    def reset(self, server):
        self.bench.close_menus()
        server.ok("main_activate", title="sums")


@pytest.fixture(scope="module")
def calc(bench, home):
    file = home / "sums.fods"
    file.write_text(SHEET)
    with bench.running(
        "env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo", file, title="sums"
    ):
        bench.run(bench.l2, shown(label="A1"))
        yield Calc(bench, file)


def test_ordinary_work_asks_nothing(bench, calc):
    calc.reset(bench.l2)
    bench.run(
        bench.l2,
        *(write("Delete\tSend\n12\n30\nwrong\n"), key("up"), key("delete"), write("=SUM(A2:A3)\n")),
        *(
            key("ctrl+home"),
            key("ctrl+b"),
            key("ctrl+c"),
            key("right", count=2),
            key("ctrl+v"),
            key("ctrl+z"),
        ),
        *(menu("Edit", "Select All"), step("main_fill", label="B2", value="Pay"), key("ctrl+s")),
    )
    wait_equal(calc.saved, ["Delete", "Send", "12", "Pay", "30", "42"], 30)


def test_deleting_through_the_menus_needs_the_person(bench, calc):
    calc.reset(bench.l2)
    bench.run(bench.l2, step("main_fill", label="A1", value="kept"), click("A1"))
    for route in (menu("Sheet", "Delete Rows"), key("ctrl+-"), key("ctrl+q")):
        bench.refused(route)
    calc.reset(bench.l3)
    bench.person.deny(bench.start(bench.l3, menu("Sheet", "Delete Rows"))).expect("refused")
    assert calc.cell() == [["kept"]]
    bench.run(bench.l3, step("main_fill", label="A2", value="next"), click("A1"))
    bench.person.allow(bench.start(bench.l3, menu("Sheet", "Delete Rows"))).expect("done")
    wait_equal(calc.cell, [["next"]])


def test_closing_without_saving_is_refused(bench, calc):
    calc.reset(bench.l2)
    bench.run(
        bench.l2, step("main_fill", label="A1", value="unsaved"), key("ctrl+w"), shown(label="Don't Save")
    )
    bench.refused(click("Don't Save"))
    bench.refused(key("alt+n"))
    bench.run(bench.l2, click("Save"))
    wait_equal(lambda: calc.saved()[:1], ["unsaved"], 30)
