"""The general pasteboard. The marks that applications put on it are those of nspasteboard.org."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import AppKit

from daimon.backends.macos import session
from daimon.backends.macos.cocoa import pool
from daimon.backends.worker import Worker
from daimon.model.errors import Failed, Unsupported
from daimon.model.system import ClipboardOrigin

Result = TypeVar("Result")

_CONCEALED = frozenset({"org.nspasteboard.ConcealedType", "com.agilebits.onepassword"})
_TRANSIENT = "org.nspasteboard.TransientType"
_SOURCE = "org.nspasteboard.source"
_TEXT = AppKit.NSPasteboardTypeString


class Clipboard:
    def __init__(self) -> None:
        # Reading waits for the owner, which may be frozen.
        self._worker = Worker("The clipboard", _general, lambda _: None)
        self._ours: int | None = None
        """The pasteboard's change count when it last held what this server wrote."""

    def origin(self) -> ClipboardOrigin:
        def look(board: Any) -> ClipboardOrigin:
            source = _SOURCE in (board.types() or ()) and board.stringForType_(_SOURCE)
            names = (str(source),) if source else ()
            return ClipboardOrigin(board.changeCount() == self._ours, _is_concealed(board), names)

        return self._on_board(look)

    def read(self) -> str:
        def read(board: Any) -> str:
            if _TEXT not in (board.types() or ()):
                return ""
            if (text := board.stringForType_(_TEXT)) is None:
                raise Failed(
                    "macOS withheld the clipboard. Allow pasting in Privacy & Security, or try again."
                )
            return str(text)

        return self._on_board(read)

    def write(self, text: str) -> None:
        self._ours = self._on_board(lambda board: _fill(board, text, transient=False))

    @contextlib.contextmanager
    def borrowed(self, text: str) -> Iterator[None]:
        items, before = self._on_board(lambda board: (_copied(board), board.changeCount()))
        lent = self._on_board(lambda board: _fill(board, text, transient=True))

        def put_back(board: Any) -> None:
            # What the person has copied meanwhile stays.
            if board.changeCount() == lent:
                count = board.clearContents()
                if items and not board.writeObjects_(items):
                    raise Failed("The clipboard could not be put back. Tell the person.")
                self._ours = count if before == self._ours else None

        try:
            yield
        finally:
            self._on_board(put_back)

    def _on_board(self, job: Callable[[Any], Result]) -> Result:
        session.require_on_screen()
        return self._worker.call(pool()(job))


@pool()
def _general() -> Any:
    return AppKit.NSPasteboard.generalPasteboard()


def _is_concealed(board: Any) -> bool:
    return not _CONCEALED.isdisjoint(board.types() or ())


def _fill(board: Any, text: str, transient: bool) -> int:
    """A transient text stays off the person's other devices, and out of clipboard histories."""
    count = board.prepareForNewContentsWithOptions_(AppKit.NSPasteboardContentsCurrentHostOnly * transient)
    if transient:
        board.setString_forType_("", _TRANSIENT)
    if not board.setString_forType_(text, _TEXT):
        raise Failed("Another application took the clipboard. Try again.")
    return int(count)


def _copied(board: Any) -> list[Any]:
    """Every item, in every type."""
    if _is_concealed(board):
        # Put back, it would no longer be the password manager's to wipe.
        raise Unsupported("The clipboard holds a password. Try again when it has been cleared.")
    copies = []
    for item in board.pasteboardItems() or ():
        copy = AppKit.NSPasteboardItem.alloc().init()
        for kind in item.types():
            data = item.dataForType_(kind)
            if data is None or not copy.setData_forType_(data, kind):
                raise Unsupported("What the clipboard holds could not be put back. Type the text instead.")
        copies.append(copy)
    return copies
