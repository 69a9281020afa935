"""The Windows rig. It drives the desktop that it runs on: that of scripts/test-wine, or a CI runner's."""

import contextlib
import ctypes
import os
import shutil
import site
import subprocess
import sys
import tempfile
from pathlib import Path

import comtypes.client
import win32api
import win32con
import win32gui
from comtypes.persist import IPersistFile
from comtypes.shelllink import IShellLinkW, ShellLink
from win32com.shell import shell, shellcon

import daimon
from daimon.model.geometry import Display, Rect
from daimon.model.prompts import DIALOG_TITLE
from tests.support.rig import Rig
from tests.windows.stage.menus import UNDER_WINE

ctypes.WinDLL("shcore").SetProcessDpiAwareness(2)

_IMPORTS = [str(Path(__file__).parents[2]), str(Path(daimon.__file__).parents[1])]
_STAGE = ["-m", "tests.windows.stage"]
KEYS = {
    "alt": win32con.VK_MENU,
    "ctrl": win32con.VK_CONTROL,
    "shift": win32con.VK_SHIFT,
    "escape": win32con.VK_ESCAPE,
    "return": win32con.VK_RETURN,
}


def _displays():
    if UNDER_WINE:  # as scripts/test-wine lays them out
        return Display(0, Rect(0, 0, 1280, 800)), Display(1, Rect(-1280, -100, 1280, 800))
    monitors = sorted(
        (Rect.between(*rect) for *_, rect in win32api.EnumDisplayMonitors()),
        key=lambda r: (r[:2] != (0, 0), r),
    )
    return tuple(Display(index, bounds) for index, bounds in enumerate(monitors))


class WindowsRig(Rig):
    name = platform = "windows"
    displays = _displays()
    # Standard controls always have a tree.
    lacks = frozenset({"sharing", "holding", "closed_menus", "treeless", "tracking", *["ocr"] * UNDER_WINE})

    def __enter__(self):
        assert UNDER_WINE or os.environ.get("CI"), (
            "These tests take over the desktop. Set CI=1 to allow that."
        )
        with contextlib.ExitStack() as exits:
            self.folder = Path(exits.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            self._copy_python()
            exits.enter_context(
                self.shortcut("Launched", self.program("launched"), f"{' '.join(_STAGE)} Launched --alone")
            )
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error):
        self._exits.close()

    def _copy_python(self):
        """An application is known by its executable, so each stage gets its own."""
        home, packages = Path(sys.base_prefix), self.folder / "Lib" / "site-packages"
        packages.mkdir(parents=True)
        (self.folder / "Scripts").mkdir()
        for library in (
            *home.glob("python3*.dll"),
            *home.glob("vcruntime*.dll"),
            *home.glob("Library/bin/ffi*.dll"),
        ):
            shutil.copy(library, self.folder / "Scripts")
        (self.folder / "pyvenv.cfg").write_text(
            f"home = {home}\ninclude-system-site-packages = false\n", "utf-8"
        )
        lines = [f"import site; site.addsitedir({path!a})" for path in (*site.getsitepackages(), *_IMPORTS)]
        (packages / "tests.pth").write_text("\n".join(lines))

    def program(self, name):
        path = self.folder / "Scripts" / f"{name}.exe"
        return str(path if path.exists() else shutil.copy(Path(sys.base_prefix) / "pythonw.exe", path))

    @contextlib.contextmanager
    def shortcut(self, name, program, arguments=""):
        """In the Start menu."""
        link = comtypes.client.CreateObject(ShellLink, interface=IShellLinkW)
        link.SetPath(program)
        link.SetArguments(arguments)
        path = Path(shell.SHGetFolderPath(0, shellcon.CSIDL_PROGRAMS, None, 0)) / f"{name}.lnk"
        link.QueryInterface(IPersistFile).Save(str(path), True)
        try:
            yield
        finally:
            path.unlink()

    def daimon(self, data):
        env = {"DAIMON_DATA_DIR": str(data), "PYTHONPATH": _IMPORTS[1]}
        return [sys.executable, "-c", "from daimon.cli import main; main()"], dict(os.environ) | env

    def start_stage(self, arguments, tree):
        command = [self.program(arguments[0].lower()), *_STAGE, *arguments]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=sys.__stderr__)

    def key(self, name, down):
        code = KEYS.get(name) or ord(name.upper())
        win32api.keybd_event(code, win32api.MapVirtualKey(code, 0), 0 if down else win32con.KEYEVENTF_KEYUP)

    def press(self, chord):
        for name in chord.split("+"):
            self.key(name, True)
        for name in reversed(chord.split("+")):
            self.key(name, False)

    def click(self, x, y):
        win32api.SetCursorPos((x, y))
        win32api.mouse_event(win32con.MOUSEEVENTF_LEFTDOWN, 0, 0)
        win32api.mouse_event(win32con.MOUSEEVENTF_LEFTUP, 0, 0)

    def asking(self):
        return win32gui.GetWindowText(win32gui.GetForegroundWindow()) == DIALOG_TITLE


RIGS = [WindowsRig]
