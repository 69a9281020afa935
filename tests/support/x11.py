"""The X11 rig: a virtual desktop, with xdotool as the person's hands."""

import contextlib
import shlex
import subprocess
from pathlib import Path

from daimon.backends.linux.virtual import VirtualDesktop
from daimon.model.geometry import Display, Rect
from daimon.model.prompts import DIALOG_TITLE
from daimon.store.input_stamp import InputStamp
from tests.support.rig import DAIMON, GTK_STAGE, Rig
from tests.support.waiting import wait_for

_KEYSYMS = {"escape": "Escape", "return": "Return", "capslock": "Caps_Lock"}
_INPUT = {"key", "keydown", "keyup", "type", "mousemove", "mousedown", "mouseup", "click"}


def install_launched(home: Path):
    """A stage that `main_launch` can start. Its input stays open for as long as it lives."""
    folder = home / ".local/share/applications"
    folder.mkdir(parents=True, exist_ok=True)
    script = folder / "launched"
    script.write_text(f'#!/bin/sh\nmkfifo "$0.$$"\nexec {shlex.join(GTK_STAGE)} Launched <>"$0.$$"\n')
    script.chmod(0o755)
    entry = f"[Desktop Entry]\nType=Application\nName=Launched\nExec={script}\nStartupWMClass=launched\n"
    (folder / "launched.desktop").write_text(entry)


class X11Rig(Rig):
    name = "x11"
    displays = (Display(0, Rect(0, 0, 1920, 1080)), Display(1, Rect(1920, 0, 1280, 1024)))

    def __enter__(self):
        whole = self.displays[0].bounds.hull(self.displays[-1].bounds)
        self.desktop = VirtualDesktop((whole.width, whole.height)).__enter__()
        self.env = self.desktop.env
        self.stamp = InputStamp(self.env["DISPLAY"].replace(":", "x11-"))
        for display in self.displays:
            x, y, width, height = display.bounds
            name, output = ("*main", "screen") if display.index == 0 else (f"side{display.index}", "none")
            shape = f"{width}/{round(width * 25.4 / 96)}x{height}/{round(height * 25.4 / 96)}+{x}+{y}"
            self.tool("xrandr", "--setmonitor", name, shape, output)
        install_launched(Path(self.env["HOME"]))
        return self

    def __exit__(self, *error):
        self.desktop.__exit__(*error)

    def tool(self, *argv, check=True):
        """Runs a program on this desktop to its end, and returns what it printed."""
        words = [str(word) for word in argv]
        with self.setting_up() if words[0] == "xdotool" and _INPUT & set(words) else contextlib.nullcontext():
            return subprocess.run(words, env=self.env, check=check, capture_output=True, text=True).stdout

    def window_named(self, pattern):
        """The id of a showing window. A search fails when any window closes during it."""
        search = ("xdotool", "search", "--onlyvisible", "--name", pattern)
        return wait_for(lambda: self.tool(*search, check=False).split(), f"a window named {pattern}")[0]

    def daimon(self, data):
        return [DAIMON], self.env | {"DAIMON_DATA_DIR": str(data)}

    def start_stage(self, arguments, tree):
        env = self.env if tree else self.env | {"NO_AT_BRIDGE": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None}
        return self.desktop.run([*GTK_STAGE, *arguments], env=env, **pipes)

    def activate(self, stage, window):
        def active():
            if not (found := stage.windows()[window]["active"]):
                # The search fails when any window closes during it.
                self.tool(
                    "xdotool", "search", "--name", f"^{stage.title(window)}$", "windowactivate", check=False
                )
            return found

        wait_for(active, f"{stage.title(window)} to be active")

    def press(self, chord):
        self.tool("xdotool", "key", "--delay", 0, _KEYSYMS.get(chord, chord))

    def click(self, x, y):
        self.tool("xdotool", "mousemove", x, y, "mousedown", 1, "mouseup", 1)

    def type_as_person(self, text):
        subprocess.run(["xdotool", "type", "--delay", "40", text], env=self.env, check=True)

    def pointer(self):
        return self.tool("xdotool", "getmouselocation").split()[:2]

    def asking(self):
        return self.tool("xdotool", "getwindowfocus", "getwindowname", check=False).strip() == DIALOG_TITLE


class OneDisplay(X11Rig):
    displays = X11Rig.displays[:1]


RIGS = [X11Rig]
