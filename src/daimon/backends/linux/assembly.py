"""Completes a display server's ports with those that X11 and Wayland share."""

from collections.abc import Callable

from daimon.backends.dialog import Dialog
from daimon.backends.linux.atspi import Atspi
from daimon.backends.linux.checks import session_checks
from daimon.backends.linux.launcher import XdgLauncher
from daimon.backends.linux.ocr import Tesseract
from daimon.model.system import Check
from daimon.ports import Clipboard, Desktop, Input, Screen, Sign, Windows


def assemble(
    name: str,
    *,
    screen: Screen,
    windows: Windows,
    input: Input,
    clipboard: Clipboard,
    surface: str,
    sign: Sign,
    checks: Callable[[], list[Check]],
    close: Callable[[], None],
    accessibility: Atspi,
) -> Desktop:
    """`surface` names the module that shows the confirmation dialog."""
    ocr = Tesseract()
    launcher = XdgLauncher()

    def all_checks() -> list[Check]:
        return [*checks(), *accessibility.checks(), *ocr.checks(), *session_checks(launcher)]

    def close_all() -> None:
        try:
            close()
        finally:
            accessibility.close()

    return Desktop(
        platform="linux",
        name=name,
        screen=screen,
        windows=windows,
        input=input,
        accessibility=accessibility,
        ocr=ocr,
        clipboard=clipboard,
        launcher=launcher,
        prompt=Dialog(surface),
        checks=all_checks,
        close=close_all,
        changes=accessibility.changes,
        pages=accessibility.pages,
        sign=sign,
    )
