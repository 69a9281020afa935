"""The C functions that are called through ctypes. An object's address is its place in a list."""

import ctypes
import os

from tests.macos.standin import access
from tests.macos.standin.world import mac

_objects = [None]
_LAYERS = {0: 0, 0x02: 1, 0x08: 2, 0x01: 3}


def address(thing):
    _objects.append(thing)
    return len(_objects) - 1


def _copy(name):
    mac.owned += 1
    return address(name)


def TISCopyCurrentKeyboardInputSource():
    return _copy(mac.method or mac.layout)


def TISCopyCurrentKeyboardLayoutInputSource():
    return _copy(mac.layout)


def TISCopyCurrentASCIICapableKeyboardLayoutInputSource():
    return _copy("com.apple.keylayout.US")


def CFRelease(_):
    mac.owned -= 1


def TISGetInputSourceProperty(source, key):
    return source if _objects[key] == "kTISPropertyInputSourceID" else address(mac.layouts[_objects[source]])


def CFDataGetBytePtr(data):
    return data


def CFStringGetCString(text, buffer, size, _):
    data = _objects[text].encode() + b"\0"
    ctypes.memmove(buffer, data, min(len(data), size))
    return True


def LMGetKbdType():
    return 40


def UCKeyTranslate(layout, code, _action, modifiers, _keyboard, _options, dead, _most, length, units):
    layers, layer = _objects[layout], _LAYERS.get(modifiers, 9)
    row = layers[layer] if layer < len(layers) else layers[0] if layer == 3 else ""
    character = row[code : code + 1].strip("\0")
    dead[0], length[0], units[0] = row[code : code + 1] == "\0", len(character), ord(character or "\0")
    return 0


def GetEventDispatcherTarget():
    return 1


def InstallEventHandler(_target, handler, _count, kinds, *_):
    if (kinds[0].eventClass.to_bytes(4), kinds[0].eventKind) == (b"keyb", 5):
        mac.hot_key_handler = handler
    return 0


def RegisterEventHotKey(code, modifiers, _name, _target, _options, reference):
    reference[0] = address(code)
    mac.hot_keys[reference[0]] = (code, modifiers)
    return 0


def UnregisterEventHotKey(reference):
    del mac.hot_keys[reference]
    return 0


def _AXUIElementGetWindow(ref, number):
    error, number[0] = access._reach(_objects[ref]), _objects[ref].number or 0
    return error


def responsibility_get_pid_responsible_for_pid(_):
    return os.getpid()
