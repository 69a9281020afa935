"""The C functions that pyobjc does not wrap, with their signatures in one table."""

import ctypes
from ctypes import POINTER, c_bool, c_int32, c_long, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from functools import cache
from typing import Any

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_CORE = "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"
_SERVICES = "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
_SYSTEM = "/usr/lib/libSystem.B.dylib"


class EventTypeSpec(ctypes.Structure):
    _fields_ = (("eventClass", c_uint32), ("eventKind", c_uint32))


class EventHotKeyID(ctypes.Structure):
    _fields_ = (("signature", c_uint32), ("id", c_uint32))


EventHandler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)

SIGNATURES: dict[str, tuple[Any, ...]] = {
    "TISCopyCurrentKeyboardInputSource": (_CARBON, c_void_p),
    "TISCopyCurrentKeyboardLayoutInputSource": (_CARBON, c_void_p),
    "TISCopyCurrentASCIICapableKeyboardLayoutInputSource": (_CARBON, c_void_p),
    "TISGetInputSourceProperty": (_CARBON, c_void_p, c_void_p, c_void_p),
    "LMGetKbdType": (_CARBON, c_uint8),
    "UCKeyTranslate": (
        *(_CARBON, c_int32, c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32),
        *(POINTER(c_uint32), c_ulong, POINTER(c_ulong), POINTER(c_uint16)),
    ),
    "GetEventDispatcherTarget": (_CARBON, c_void_p),
    "InstallEventHandler": (
        *(_CARBON, c_int32, c_void_p, EventHandler),
        *(c_ulong, POINTER(EventTypeSpec), c_void_p, POINTER(c_void_p)),
    ),
    "RegisterEventHotKey": (
        *(_CARBON, c_int32, c_uint32, c_uint32, EventHotKeyID),
        *(c_void_p, c_uint32, POINTER(c_void_p)),
    ),
    "UnregisterEventHotKey": (_CARBON, c_int32, c_void_p),
    "CFDataGetBytePtr": (_CORE, c_void_p, c_void_p),
    "CFStringGetCString": (_CORE, c_bool, c_void_p, c_void_p, c_long, c_uint32),
    "CFRelease": (_CORE, None, c_void_p),
    # Apple documents neither of these, and offers no other way.
    "_AXUIElementGetWindow": (_SERVICES, c_int32, c_void_p, POINTER(c_uint32)),
    "responsibility_get_pid_responsible_for_pid": (_SYSTEM, c_int32, c_int32),
}
"""The library, the result, then the arguments."""


@cache
def _function(name: str) -> Any:
    library, result, *arguments = SIGNATURES[name]
    function = ctypes.CDLL(library)[name]
    function.restype, function.argtypes = result, arguments
    return function


def call(name: str, *arguments: object) -> Any:
    return _function(name)(*arguments)


def carbon_constant(name: str) -> c_void_p:
    return c_void_p.in_dll(ctypes.CDLL(_CARBON), name)
