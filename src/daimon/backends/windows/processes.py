"""What a process is called, and whether Windows lets us act on it."""

import sys

assert sys.platform == "win32"

import contextlib
import ctypes
import ntpath
import os
from collections.abc import Iterator
from ctypes import byref
from ctypes.wintypes import DWORD, HANDLE, UINT

import psutil

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.model.diagnostics import swallowed
from daimon.model.errors import PermissionDenied

_LONGEST_PATH = 32768


def names(pid: int) -> tuple[str, ...]:
    """The executable's name without `.exe` and with it, its path and its package. Empty if unknown."""
    package = ctypes.create_unicode_buffer(c.MAX_PATH)
    try:
        with _opened(pid) as process:
            buffer = ctypes.create_unicode_buffer(_LONGEST_PATH)
            api.QueryFullProcessImageNameW(process, 0, buffer, byref(DWORD(len(buffer))))
            api.GetPackageFamilyName(process, byref(UINT(len(package))), package)
            path = buffer.value
    except OSError:
        swallowed()
        path = _listed_name(pid)
    file = ntpath.basename(path)
    found = (ntpath.splitext(file)[0], file, path, package.value, package.value.partition("_")[0])
    return tuple(filter(None, dict.fromkeys(found)))


def require_reachable(pid: int) -> None:
    """Windows drops input and messages for a process of higher integrity, and SendInput doesn't say so."""
    try:
        theirs = integrity(pid)
    except PermissionError:
        swallowed()
        theirs = c.SECURITY_MANDATORY_HIGH_RID
    except OSError:
        swallowed()
        return  # it has ended
    if theirs > integrity(os.getpid()):
        raise PermissionDenied(
            "This window is elevated (it runs as administrator), and Windows blocks Daimon from it. "
            "Ask the person to do this step, or to restart the application without elevation."
        )


def integrity(pid: int) -> int:
    token, label = HANDLE(), (ctypes.c_void_p * 16)()
    with _opened(pid) as process:
        api.OpenProcessToken(process, c.TOKEN_QUERY, byref(token))
    try:
        api.GetTokenInformation(token, c.TokenIntegrityLevel, label, ctypes.sizeof(label), byref(DWORD()))
    finally:
        api.CloseHandle(token)
    # The label starts with a pointer to its SID, whose only sub-authority is the level.
    return int(api.GetSidSubAuthority(label[0], 0)[0])


def login_environment() -> dict[str, str]:
    """What the person's own applications start with. Names are in upper case, as in `os.environ`."""
    token, block, found = HANDLE(), HANDLE(), {}
    with _opened(os.getpid()) as process:
        api.OpenProcessToken(process, c.TOKEN_QUERY | c.TOKEN_DUPLICATE, byref(token))
    try:
        api.CreateEnvironmentBlock(byref(block), token, False)
    finally:
        api.CloseHandle(token)
    address = block.value or 0
    while entry := ctypes.wstring_at(address):
        address += len(entry.encode("utf-16-le", "surrogatepass")) + 2
        name, _, value = entry.partition("=")
        if name:
            found[name.upper()] = value
    api.DestroyEnvironmentBlock(block)
    return found


def _listed_name(pid: int) -> str:
    """A password manager may forbid opening its process. The system's list still names it."""
    try:
        return psutil.Process(pid).name()
    except (psutil.Error, OSError):
        swallowed()
        return ""


@contextlib.contextmanager
def _opened(pid: int) -> Iterator[int]:
    process = api.OpenProcess(c.PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
    try:
        yield process
    finally:
        api.CloseHandle(process)
