"""A stand-in for Apple's frameworks. Its constants and arities are pyobjc's own.

It shows that the back end's logic is right if macOS behaves as modelled here. It shows nothing of macOS.
"""

import contextlib
import ctypes
import platform
import sys
import threading
import types

from daimon.backends.macos import native
from tests.macos import metadata
from tests.macos.standin import access, carbon, classes, quartz, world

_thread = threading.local()


@contextlib.contextmanager
def _autorelease_pool():
    _thread.pools = getattr(_thread, "pools", 0) + 1
    try:
        yield
    finally:
        _thread.pools -= 1


def _module(name):
    known = metadata.framework(name)

    def look_up(attribute):
        found = next((vars(m)[attribute] for m in (quartz, access, classes) if attribute in vars(m)), None)
        if attribute == "kCGAnyInputEventType":
            return 0xFFFFFFFF
        if isinstance(found, types.FunctionType) and not attribute.startswith("__"):
            return _checked(found, metadata.arity(name, attribute))
        if isinstance(found, type):
            return found
        if attribute not in known.values:
            raise AttributeError(attribute)
        return known.values[attribute]

    module = types.ModuleType(name)
    module.__getattr__ = lambda attribute: vars(module).setdefault(attribute, look_up(attribute))
    return module


def _checked(function, arity):
    def call(*arguments):
        assert len(arguments) == arity, function.__name__
        if threading.current_thread() is not threading.main_thread() or world.mac.wants_pools:
            assert getattr(_thread, "pools", 0), f"{function.__name__} outside an autorelease pool"
        return function(*arguments)

    return call


def _native(name):
    """Through real ctypes conversions, by the back end's own table."""
    _, result, *arguments = native.SIGNATURES[name]
    return ctypes.CFUNCTYPE(result, *arguments)(getattr(carbon, name))


def install():
    objc = types.ModuleType("objc")
    objc.autorelease_pool, objc.error, objc.pyobjc_id = _autorelease_pool, classes.ObjCError, carbon.address
    objc.callbackFor = lambda _: lambda function: setattr(function, "is_callback", True) or function
    sys.modules.update({name: _module(name) for name in metadata.PACKAGES}, objc=objc)
    native._function, native.carbon_constant = _native, carbon.address
    platform.mac_ver = lambda: ("15.1", ("", "", ""), "arm64")
