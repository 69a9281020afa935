"""The clipboard, which on X11 is a conversation with whichever client owns it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from daimon.backends.linux.processes import names_of
from daimon.backends.linux.x11.channel import Channel, Result
from daimon.backends.linux.x11.clipboard_keeper import hand_over
from daimon.backends.linux.x11.connection import Connection, pid_in
from daimon.backends.linux.x11.selection import Contents, Offer, Selection, text_contents
from daimon.backends.linux.x11.windows import X11Windows
from daimon.model.errors import Refused, Unsupported
from daimon.model.system import ClipboardOrigin

_PASSWORD_HINT = "x-kde-passwordManagerHint"
_TEXT_TARGETS = {"UTF8_STRING": "utf-8", "text/plain;charset=utf-8": "utf-8", "STRING": "latin-1"}
_ACTIONS = {
    "TARGETS",
    "MULTIPLE",
    "TIMESTAMP",
    "SAVE_TARGETS",
    "DELETE",
    "INSERT_SELECTION",
    "INSERT_PROPERTY",
}
_TRANSFER_SECONDS = 10.0


class X11Clipboard:
    def __init__(self, display: str, windows: X11Windows) -> None:
        self._display = display
        self._windows = windows
        self._channel = Channel(display, self._connect)
        self._selection: Selection | None = None
        self._origin = ClipboardOrigin()
        """Of what we hold: after a borrow, it is still another's."""

    def origin(self) -> ClipboardOrigin:
        def job(selection: Selection) -> ClipboardOrigin:
            link, owner = selection.link, selection.owner()
            if owner == selection.window:
                return self._origin
            if not owner:
                return ClipboardOrigin()
            pid = pid_in(link.ask_pid(owner))
            names = [*names_of(pid), *selection.inherited_names(owner)]
            for window in stack:
                if link.client_of(window.id) == link.client_of(owner) or window.pid == pid != 0:
                    names += window.names
            return ClipboardOrigin(False, _PASSWORD_HINT in selection.targets(), tuple(dict.fromkeys(names)))

        stack = self._windows.stack()
        return self._call(job)

    def read(self) -> str:
        def job(selection: Selection) -> str:
            targets = selection.targets()
            # Again, as a password may have been copied since the caller asked for the origin.
            if _PASSWORD_HINT in targets and selection.owner() != selection.window:
                raise Refused("The clipboard holds a password, which is never read. Copy something else.")
            for target, encoding in _TEXT_TARGETS.items():
                if target in targets and (offer := selection.fetch(target)):
                    return offer.data.decode(encoding, "replace")
            return ""

        return self._call(job, _TRANSFER_SECONDS)

    def write(self, text: str) -> None:
        self._hold(text_contents(text), ClipboardOrigin(ours=True))

    @contextlib.contextmanager
    def borrowed(self, text: str) -> Iterator[None]:
        def save(selection: Selection) -> Contents:
            wanted = (target for target in selection.targets() if target not in _ACTIONS)
            return {target: offer for target in wanted if (offer := selection.fetch(target))}

        origin = self.origin()
        if origin.concealed:
            # Once the copy was ours, the password manager could no longer clear it.
            raise Unsupported("The clipboard holds a password, so it can't be borrowed.")
        saved = self._call(save, _TRANSFER_SECONDS)
        # The hint keeps clipboard managers from recording the text.
        self._hold(
            text_contents(text) | {_PASSWORD_HINT: Offer("STRING", 8, b"secret")}, ClipboardOrigin(ours=True)
        )
        try:
            yield
        finally:
            # What the person copied meanwhile stays.
            if self._call(lambda selection: selection.owner() == selection.window):
                self._hold(saved, origin)

    def close(self) -> None:
        selection, self._selection = self._selection, None
        if selection and selection.contents:
            hand_over(self._display, selection, self._origin.names)
        self._channel.close()

    def _hold(self, contents: Contents, origin: ClipboardOrigin) -> None:
        def job(selection: Selection) -> None:
            selection.hold(contents, origin.names)
            self._origin = origin

        self._call(job)

    def _call(self, job: Callable[[Selection], Result], seconds: float = 2.0) -> Result:
        def then_serve(selection: Selection) -> Result:
            try:
                return job(selection)
            finally:
                # What libxcb has read along with a reply would wake no one.
                selection.serve()

        return self._channel.call(then_serve, seconds)

    def _connect(self, link: Connection) -> Selection:
        self._selection = Selection(link)
        self._channel.follow(link, lambda: self._channel.call_once(Selection.serve), lambda: None)
        return self._selection
