"""The clipboard, and the marks that password managers leave on it."""

import sys

assert sys.platform == "win32"

import contextlib
import ctypes
import re
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from daimon.backends.windows import api, handles, processes
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.pump import message_window
from daimon.backends.worker import Worker
from daimon.model.errors import Failed, NotAnswering, Refused, Unsupported
from daimon.model.polling import poll
from daimon.model.system import ClipboardOrigin

Result = TypeVar("Result")

_SIGNATURE = "Daimon signature"
_EXCLUDED = "ExcludeClipboardContentFromMonitorProcessing"
_SECRET_IF_PRESENT = (_EXCLUDED, "Clipboard Viewer Ignore")
_SECRET_IF_ZERO = ("CanIncludeInClipboardHistory", "CanUploadToCloudClipboard")
_REMADE = {c.CF_BITMAP, c.CF_PALETTE}
"""Handles, which Windows makes again from the device-independent bitmap."""
_NOT_MEMORY = {
    *(c.CF_METAFILEPICT, c.CF_ENHMETAFILE, c.CF_OWNERDISPLAY),
    *(c.CF_DSPBITMAP, c.CF_DSPMETAFILEPICT, c.CF_DSPENHMETAFILE),
    *range(c.CF_PRIVATEFIRST, c.CF_GDIOBJLAST + 1),
}
_OLE_LINKS = ("DataObject", "Ole Private Data")
"""They point into the owner, and mean nothing once it has lost the clipboard."""


class Clipboard:
    def __init__(self) -> None:
        self._signature = secrets.token_bytes(16)
        # Reading waits for the owner, which may be frozen.
        self._worker = Worker("The clipboard's owner", lambda: True, lambda _: None)

    def origin(self) -> ClipboardOrigin:
        def look() -> ClipboardOrigin:
            owner = api.GetClipboardOwner()
            names = processes.names(handles.pid(owner)) if owner else ()
            return ClipboardOrigin(self._ours(), _concealed(), names)

        return self._while_open(look)

    def read(self) -> str:
        def fetch() -> str:
            # It may have changed since `origin`.
            if _concealed():
                raise Refused("The clipboard holds a password. Paste it into its field instead.")
            data = _get(c.CF_UNICODETEXT)
            if data is None and c.CF_UNICODETEXT in _formats():
                raise Failed("The clipboard's owner did not hand over its text. Copy it again.")
            return handles.to_text(data or b"").partition("\0")[0].replace("\r\n", "\n")

        return self._while_open(fetch)

    def write(self, text: str) -> None:
        self._while_open(lambda: _replace(self._signed(text)))

    @contextlib.contextmanager
    def borrowed(self, text: str) -> Iterator[None]:
        def put_back() -> None:
            # What the person has copied meanwhile stays.
            if self._ours():
                _replace(saved)

        # Two jobs, so that a copy which outlasts its deadline is followed by no write.
        saved = self._while_open(_copy)
        self._while_open(lambda: _replace(self._signed(text) | {_format(_EXCLUDED): b"\1"}))
        try:
            yield
        finally:
            self._while_open(put_back)

    def _signed(self, text: str) -> dict[int, bytes]:
        units = handles.to_units(re.sub(r"\r?\n", "\r\n", text) + "\0")
        return {c.CF_UNICODETEXT: units, _format(_SIGNATURE): self._signature}

    def _ours(self) -> bool:
        return (_get(_format(_SIGNATURE)) or b"").startswith(self._signature)

    @reported("use the clipboard")
    def _while_open(self, job: Callable[[], Result]) -> Result:
        deadline = time.monotonic() + 1

        def run(_: bool) -> Result:
            # Writing needs an owner. This one is gone at once, so nobody waits for it to answer.
            with message_window() as window:
                if not poll(lambda: api.OpenClipboard(window), deadline - time.monotonic()):
                    raise NotAnswering("Another program keeps the clipboard open. Try again.")
                try:
                    return job()
                finally:
                    api.CloseClipboard()

        return self._worker.call(run)


def _format(name: str) -> int:
    return int(api.RegisterClipboardFormatW(name))


def _formats() -> list[int]:
    found = [0]
    while following := api.EnumClipboardFormats(found[-1]):
        found.append(following)
    return found[1:]


def _concealed() -> bool:
    present = _formats()
    return any(_format(name) in present for name in _SECRET_IF_PRESENT) or any(
        _format(name) in present and not any((_get(_format(name)) or b"")[:4]) for name in _SECRET_IF_ZERO
    )


def _copy() -> dict[int, bytes]:
    formats = _formats()
    if not _NOT_MEMORY.isdisjoint(formats):
        raise Unsupported("The clipboard holds something that could not be put back. Copy some text first.")
    skipped = _REMADE | {_format(name) for name in _OLE_LINKS}
    return {kind: _get(kind) or b"\0" for kind in formats if kind not in skipped}


def _get(kind: int) -> bytes | None:
    memory = api.GetClipboardData(kind)
    if not memory or not (size := api.GlobalSize(memory)):
        return None
    address = api.GlobalLock(memory)
    try:
        return ctypes.string_at(address, size)
    finally:
        api.GlobalUnlock(memory)


def _replace(contents: Mapping[int, bytes]) -> None:
    api.EmptyClipboard()
    for kind, data in contents.items():
        memory = api.GlobalAlloc(c.GMEM_MOVEABLE, len(data))
        try:
            ctypes.memmove(api.GlobalLock(memory), data, len(data))
            api.GlobalUnlock(memory)
            api.SetClipboardData(kind, memory)
        except OSError:
            # Only on success does the memory become the system's.
            api.GlobalFree(memory)
            raise
