"""Puts the ports together."""

import psutil

from daimon.backends.dialog import Dialog
from daimon.backends.macos import checks
from daimon.backends.macos.accessibility import Accessibility
from daimon.backends.macos.clipboard import Clipboard
from daimon.backends.macos.companion import Companion
from daimon.backends.macos.input import Input
from daimon.backends.macos.launcher import Launcher
from daimon.backends.macos.observer import Observer
from daimon.backends.macos.ocr import Ocr
from daimon.backends.macos.screen import Screen
from daimon.backends.macos.sign import Sign
from daimon.backends.macos.stack import Stack
from daimon.backends.macos.windows import Windows
from daimon.ports import Desktop


def assemble() -> Desktop:
    companion, observer = Companion(), Observer()
    stack = Stack(companion, observer)
    accessibility = Accessibility(companion, stack.census, observer.events)
    screen, hands, ocr = Screen(companion, stack), Input(companion), Ocr()

    def close() -> None:
        hands.close()
        observer.follow(0)
        companion.close()

    return Desktop(
        platform="macos",
        # A user has one graphical login at most.
        name=f"macos-{psutil.Process().username()}",
        screen=screen,
        windows=Windows(companion, stack),
        input=hands,
        accessibility=accessibility,
        ocr=ocr,
        clipboard=Clipboard(),
        launcher=Launcher(),
        prompt=Dialog("daimon.backends.macos.surface"),
        checks=lambda: checks.run(companion, screen, ocr),
        close=close,
        changes=observer.events.changes,
        pages=accessibility.pages,
        sign=Sign(companion),
    )
