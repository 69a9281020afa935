"""The macOS rig. It drives the desktop that it runs on, which should be a CI runner's. It has not run yet."""

import contextlib
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ApplicationServices
import psutil
import Quartz

from daimon.model.geometry import Display, Rect
from daimon.model.prompts import DIALOG_TITLE
from tests.support.rig import DAIMON, Rig

# The letters are those of a US keyboard, which a runner has.
_KEYS = {letter: code for code, letter in enumerate("asdfhgzxcv bqweryt             ou ip lj k    nm")}
_KEYS |= {"return": 36, "escape": 53, "cmd": 55, "shift": 56, "alt": 58, "ctrl": 59}
_FLAGS = {
    "cmd": Quartz.kCGEventFlagMaskCommand,
    "shift": Quartz.kCGEventFlagMaskShift,
    "alt": Quartz.kCGEventFlagMaskAlternate,
    "ctrl": Quartz.kCGEventFlagMaskControl,
}


def _displays():
    def display(index, number):
        (corner, size), mode = Quartz.CGDisplayBounds(number), Quartz.CGDisplayCopyDisplayMode(number)
        scale = Quartz.CGDisplayModeGetPixelWidth(mode) / Quartz.CGDisplayModeGetWidth(mode)
        return Display(index, Rect(*map(round, (*corner, *size))), scale)

    _, numbers, _ = Quartz.CGGetActiveDisplayList(16, None, None)
    return tuple(display(index, number) for index, number in enumerate(numbers))


def _post(event, flags=0):
    Quartz.CGEventSetFlags(event, flags)
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
    time.sleep(0.02)  # as a hand would, and posting does not wait


class MacRig(Rig):
    name = platform = "macos"
    displays = _displays()
    # AppKit's controls always have a tree.
    lacks = frozenset({"sharing", "holding", "treeless"})

    def __enter__(self):
        assert os.environ.get("CI"), "These tests take over the desktop. Set CI=1 to allow that."
        with contextlib.ExitStack() as exits:
            self.folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
            installed = self.bundle(Path.home() / "Applications", "Launched", "Launched --alone")
            exits.callback(shutil.rmtree, installed)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error):
        self._exits.close()

    def bundle(self, folder, name, arguments='"$@"'):
        """An application is known by the bundle around its executable, so each stage gets a Python."""
        bundle = folder / f"{name}.app"
        programs = bundle / "Contents" / "MacOS"
        programs.mkdir(parents=True)
        python = shutil.copy(psutil.Process().exe(), programs / name.lower())
        imports = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
        command = ["env", f"PYTHONHOME={sys.base_prefix}", f"PYTHONPATH={imports}", str(python)]
        start = programs / "start"
        start.write_text(f"#!/bin/sh\nexec {shlex.join(command)} -m tests.macos.stage {arguments}\n")
        start.chmod(0o755)
        info = {
            "CFBundleExecutable": start.name,
            "CFBundleIdentifier": f"test.daimon.{name.lower()}",
            "CFBundleName": name,
            "CFBundlePackageType": "APPL",
            "LSAppNapIsDisabled": True,
            "NSHighResolutionCapable": True,
        }
        (bundle / "Contents" / "Info.plist").write_bytes(plistlib.dumps(info))
        # The copy's signature names the bundle that it came from.
        subprocess.run(["codesign", "--force", "--sign", "-", python], check=True)
        return bundle

    def daimon(self, data):
        return [DAIMON], dict(os.environ) | {"DAIMON_DATA_DIR": str(data)}

    def start_stage(self, arguments, tree):
        bundle = self.folder / f"{arguments[0]}.app"
        if not bundle.exists():
            self.bundle(self.folder, arguments[0])
        command = [bundle / "Contents" / "MacOS" / "start", *arguments]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def activate(self, stage, window):
        """Since macOS 14, an application's own request to be active may be turned down."""
        application = ApplicationServices.AXUIElementCreateApplication(stage.pid)
        ApplicationServices.AXUIElementSetAttributeValue(application, "AXFrontmost", True)

    def press(self, chord):
        names = chord.split("+")
        for count, name in enumerate(names, 1):
            _post(Quartz.CGEventCreateKeyboardEvent(None, _KEYS[name], True), self._flags(names[:count]))
        for count, name in reversed(list(enumerate(names))):
            _post(Quartz.CGEventCreateKeyboardEvent(None, _KEYS[name], False), self._flags(names[:count]))

    def _flags(self, held):
        return sum(_FLAGS.get(name, 0) for name in held)

    def click(self, x, y):
        for kind in (Quartz.kCGEventMouseMoved, Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp):
            _post(Quartz.CGEventCreateMouseEvent(None, kind, (x, y), Quartz.kCGMouseButtonLeft))

    def asking(self):
        windows = Quartz.CGWindowListCopyWindowInfo(
            Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID
        )
        return any(window.get(Quartz.kCGWindowName) == DIALOG_TITLE for window in windows)


RIGS = [MacRig]
