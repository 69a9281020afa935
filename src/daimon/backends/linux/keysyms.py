"""The keysym behind each key name, as X11 and Wayland both number them."""

KEYSYMS = {
    "ctrl": 0xFFE3,
    "alt": 0xFFE9,
    "shift": 0xFFE1,
    "win": 0xFFEB,
    "return": 0xFF0D,
    "tab": 0xFF09,
    "space": 0x20,
    "escape": 0xFF1B,
    "backspace": 0xFF08,
    "delete": 0xFFFF,
    "forwarddelete": 0xFFFF,
    "insert": 0xFF63,
    "left": 0xFF51,
    "up": 0xFF52,
    "right": 0xFF53,
    "down": 0xFF54,
    "home": 0xFF50,
    "end": 0xFF57,
    "pageup": 0xFF55,
    "pagedown": 0xFF56,
    "capslock": 0xFFE5,
    "numlock": 0xFF7F,
    "scrolllock": 0xFF14,
    "printscreen": 0xFF61,
    "pause": 0xFF13,
    "menu": 0xFF67,
    "volumeup": 0x1008FF13,
    "volumedown": 0x1008FF11,
    "mute": 0x1008FF12,
    "playpause": 0x1008FF14,
    "nexttrack": 0x1008FF17,
    "previoustrack": 0x1008FF16,
    **{f"f{number}": 0xFFBD + number for number in range(1, 25)},
    **{f"kp{digit}": 0xFFB0 + digit for digit in range(10)},
    "kpenter": 0xFF8D,
    "kpadd": 0xFFAB,
    "kpsubtract": 0xFFAD,
    "kpmultiply": 0xFFAA,
    "kpdivide": 0xFFAF,
    "kpdecimal": 0xFFAE,
}


def keysym_of(key: str) -> int:
    """For a key name or one character."""
    if len(key) > 1:
        return KEYSYMS[key]
    return ord(key) if ord(key) < 0x100 else 0x01000000 + ord(key)
