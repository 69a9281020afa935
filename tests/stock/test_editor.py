"""Notepad or TextEdit, which Daimon's tests did not write. The saved file is the oracle."""

import os
from pathlib import Path

import psutil

from daimon.model.diagnostics import ignoring
from tests.support.client import Server
from tests.support.waiting import wait_for

TEXT = "Noted 42 times"


def test_a_note_is_typed_and_saved(rig, enter, tmp_path):
    editor, modifier = "TextEdit", "cmd"
    if rig.platform == "windows":
        # Its entry in the Start menu differs from one edition to the next.
        editor, modifier = "Stock Notepad", "ctrl"
        enter(rig.shortcut(editor, str(Path(os.environ["SYSTEMROOT"], "System32", "notepad.exe"))))
    note = tmp_path / "stock note.txt"
    note.write_text("")
    daimon = enter(Server(rig, "L2"))
    window = daimon.ok("main_launch", app=editor, open=str(note))["result"]["window"]
    try:
        assert "stock note" in window["title"]
        daimon.ok("main_type", text=TEXT, window_pid=window["pid"])
        daimon.ok("main_key", key=f"{modifier}+s", window_pid=window["pid"])
        wait_for(lambda: note.read_text("utf-8-sig") == TEXT, "the note to be saved")
    finally:
        with ignoring(psutil.NoSuchProcess):
            psutil.Process(window["pid"]).kill()
