"""Puts the ports together."""

import sys

assert sys.platform == "win32"

from daimon.backends.dialog import Dialog
from daimon.backends.windows import checks, session
from daimon.backends.windows.accessibility import Accessibility
from daimon.backends.windows.clipboard import Clipboard
from daimon.backends.windows.input import Input
from daimon.backends.windows.launcher import Launcher
from daimon.backends.windows.observer import Observer
from daimon.backends.windows.ocr import Ocr
from daimon.backends.windows.screen import Screen
from daimon.backends.windows.sign import Sign
from daimon.backends.windows.windows import Windows
from daimon.ports import Desktop


def assemble() -> Desktop:
    observer, sign = Observer(), Sign()
    screen, hands, accessibility, ocr = Screen(), Input(), Accessibility(observer.events), Ocr()

    def close() -> None:
        hands.close()
        screen.close()
        observer.close()
        sign.close()

    return Desktop(
        platform="windows",
        name=session.name(),
        screen=screen,
        windows=Windows(observer),
        input=hands,
        accessibility=accessibility,
        ocr=ocr,
        clipboard=Clipboard(),
        launcher=Launcher(),
        prompt=Dialog("daimon.backends.windows.surface"),
        checks=lambda: checks.run(screen, hands, ocr),
        close=close,
        changes=observer.events.changes,
        pages=accessibility.pages,
        sign=sign,
    )
