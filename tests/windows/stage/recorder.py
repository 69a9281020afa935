"""Notes every input message that the stage's thread takes, also inside a menu's own loop."""

import ctypes
import time
from ctypes.wintypes import HANDLE, LPARAM, MSG, WPARAM

import win32api
import win32con as w
import win32gui as gui

from tests.windows.stage.menus import user32

_HOOK = ctypes.WINFUNCTYPE(LPARAM, ctypes.c_int, WPARAM, LPARAM)
_WM_MOUSEHWHEEL = 0x20E
_MODIFIERS = {"alt": w.VK_MENU, "ctrl": w.VK_CONTROL, "shift": w.VK_SHIFT, "win": w.VK_LWIN}
_KEYS = {
    **{
        getattr(w, f"VK_{name}"): name.lower()
        for name in dir(w)
        if name.startswith("VK_")
        for name in [name[3:]]
    },
    **{code: name for name, code in _MODIFIERS.items()},
    **{ord(key): key.lower() for key in "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"},
    w.VK_BACK: "backspace",
    w.VK_PRIOR: "pageup",
    w.VK_NEXT: "pagedown",
    w.VK_CAPITAL: "capslock",
}
_CLICKS = {
    first + step: (button, events)
    for button, *firsts in (
        ("left", w.WM_LBUTTONDOWN, w.WM_NCLBUTTONDOWN),
        ("right", w.WM_RBUTTONDOWN, w.WM_NCRBUTTONDOWN),
        ("middle", w.WM_MBUTTONDOWN, w.WM_NCMBUTTONDOWN),
    )
    for first in firsts
    for step, events in enumerate((["press"], ["release"], ["press", "double"]))
}


def hook(kind, listen):
    """The result must be kept for as long as the hook is wanted."""
    procedure = _HOOK(lambda *arguments: listen(*arguments) or 0)
    user32.SetWindowsHookExW(kind, procedure, HANDLE(), win32api.GetCurrentThreadId())
    return procedure


class Recorder:
    def __init__(self, stage):
        self.stage = stage
        self.down = set()
        """By the key messages. Wine's GetKeyState drops a held key at each move, as it asks X anew."""
        self.hook = hook(w.WH_GETMESSAGE, self.taken)

    def taken(self, _code, removed, address):
        message, stage = MSG.from_address(address), self.stage
        kind = message.message
        if not removed & w.PM_REMOVE or not (w.WM_NCMOUSEMOVE <= kind <= _WM_MOUSEHWHEEL):
            return
        modifiers = [name for name, key in _MODIFIERS.items() if win32api.GetKeyState(key) < 0]
        if kind in (w.WM_KEYDOWN, w.WM_SYSKEYDOWN, w.WM_KEYUP, w.WM_SYSKEYUP):
            key = _KEYS.get(message.wParam & 0xFFFF, hex(message.wParam & 0xFFFF))
            down = kind in (w.WM_KEYDOWN, w.WM_SYSKEYDOWN)
            stage.note("key_down" if down else "key_up", key=key, modifiers=modifiers)
            (self.down.add if down else self.down.discard)(key)
            stage.dragging &= key != "escape"
            if down and message.hWnd == stage.widgets.get("slow"):
                time.sleep(0.02)
        elif kind in _CLICKS:
            button, events = _CLICKS[kind]
            modifiers = [name for name in _MODIFIERS if name in modifiers or name in self.down]
            for event in events:
                stage.note(event, button=button, modifiers=modifiers, **self.where(message))
        elif kind in (w.WM_MOUSEMOVE, w.WM_NCMOUSEMOVE):
            stage.note("motion", held=win32api.GetKeyState(w.VK_LBUTTON) < 0, **self.where(message))
        elif kind in (w.WM_MOUSEWHEEL, _WM_MOUSEHWHEEL):
            notches = ctypes.c_short(message.wParam >> 16).value / 120
            dx, dy = (0, notches) if kind == w.WM_MOUSEWHEEL else (notches, 0)
            near = (
                message.hWnd,
                gui.GetParent(message.hWnd) if message.hWnd not in stage.windows.values() else 0,
            )
            over = (name for name in ("editor", "buttons", "table") if stage.widgets.get(name) in near)
            stage.note("scroll", widget=next(over, None), dx=dx, dy=dy)

    def where(self, message):
        key = self.stage.key_of(message.hWnd) or "main"
        x, y = gui.ScreenToClient(self.stage.windows[key], (message.pt.x, message.pt.y))
        return {"window": key, "x": x, "y": y}
