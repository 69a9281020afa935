"""A short job in each of two desktop programs. The file is the oracle."""

import contextlib
import zipfile

from tests.guard.bench import click, key, menu, shown, step
from tests.support.waiting import wait_equal

DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><rect width="40" height="40"/></svg>'
)


def test_inkscape_duplicates_a_shape(bench, home):
    (file := home / "shapes.svg").write_text(DRAWING)
    with bench.running("inkscape", file, title="shapes.svg"):
        bench.run(
            bench.l2,
            shown(label="Edit"),
            menu("Edit", "Select All"),
            menu("Edit", "Duplicate"),
            key("ctrl+s"),
        )
        wait_equal(lambda: file.read_text().count("<rect"), 2)


def test_file_roller_renames_a_member(bench, home):
    def members():
        with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    with zipfile.ZipFile(file := home / "papers.zip", "w") as archive:
        archive.writestr("draft.txt", "Draft")
        archive.writestr("other.txt", "Other")
    with bench.running("file-roller", file, title="papers.zip"):
        bench.run(
            bench.l2,
            shown(label="draft.txt"),
            click("draft.txt"),
            key("f2"),
            shown(label="New file name"),
            step("main_fill", label="New file name", value="final.txt"),
            click("Rename", role="button"),
        )
        wait_equal(members, {"final.txt": b"Draft", "other.txt": b"Other"})
