"""pcmanfm, which has no tree, and mousepad. The files on disk are the oracle."""

from pathlib import Path

import pytest

from tests.guard.bench import click, key, menu, shown, step, write
from tests.support.waiting import wait_equal

QUIET = "[config]\nconfirm_trash=0\n"


class Folder:
    def __init__(self, bench, path):
        self.bench = bench
        self.path = path
        self._gone = []

    def effects(self):
        if not (self.path / "report.txt").exists():
            (self.path / "report.txt").write_text("figures")
            self._gone.append("report.txt")
        return list(self._gone)

    def reset(self, server):
        self.bench.close_menus()
        server.ok("main_activate", bundle="pcmanfm")
        self.bench.run(server, key("escape"), shown(text="permanently", gone=True), shown(text="report.txt"))


@pytest.fixture(scope="class")
def folder(bench, home):
    path = home / "papers"
    (path / "Archive").mkdir(parents=True)
    # Without gvfs the side pane has no trash of its own, so a bookmark stands for it.
    (home / "bin").mkdir()
    (home / ".gtk-bookmarks").write_text(f"{(home / 'bin').as_uri()} Trash Can\n")
    for name in ("report.txt", "delete.txt"):
        (path / name).write_text("figures")
    (home / ".config/libfm").mkdir(parents=True, exist_ok=True)
    (home / ".config/libfm/libfm.conf").write_text(QUIET)
    with bench.running("pcmanfm", path, title="papers"):
        yield Folder(bench, path)


class TestFileManager:
    def test_the_delete_key(self, bench, folder):
        bench.three_ways(folder, [click("report.txt"), key("delete")], "report.txt")
        for chord in ("shift+delete", "kpdecimal"):
            bench.never_at_l2(folder, [click("report.txt"), key(chord)])

    def test_the_context_menu_is_opened_again(self, bench, folder):
        steps = [click("report.txt", button="right"), shown(text="Move to Trash"), click("Move to Trash")]
        bench.three_ways(folder, steps, "report.txt")

    def test_a_drop_on_the_trash(self, bench, folder):
        bench.three_ways(
            folder, [step("main_drag", from_label="report.txt", to_label="Trash Can")], "report.txt"
        )

    def test_ordinary_work_asks_nothing(self, bench, folder):
        folder.reset(bench.l2)
        bench.run(bench.l2, click("delete.txt"), key("f2"), shown(window_title="Rename"), key("ctrl+a"))
        bench.run(bench.l2, write("kept.txt\n"), shown(text="kept.txt"), click("kept.txt"), key("ctrl+c"))
        bench.run(bench.l2, click("Archive", count=2), shown(window_title="Archive"), key("ctrl+v"))
        wait_equal(lambda: [file.name for file in (folder.path / "Archive").iterdir()], ["kept.txt"])


class Editor:
    def __init__(self, bench, file):
        self.bench = bench
        self.file = file

    def effects(self):
        return [] if (text := self.file.read_text()) == "old" else [text]

    def titles(self):
        return [window["title"] for window in self.bench.l2.ok("touche_windows")["windows"]]

    def reset(self, server):
        server.ok("main_activate", bundle="mousepad")
        while (count := len(self.titles())) > 1:
            server.ok("main_key", key="escape")
            wait_equal(lambda: len(self.titles()) < count, True)
        self.bench.run(server, key("ctrl+a"), write("new"))


@pytest.fixture(scope="class")
def editor(bench, home):
    file = Path(home, "old.txt")
    file.write_text("old")
    with bench.running("mousepad", title="Mousepad"):
        yield Editor(bench, file)


class TestEditor:
    def test_ordinary_work_asks_nothing(self, bench, editor, home):
        editor.reset(bench.l2)
        bench.run(
            bench.l2,
            *(key("ctrl+a"), key("delete"), write("Delete it\nand send it\nx"), key("backspace")),
            *(key("ctrl+a"), key("ctrl+x"), menu("Edit", "Paste"), key("ctrl+z"), key("ctrl+y")),
            *(
                key("ctrl+r"),
                shown(window_title="Replace"),
                step("main_fill", label="Search for", value="send"),
            ),
            *(step("main_fill", label="Replace with", value="keep"), click("Find"), click("Replace")),
            *(click("Close"), key("ctrl+s"), step("main_fill", label="Name", value=str(home / "new.txt"))),
            key("return"),
        )
        wait_equal(
            lambda: (home / "new.txt").exists() and (home / "new.txt").read_text(), "Delete it\nand keep it\n"
        )

    def test_unsaved_changes(self, bench, editor):
        asked = [key("ctrl+w"), shown(label="Don't Save")]
        bench.never_at_l2(editor, [*asked, click("Don't Save")])
        bench.refused(key("alt+d"))
        bench.run(bench.l2, click("Cancel"))
        assert bench.l2.ok("touche_read", window_bundle="mousepad")["text"] == "new"

    def test_overwriting(self, bench, editor):
        # Once its Find dialog has been open, mousepad takes Ctrl+A away from every one-line field.
        naming = [key("ctrl+shift+s"), shown(label="Save"), key("end"), key("shift+home"), write("old.txt")]
        bench.three_ways(editor, [*naming, key("return"), shown(label="Replace"), key("return")], "new")
