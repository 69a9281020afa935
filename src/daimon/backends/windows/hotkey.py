"""Ctrl+Alt+Shift+S for every server. Windows gives a hotkey to one window, so that one tells the rest."""

import sys

assert sys.platform == "win32"

import contextlib
from collections.abc import Callable, Iterator

from daimon.backends.windows import api, events, handles, keyboard
from daimon.backends.windows import constants as c
from daimon.backends.windows.pump import Pump, Turn
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, Unsupported

_LISTENER = "Daimon stop key"
_PRESSED = c.WM_APP + 1
_MODIFIERS = c.MOD_CONTROL | c.MOD_ALT | c.MOD_SHIFT | c.MOD_NOREPEAT


class StopKey:
    def __init__(self, pressed: Callable[[], None]) -> None:
        self._pressed = pressed
        self._pump = Pump(self._listening, _LISTENER)

    def close(self) -> None:
        self._pump.close()

    @contextlib.contextmanager
    def _listening(self, window: int) -> Iterator[Turn]:
        # An elevated server must hear it from one that isn't.
        api.ChangeWindowMessageFilterEx(window, _PRESSED, c.MSGFLT_ALLOW, None)
        holding = _register(window)
        # The holder may have left between the two questions.
        if not holding and _listeners() == [window] and not (holding := _register(window)):
            raise Unsupported("Another program has Ctrl+Alt+Shift+S. Free it there, or use `daimon stop`.")

        def turn(messages: list[int]) -> None:
            nonlocal holding
            # Takes over from a server that has ended.
            holding = holding or _register(window)
            for message in messages:
                if message == c.WM_HOTKEY and (letter := keyboard.letter_on_stop_key()):
                    _give_back(letter)
                elif message == c.WM_HOTKEY:
                    _tell_everyone()
                elif message == _PRESSED:
                    self._pressed()

        try:
            yield turn
        finally:
            api.UnregisterHotKey(window, 1)


def _give_back(letter: str) -> None:
    """The hotkey has kept it from the application."""
    with ignoring(Failed):
        events.send([event for key in keyboard.packets(letter) for event in (key, key.released)])


def _register(window: int) -> bool:
    return bool(api.RegisterHotKey(window, 1, _MODIFIERS, keyboard.STOP_KEY[0]))


def _listeners() -> list[int]:
    return list(handles.children(c.HWND_MESSAGE, "Static", _LISTENER))


def _tell_everyone() -> None:
    for listener in _listeners():
        with ignoring(OSError):  # it has just ended
            api.PostMessageW(listener, _PRESSED, 0, 0)
