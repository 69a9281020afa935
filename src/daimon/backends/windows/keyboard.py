"""Which keys make a character or a named key, in the layout of the window that has focus."""

import sys

assert sys.platform == "win32"

import ctypes
from typing import NamedTuple

from daimon.backends.windows import api, handles
from daimon.backends.windows import constants as c
from daimon.backends.windows.events import Key
from daimon.model.errors import Unsupported

_PLAIN = {
    "ctrl": c.VK_LCONTROL, "alt": c.VK_LMENU, "shift": c.VK_LSHIFT,
    "return": c.VK_RETURN, "tab": c.VK_TAB, "space": c.VK_SPACE, "escape": c.VK_ESCAPE,
    "backspace": c.VK_BACK, "capslock": c.VK_CAPITAL, "scrolllock": c.VK_SCROLL, "pause": c.VK_PAUSE,
    "kpadd": c.VK_ADD, "kpsubtract": c.VK_SUBTRACT, "kpmultiply": c.VK_MULTIPLY, "kpdecimal": c.VK_DECIMAL,
    **{f"f{number + 1}": c.VK_F1 + number for number in range(24)},
    **{f"kp{digit}": c.VK_NUMPAD0 + digit for digit in range(10)},
}  # fmt: skip
# Without their flag, these would be their twins on the numeric keypad.
_EXTENDED = {
    "win": c.VK_LWIN, "menu": c.VK_APPS, "delete": c.VK_DELETE, "forwarddelete": c.VK_DELETE,
    "insert": c.VK_INSERT, "left": c.VK_LEFT, "right": c.VK_RIGHT, "up": c.VK_UP, "down": c.VK_DOWN,
    "home": c.VK_HOME, "end": c.VK_END, "pageup": c.VK_PRIOR, "pagedown": c.VK_NEXT,
    "numlock": c.VK_NUMLOCK, "printscreen": c.VK_SNAPSHOT, "kpenter": c.VK_RETURN, "kpdivide": c.VK_DIVIDE,
    "volumeup": c.VK_VOLUME_UP, "volumedown": c.VK_VOLUME_DOWN, "mute": c.VK_VOLUME_MUTE,
    "playpause": c.VK_MEDIA_PLAY_PAUSE, "nexttrack": c.VK_MEDIA_NEXT_TRACK,
    "previoustrack": c.VK_MEDIA_PREV_TRACK,
}  # fmt: skip
# Applications know these shortcut keys by one code in every layout, whichever level the character is on.
_SHORTCUT_KEYS = {
    **{character.lower(): ord(character) for character in "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"},
    "+": c.VK_OEM_PLUS,
}
# For shortcuts in a layout that lacks the character, such as Russian.
_US_KEYS = {
    ";": c.VK_OEM_1, "/": c.VK_OEM_2, "`": c.VK_OEM_3, "[": c.VK_OEM_4, "\\": c.VK_OEM_5, "]": c.VK_OEM_6,
    "'": c.VK_OEM_7, ",": c.VK_OEM_COMMA, ".": c.VK_OEM_PERIOD, "-": c.VK_OEM_MINUS, "=": c.VK_OEM_PLUS,
}  # fmt: skip

SHIFT, CTRL, ALT = Key(c.VK_LSHIFT, 0x2A), Key(c.VK_LCONTROL, 0x1D), Key(c.VK_LMENU, 0x38)
MODIFIER_KEYS = (
    *(SHIFT, CTRL, ALT, Key(c.VK_RSHIFT, 0x36)),
    Key(c.VK_RCONTROL, 0x1D, c.KEYEVENTF_EXTENDEDKEY),
    Key(c.VK_RMENU, 0x38, c.KEYEVENTF_EXTENDEDKEY),
    Key(c.VK_LWIN, 0x5B, c.KEYEVENTF_EXTENDEDKEY),
    Key(c.VK_RWIN, 0x5C, c.KEYEVENTF_EXTENDEDKEY),
)
_LEVELS = ((1, SHIFT, c.VK_SHIFT), (2, CTRL, c.VK_CONTROL), (4, ALT, c.VK_MENU))
"""The bits of VkKeyScanEx's high byte."""
STOP_KEY = (ord("S"), 7)
"""With all three of those."""
_KEEP_DEAD_KEY_STATE = 4
_IMC_GETOPENSTATUS = 5
_COMPOSED_LANGUAGES = (c.LANG_CHINESE, c.LANG_JAPANESE, c.LANG_KOREAN, c.LANG_VIETNAMESE)


class Press(NamedTuple):
    keys: tuple[Key, ...]
    """One key, or the Unicode packets of one character."""
    levels: tuple[Key, ...] = ()
    """The modifiers that reach the character."""


def focused_window() -> int | None:
    """In a Store application, it belongs to another thread than the window in front."""
    focus: int | None = handles.thread_info(None).hwndFocus or api.GetForegroundWindow()
    return focus


def active_layout() -> int:
    """A layout is a thread's own. A console doesn't tell its layout, so ours stands in."""
    thread = api.GetWindowThreadProcessId(focused_window(), None)
    return int(api.GetKeyboardLayout(thread) or api.GetKeyboardLayout(0) or 0)


def packets(character: str) -> tuple[Key, ...]:
    """Carries the character itself, past the layout, the locks and dead keys."""
    units = memoryview(handles.to_units(character)).cast("H")
    return tuple(Key(0, unit, c.KEYEVENTF_UNICODE) for unit in units)


def letter_on_stop_key() -> str:
    """What the person is typing, such as the Polish Ś, if they hold AltGr: Windows takes it for Ctrl+Alt."""
    with_altgr = api.GetAsyncKeyState(c.VK_RMENU) < 0 and api.GetAsyncKeyState(c.VK_LMENU) >= 0
    return _written(*STOP_KEY, active_layout()) if with_altgr else ""


def rewrites_keys(hwnd: int) -> bool:
    """An input method would turn keys into other text, and so may a console's unknown layout."""
    layout = api.GetKeyboardLayout(api.GetWindowThreadProcessId(hwnd, None))
    if (
        not layout
        or layout & 0x3FF in _COMPOSED_LANGUAGES
        or handles.class_name(hwnd) == "ConsoleWindowClass"
    ):
        return True
    method = api.ImmGetDefaultIMEWnd(hwnd)
    return bool(method and handles.send(method, c.WM_IME_CONTROL, _IMC_GETOPENSTATUS))


def press_to_type(character: str, layout: int | None) -> Press:
    """Real keys where they are safe, since games and remote desktops ignore packets. AltGr is not safe."""
    if layout and character.isascii() and not api.GetKeyState(c.VK_CAPITAL) & 1:
        press = press_for(character, layout, shortcut=False)
        if press.levels in ((), (SHIFT,)):
            return press
    return Press(packets(character))


def press_for(name: str, layout: int, shortcut: bool) -> Press:
    if name in _PLAIN:
        return Press((_key(_PLAIN[name], layout),))
    if name in _EXTENDED:
        return Press((_key(_EXTENDED[name], layout, c.KEYEVENTF_EXTENDEDKEY),))
    if len(name) != 1:
        raise Unsupported(f"Windows has no {name} key. Use ctrl, shift, alt or win.")
    found = api.VkKeyScanExW(name, layout) if ord(name) <= 0xFFFF else -1
    virtual, level = found & 0xFF, found >> 8
    if not shortcut:
        # Caps Lock swaps the levels of some keys, and a dead key writes nothing: ask what would come.
        for attempt in (level, level ^ 1) if 0 <= level < 8 else ():
            if _written(virtual, attempt, layout) == name and (virtual, attempt) != STOP_KEY:
                return _press(virtual, attempt, layout)
        return Press(packets(name))
    if name in _SHORTCUT_KEYS:
        return _press(_SHORTCUT_KEYS[name], 0, layout)
    if 0 <= level < 8:
        return _press(virtual, level, layout)
    if name in _US_KEYS:
        return _press(_US_KEYS[name], 0, layout)
    raise Unsupported("The active keyboard layout has no key for this shortcut. Use the menu instead.")


def _key(virtual: int, layout: int, flags: int = 0) -> Key:
    """With its scan code, which browsers, games and remote desktops read."""
    return Key(virtual, api.MapVirtualKeyExW(virtual, c.MAPVK_VK_TO_VSC, layout) & 0xFF, flags)


def _press(virtual: int, level: int, layout: int) -> Press:
    return Press((_key(virtual, layout),), tuple(key for bit, key, _ in _LEVELS if level & bit))


def _written(virtual: int, level: int, layout: int) -> str:
    state = (ctypes.c_ubyte * 256)()
    state[c.VK_CAPITAL] = api.GetKeyState(c.VK_CAPITAL) & 1
    for bit, key, either_side in _LEVELS:
        state[key.virtual] = state[either_side] = 0x80 if level & bit else 0
    text = ctypes.create_unicode_buffer(8)
    scan = _key(virtual, layout).scan
    count = api.ToUnicodeEx(virtual, scan, state, text, len(text), _KEEP_DEAD_KEY_STATE, layout)
    return text.value[: max(count, 0)]
