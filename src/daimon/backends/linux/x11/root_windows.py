"""The root window's children as they are now, kept up to date by events."""

from __future__ import annotations

import struct
from dataclasses import replace

import xcffib.shape
from xcffib.xproto import EventMask, GrabMode, GrabStatus, InputFocus, NotifyDetail, NotifyMode

from daimon.backends.linux.x11.connection import Connection, answer
from daimon.backends.linux.x11.stacking import is_parked
from daimon.backends.linux.x11.toplevels import ATOMS, PROPERTIES, Toplevel, read_toplevels
from daimon.model.geometry import Rect

_CREATE, _DESTROY, _UNMAP, _MAP, _REPARENT, _CONFIGURE, _GRAVITY, _CIRCULATE = 16, 17, 18, 19, 21, 22, 24, 26
_FOCUS_IN, _FOCUS_OUT, _PROPERTY = 9, 10, 28
_STRUCTURE = (_CREATE, _DESTROY, _UNMAP, _MAP, _REPARENT, _CONFIGURE, _GRAVITY, _CIRCULATE)


class RootWindows:
    def __init__(self, link: Connection) -> None:
        self._link = link
        link.atoms.load(ATOMS)
        # Qt answers pings to those who follow the root window's own structure.
        link.listen(
            link.root, EventMask.StructureNotify | EventMask.SubstructureNotify | EventMask.PropertyChange
        )
        self._watched = {link.atoms[name] for name in PROPERTIES}
        self._shape_event = link.numbers(xcffib.shape.key)[1]
        self._probe = link.hidden_window()
        self.tops: dict[int, Toplevel] = {}
        """Front first."""
        self._order: list[int] = []
        self._rects: dict[int, Rect] = {}
        self._mapped: set[int] = set()
        self._invisible: set[int] = set()
        self._top_of: dict[int, int] = {}
        self._unread: set[int] = set()
        self._restacked = True
        self._visits: list[tuple[int, Rect]] = []
        self.changed = True
        self.keys_diverted = True
        """If the keyboard is grabbed, it is not known to be by the window that has the focus."""

    def note(self, event: bytes) -> None:
        parent, window = struct.unpack_from("=II", event, 4)
        if event[0] in _STRUCTURE and parent == self._link.root != window:
            self._note_toplevel(event, window)
        elif event[0] in (_FOCUS_IN, _FOCUS_OUT):
            left = event[0] == _FOCUS_OUT and event[1] != NotifyDetail.Inferior
            self.keys_diverted |= left and event[8] == NotifyMode.Grab
            self.changed |= event[8] in (NotifyMode.Grab, NotifyMode.Ungrab)
        elif event[0] in (*_STRUCTURE, self._shape_event) or (
            event[0] == _PROPERTY and window in self._watched
        ):
            # Here `parent` is the window that reports. A frame's own decorations are of no interest.
            top = self._top_of.get(parent, parent)
            if event[0] != _CONFIGURE or window in self._top_of:
                self._unread.add(top)
                self.changed = True

    def update(self) -> list[tuple[int, Rect]]:
        """Reads what events have put in doubt. Returns every place where a top-level came, stayed or left."""
        link, is_first = self._link, not self._order
        if self._restacked:
            before = set(self._order)
            self._order = list(link.core.QueryTree(link.root).reply().children)
            self._unread |= set(self._order) - before
        present = set(self._order)
        unread = self._unread & present
        read = read_toplevels(link, unread, self.tops)
        fresh = {top: found for top, found in read.items() if found}
        self._invisible |= read.keys() - fresh.keys()
        for top, found in fresh.items():
            old = self.tops.get(top)
            # A frame outlives its client by a moment, and shows its title and pixels meanwhile.
            if old and found.mapped and found.client == top != old.client:
                fresh[top] = replace(old, opaque=False, pings=False)
            self._rects[top] = found.outer
            if found.mapped and top not in self._mapped:
                self._mapped.add(top)
                if not is_first:
                    self._visit(top)  # it was mapped since the events were read
        kept = {top: found for top, found in self.tops.items() if top not in unread} | fresh
        self.tops = {top: self._placed(top, kept[top]) for top in reversed(self._order) if top in kept}
        self._top_of = {found.guest: top for top, found in self.tops.items()}
        visits = [
            (top, rect) for top, rect in self._visits if not (top in self._invisible or is_parked(rect))
        ]
        self._visits, self._invisible = [], self._invisible & present
        self._unread, self._restacked, self.changed = set(), False, False
        return visits

    def top_holding(self, focus: int) -> int:
        link = self._link
        if focus in (InputFocus.PointerRoot, link.root):
            return int(link.core.QueryPointer(link.root).reply().child)
        window = focus
        while window and window not in self._top_of and window not in self.tops:
            tree = answer(link.core.QueryTree(window))
            window = tree.parent if tree else 0
        top = self._top_of.get(window, window)
        if top:
            self._top_of[focus] = top
        return top

    def keyboard_grabbed(self) -> bool:
        """A grab on an unmapped window always fails, and the way in which it fails tells."""
        attempt = self._link.core.GrabKeyboard(False, self._probe, 0, GrabMode.Async, GrabMode.Async)
        grabbed = bool(attempt.reply().status == GrabStatus.AlreadyGrabbed)
        self.keys_diverted &= grabbed
        return grabbed

    def _placed(self, top: int, found: Toplevel) -> Toplevel:
        rect = self._rects.get(top, found.outer)
        return found if rect == found.outer else replace(found, outer=rect)

    def _note_toplevel(self, event: bytes, top: int) -> None:
        kind = event[0]
        self.changed = True
        if kind == _MAP:
            self._mapped.add(top)
        self._visit(top)
        if kind in (_CREATE, _CONFIGURE):
            x, y, width, height, border = struct.unpack_from("=hhHHH", event, 12 if kind == _CREATE else 16)
            rect = Rect(x, y, width + 2 * border, height + 2 * border)
            resized = rect[2:] != self._rects.get(top, Rect(0, 0, 0, 0))[2:]
            self._rects[top] = rect
            self._visit(top)
            if (
                kind == _CONFIGURE
                and not resized
                and self._lies_on(top, struct.unpack_from("=I", event, 12)[0])
            ):
                return
        self._unread.add(top)
        self._restacked |= kind not in (_MAP, _UNMAP)
        if kind in (_UNMAP, _DESTROY, _REPARENT):
            self._mapped.discard(top)
        if kind in (_DESTROY, _REPARENT):
            self._rects.pop(top, None)

    def _visit(self, top: int) -> None:
        if top in self._mapped and top in self._rects:
            self._visits.append((top, self._rects[top]))

    def _lies_on(self, top: int, sibling: int) -> bool:
        return top in self._order and [0, *self._order][self._order.index(top)] == sibling
