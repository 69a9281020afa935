"""The foreign signatures, and what the doctor makes of this system."""

import ctypes
import re
from pathlib import Path

import pytest
import win32con

from daimon.backends.windows import api, constants, processes
from tests.windows.stage.menus import UNDER_WINE

SIZES = {
    "INPUT": 40,
    "MOUSEINPUT": 32,
    "KEYBDINPUT": 24,
    "LASTINPUTINFO": 8,
    "ANIMATIONINFO": 8,
    "MONITORINFO": 40,
    "WINDOWINFO": 60,
    "WINDOWPLACEMENT": 44,
    "GUITHREADINFO": 72,
    "WNDCLASSW": 72,
    "BITMAPINFOHEADER": 40,
}


def test_structures_have_the_sizes_of_the_sdk():
    assert {name: ctypes.sizeof(getattr(api, name)) for name in SIZES} == SIZES
    assert (api.WTSINFOEXW.SessionState.offset, api.WTSINFOEXW.SessionFlags.offset) == (12, 16)


def test_constants_agree_with_pywin32():
    # pywin32 has QS_ALLINPUT as it was before touch screens.
    shared = [name for name in vars(constants) if name.isupper() and hasattr(win32con, name)]
    differing = [name for name in shared if (getattr(constants, name) - getattr(win32con, name)) % 2**32]
    assert len(shared) > 200
    assert differing == ["QS_ALLINPUT"]


def test_the_table_is_whole_and_has_nothing_spare():
    table = Path(api.__file__)
    code = "".join(path.read_text("utf-8") for path in table.parent.rglob("*.py") if path != table)
    bound = re.findall(r'^(\w+) = _bind\(\s*"\w+\.(\w+)"', table.read_text("utf-8"), re.MULTILINE)
    assert [name for name, symbol in bound if name != symbol or f"api.{name}" not in code] == []
    assert [name for name in vars(constants) if name[0] != "_" and f"c.{name}" not in code] == []
    assert not re.search(r"windll|WinDLL", code)


def test_a_checked_function_raises():
    with pytest.raises(OSError, match="WinError"):
        api.OpenProcess(constants.PROCESS_QUERY_LIMITED_INFORMATION, False, 0x7FFFFFF0)
    assert processes.names(0x7FFFFFF0) == ()


def test_the_doctor(ports):
    failed = {check.name: check.remedy for check in ports.checks() if not check.ok}
    assert set(failed) == ({"accessibility", "ocr"} if UNDER_WINE else set())
    assert all(failed.values())
