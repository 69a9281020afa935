"""Text arrives as given in desktop programs that would complete, correct or indent it."""

import re

from tests.guard.bench import click, key, shown, step, write
from tests.guard.test_office import SHEET
from tests.real.test_fill import CODE
from tests.support.waiting import wait_equal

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


def test_a_word_processor_does_not_correct(bench, home):
    file, lines = home / "letter.fodt", ['teh i TWo "quoted" -- 1/2', "1. first", "last"]
    file.write_text(LETTER)
    with bench.running(*OFFICE, file, title="letter"):
        bench.run(
            bench.l2, shown(role="document"), write("\n".join(lines)), write(" teh. end"), key("ctrl+s")
        )
        wait_equal(lambda: paragraphs(file), [*lines[:2], "last teh. end"], 30)


def test_an_editor_does_not_indent_twice(bench, home):
    file = home / "greet.py"
    file.write_text("")
    with bench.running("geany", "--new-instance", file, title="greet.py"):
        bench.run(bench.l2, shown(role="textbox"), write(CODE), key("ctrl+s"))
        wait_equal(file.read_text, CODE)


def test_with_no_tree_the_field_beside_the_label_is_filled(bench, home):
    with bench.running("/usr/bin/python3", "-c", FORM, title="Bare form"):
        fields = {"Family name": "Love lace", "Width": "640"}
        bench.run(bench.l2, *(step("main_fill", label=label, value=value) for label, value in fields.items()))
        wait_equal((home / "form.txt").read_text, "640/Love lace")
