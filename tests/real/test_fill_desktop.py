"""Text arrives as given in desktop programs that would complete, correct or indent it."""

import re
import shlex
from urllib.parse import urlsplit

from tests.guard.bench import click, key, menu, shown, step, write
from tests.guard.test_office import SHEET
from tests.real import documents
from tests.real.test_fill import CODE
from tests.support.applications import site, thunderbird
from tests.support.waiting import wait_equal, wait_for

OFFICE = ("env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo")
LETTER = """<?xml version="1.0"?><office:document office:version="1.3"
xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text><text:p/>
</office:text></office:body></office:document>"""
FORM = """
import tkinter as tk
root = tk.Tk(); root.title("Bare form"); values = [tk.StringVar(value="old") for _ in range(2)]
for row, (label, value) in enumerate(zip(["Width", "Family name"], values)):
    tk.Label(root, text=label).grid(row=row, column=0, sticky="w", padx=8, pady=6)
    tk.Entry(root, textvariable=value).grid(row=row, column=1, padx=8)
    value.trace_add("write", lambda *_: open("form.txt", "w").write("/".join(v.get() for v in values)))
root.mainloop()
"""
GRID = """
from PyQt5.QtWidgets import *
app = QApplication([]); window = QWidget(); window.setWindowTitle("Parts"); window.resize(900, 400)
table, drawing, layout = QTableWidget(1, 2), QWidget(), QHBoxLayout(window)
for column, words in enumerate(["Bolt", "75"]):
    table.setItem(0, column, QTableWidgetItem(words))
table.item(0, 0).setFlags(table.item(0, 0).flags() & ~2)
table.itemChanged.connect(lambda item: open("grid.txt", "w").write(item.text()))
drawing.setAccessibleName("Plan")
layout.addWidget(table, 1); layout.addWidget(drawing, 2); window.show(); app.exec()
"""
SUMS = """
from PyQt5.QtWidgets import *
class Line(QPlainTextEdit):
    def keyPressEvent(self, event):
        if event.text() != "\\r":
            return super().keyPressEvent(event)
        name = QInputDialog.getText(self, "Keep", "Enter the new name:")[0]
        open("sum.txt", "w").write(name + "=" + self.toPlainText())
app = QApplication([]); window = QMainWindow(); window.setWindowTitle("Sums")
line = Line(); line.setFixedSize(400, 30); window.setCentralWidget(line)
window.show(); app.exec()
"""


def paragraphs(file):
    found = re.findall(r"<text:p\b[^>]*(?<!/)>(.+?)</text:p>", file.read_text().partition("<office:body>")[2])
    return [re.sub("<[^>]+>", "", text).replace("&quot;", '"') for text in found]


def test_a_sheet_neither_completes_nor_corrects(bench, home):
    file = home / "names.fods"
    file.write_text(SHEET)
    with bench.running(*OFFICE, file, title="names"):
        bench.run(bench.l2, shown(label="A1"), write("Annabel\nBob\nAnna\nB\nteh i TWo\nAnn"), key("return"))
        # The cell is open for editing, with the caret before its old text.
        bench.run(bench.l2, click("A2"), key("f2"), key("home"), step("main_fill", label="A2", value="An"))
        bench.run(bench.l2, key("ctrl+s"))
        wait_equal(lambda: paragraphs(file), ["Annabel", "An", "Anna", "B", "teh i TWo", "Ann"], 30)


def test_a_cell_of_a_qt_table_beside_a_drawing(bench, daimon, home):
    with bench.running("/usr/bin/python3", "-c", GRID, title="Parts"):
        bench.run(daimon, shown(label="75"), step("main_fill", label="75", value="8 (é)"))
        wait_equal((home / "grid.txt").read_text, "8 (é)")
        daimon.call("main_fill", label="Bolt", value="Nut").expect("invalid_arguments")
        assert "only drawn" in daimon.ok("touche_read")["truncated"]


def test_a_calculators_line_is_entered_and_a_dialogs_only_field_needs_no_whole_label(bench, home):
    with bench.running("/usr/bin/python3", "-c", SUMS, title="Sums"):
        name = step("main_fill", label="Name", value="root")
        bench.run(bench.l2, shown(role="textbox"), write("sqrt(4)\n"), name, click("OK"))
        wait_for((home / "sum.txt").exists)
        wait_equal((home / "sum.txt").read_text, "root=sqrt(4)")


def test_a_word_processor_does_not_correct(bench, home):
    file, lines = home / "letter.fodt", ['teh i TWo "quoted" -- 1/2', "1. first", "last"]
    file.write_text(LETTER)
    with bench.running(*OFFICE, file, title="letter"):
        bench.run(
            bench.l2, shown(role="document"), write("\n".join(lines)), write(" teh. end"), key("ctrl+s")
        )
        wait_equal(lambda: paragraphs(file), [*lines[:2], "last teh. end"], 30)


def test_a_word_processors_table_does_not_correct_and_a_paragraph_is_filled_alone(bench, home):
    file = home / "table.fodt"
    file.write_text(documents.text(["First", [["old", ""]], "Last"]))
    with bench.running(*OFFICE, file, title="table"):
        bench.run(bench.l2, shown(text="Last"), step("main_fill", label="First", value="one\ntwo"))
        bench.run(
            bench.l2, step("main_fill", label="old", value="teh"), write(" i\tadn\tteh\tb"), key("ctrl+s")
        )
        wait_equal(lambda: paragraphs(file), ["one", "two", "teh i", "adn", "teh", "b", "Last"], 30)


def test_calcs_name_box_and_the_drop_downs_in_sort(bench, daimon, home):
    file = home / "towns.fods"
    file.write_text(documents.sheets(Towns=[["Ann", "Rome"], ["Bob", "Lima"]]))
    with bench.running(*OFFICE, file, title="towns"):
        bench.run(daimon, shown(text="Lima"), step("main_fill", label="Name Box", value="A3"), key("return"))
        bench.run(daimon, shown(label="A3"), write("Cy\tOslo\n"), click("A1"), menu("Data", "Sort"))
        bench.run(daimon, shown(label="Sort Key 1", role="combobox"))
        daimon.call("main_fill", label="Sort Key 1", value="Z").expect("invalid_arguments")
        assert daimon.ok("main_fill", label="Sort Key 1", value="B")["result"]["previous"] == "A"
        assert 'combobox "Sort Key 2" ="- undefined -"' in daimon.ok("touche_tree")["tree"]
        bench.run(daimon, click("OK"), key("ctrl+s"))
        wait_equal(lambda: paragraphs(file), ["Bob", "Lima", "Cy", "Oslo", "Ann", "Rome"], 30)


def test_typing_after_each_jump_by_calcs_name_box(bench, daimon, home):
    file = home / "jumps.fods"
    file.write_text(documents.sheets(Towns=[["Rome"]]))
    towns = ["Lima", "Oslo", "Bern", "Kyiv", "Doha"]
    with bench.running(*OFFICE, file, title="jumps"):
        bench.run(daimon, shown(text="Rome"))
        for row, town in enumerate(towns, 2):
            jump = step("main_fill", label="Name Box", value=f"A{row}")
            bench.run(daimon, jump, key("return"), shown(label=f"A{row}"), write(f"{town}\n"))
        bench.run(daimon, key("ctrl+s"))
        wait_equal(lambda: paragraphs(file), ["Rome", *towns], 30)


def test_a_slides_placeholders(bench, home):
    file = home / "talk.fodp"
    file.write_text(documents.slides([["Opening"]], placeholders=("title", "outline")))
    with bench.running(*OFFICE, file, title="talk"):
        fields = {"Title": "teh plan", "Click to add Text": "one\ntwo"}
        fills = (step("main_fill", label=label, value=value) for label, value in fields.items())
        bench.run(bench.l2, shown(text="Opening"), *fills, key("ctrl+s"))
        wait_equal(lambda: paragraphs(file), ["Opening", "teh plan", "one", "two"], 30)


def test_a_message_body_is_filled_and_typed_into(bench, home):
    with site("") as (address, _):
        command = thunderbird(home, urlsplit(address).port)
        with bench.running(*command, title="Local Folders"):
            bench.run(bench.l2, shown(label="New Message"), click("New Message"), shown(window_title="Write"))
            body = step("main_fill", label="Message body", value="Dear Ada,\nIt works")
            bench.run(bench.l2, shown(label="Message body"), body, write(" (at last), thanks to you."))
            bench.run(bench.l2, key("ctrl+a"), key("ctrl+c"))

            def copied():
                return bench.rig.tool("xclip", "-o", "-selection", "clipboard", check=False).split()

            wait_equal(copied, ["Dear", "Ada,", "It", "works", "(at", "last),", "thanks", "to", "you."])


def test_an_editor_does_not_indent_twice(bench, home):
    file = home / "greet.py"
    file.write_text("")
    with bench.running("geany", "--new-instance", file, title="greet.py"):
        bench.run(bench.l2, shown(role="textbox"), write(CODE), key("ctrl+s"))
        wait_equal(file.read_text, CODE)


def test_hashes_in_a_terminal_are_exact_or_marked(bench, daimon):
    lines = ["58ab846f Mend the lift", "0ade7c2c notes_v1.txt", "c1dfd96e O0l1I"]
    show = ("-T", "Hashes", "-e", "sh", "-c", f"printf '%s\\n' {shlex.join(lines)}; sleep 99")

    def read():
        found = daimon.ok("vue_read", window_title="Hashes")["lines"]
        return [(line["text"], "unsure" in line) for line in found if len(line["text"]) > 12]

    with bench.running("xterm", "-fn", "fixed", *show, title="Hashes"):
        wait_equal(read, [(line, False) for line in lines])
    with bench.running("xterm", "-fa", "DejaVu Sans Mono", "-fs", "10", *show, title="Hashes"):
        wait_equal(lambda: [unsure for _, unsure in read()], [True] * 3)


def test_with_no_tree_the_field_beside_the_label_is_filled(bench, home):
    with bench.running("/usr/bin/python3", "-c", FORM, title="Bare form"):
        fields = {"Family name": "Love lace", "Width": "640"}
        bench.run(bench.l2, shown(text="Family name"))
        bench.run(bench.l2, *(step("main_fill", label=label, value=value) for label, value in fields.items()))
        wait_equal((home / "form.txt").read_text, "640/Love lace")
