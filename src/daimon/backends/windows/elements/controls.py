"""Windows as elements. The standard controls answer messages for what the accessibility interfaces lack."""

import sys

assert sys.platform == "win32"

import ctypes
import re
from collections.abc import Iterable, Iterator
from ctypes import addressof
from ctypes.wintypes import DWORD
from dataclasses import replace
from typing import Any

from daimon.backends.windows import api, com, handles
from daimon.backends.windows import constants as c
from daimon.backends.windows.elements.msaa import Accessible, accessible_of
from daimon.backends.windows.elements.node import Node, plain_lines
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Caret, Element, Role, State
from daimon.model.errors import Failed, InvalidArguments, StaleRef, Unsupported
from daimon.model.geometry import Point, Rect

POPUP_MENU = "#32768"


def control(hwnd: int) -> "Control":
    # Windows Forms and Delphi wrap the standard classes under names of their own.
    name = re.sub(
        r"^windowsforms\d+\.(\w+)\..*|^t(?=button$|edit$|combobox$)", r"\1", handles.class_name(hwnd).lower()
    )
    return _CLASSES.get(name, Control)(hwnd)


def menu_bar(window: "Control") -> Node | None:
    if not api.GetMenu(window.hwnd):
        return None
    source = accessible_of(window.hwnd, c.OBJID_MENU)
    return Accessible((window.hwnd, "menu"), window.hwnd, source, 0, window)


def passwords_and(wanted: frozenset[Role], window: int) -> list[Node]:
    shown = (hwnd for hwnd in (window, *handles.descendants(window)) if api.IsWindowVisible(hwnd))
    found: list[Node] = []
    for hwnd in shown:
        with ignoring(StaleRef):
            found += control(hwnd).passwords_and(wanted)
    return found


class Control(Accessible):
    """Any window, through the object that it offers for its client area."""

    def __init__(self, hwnd: int) -> None:
        super().__init__(hwnd, hwnd, None, 0, None)

    @property
    def _source(self) -> Any:
        if self._held[0] is None:
            self._held[0] = accessible_of(self.hwnd, c.OBJID_CLIENT)
        return self._held[0]

    def describe(self, chars: int = 200) -> Element:
        info, kind = handles.info(self.hwnd), handles.class_name(self.hwnd)
        if not kind:
            raise StaleRef(handles.GONE)
        element = self._own(info.dwStyle, chars)
        states = element.states
        if element.role is not Role.TEXT and handles.thread_info(self.hwnd).hwndFocus == self.hwnd:
            states |= State.FOCUSED
        if info.dwStyle & c.WS_DISABLED:
            states |= State.DISABLED
        if not api.IsWindowVisible(self.hwnd):
            states |= State.OFFSCREEN
        return replace(element, native_role=kind, states=states, bounds=handles.to_rect(info.rcWindow))

    def bounds(self) -> Rect | None:
        return handles.outline(self.hwnd)

    def children(self, everything: bool = False) -> Iterable[Node]:
        return self._parts(everything)

    def child_at(self, point: Point) -> Node | None:
        # The first window is on top, but frames and labels let clicks through to what they surround.
        for child in self._windows(Rect(*point, 1, 1)):
            if not child._transparent():
                return child
        return super().child_at(point)

    def path(self) -> list[Node]:
        if not api.IsWindow(self.hwnd):
            raise StaleRef(handles.GONE)
        top = api.GetAncestor(self.hwnd, c.GA_ROOT) == self.hwnd
        return [self] if top else [*control(self._container()).path(), self]

    def grab_focus(self) -> None:
        threads = (api.GetCurrentThreadId(), api.GetWindowThreadProcessId(self.hwnd, None))
        api.AttachThreadInput(*threads, True)
        try:
            api.SetFocus(self.hwnd)
        finally:
            api.AttachThreadInput(*threads, False)

    def scroll_into_view(self) -> None:
        """Asks its container for a line at a time, for as long as that moves it."""
        container, last = self._container(), None
        while (bounds := handles.outline(self.hwnd)) != last:
            view, last = handles.to_rect(handles.info(container).rcClient), bounds
            if bounds.y < view.y and bounds.bottom < view.bottom:
                handles.send(container, c.WM_VSCROLL, c.SB_LINEUP)
            elif bounds.bottom > view.bottom and bounds.y > view.y + bounds.height:
                handles.send(container, c.WM_VSCROLL, c.SB_LINEDOWN)

    def _own(self, style: int, chars: int) -> Element:
        element = super().describe(chars)
        if style & c.WS_CHILD or element.role is Role.MENU:
            return replace(element, role=Role.SCROLLAREA) if self._scrolls(element, style) else element
        return replace(element, role=Role.WINDOW, name=handles.title(self.hwnd), states=State.NONE)

    def _scrolls(self, element: Element, style: int) -> bool:
        return element.role is Role.GROUP and bool(style & (c.WS_VSCROLL | c.WS_HSCROLL))

    def _parts(self, everything: bool) -> Iterator[Node]:
        if api.GetAncestor(self.hwnd, c.GA_ROOT) == self.hwnd and (bar := menu_bar(self)):
            yield bar
        if self._has_parts():
            yield from super().children(everything)
        yield from self._windows(None if everything else self.bounds())

    def _has_parts(self) -> bool:
        """A window with no object of its own counts just its child windows."""
        return self._count() != len(list(handles.children(self.hwnd)))

    def _windows(self, view: Rect | None) -> Iterator["Control"]:
        for hwnd in handles.children(self.hwnd):
            if (not view or view.overlap(handles.outline(hwnd))) and api.IsWindowVisible(hwnd):
                yield control(hwnd)

    def _transparent(self) -> bool:
        return False

    def _container(self) -> int:
        return int(api.GetAncestor(self.hwnd, c.GA_PARENT) or 0)

    def _caption(self) -> str:
        """By convention, a field's label is the static text just before it."""
        before = api.GetWindow(self.hwnd, c.GW_HWNDPREV)
        return label._name() if before and isinstance(label := control(before), Label) else ""

    def _window_text(self, most: int | None = None) -> str:
        length = handles.send(self.hwnd, c.WM_GETTEXTLENGTH) if most is None else most
        buffer = ctypes.create_unicode_buffer(length + 1)
        handles.send(self.hwnd, c.WM_GETTEXT, len(buffer), addressof(buffer))
        return handles.well_formed(buffer.value)


class Standard(Control):
    """A control with no parts worth a visit."""

    def children(self, everything: bool = False) -> Iterable[Node]:
        return ()

    def child_at(self, point: Point) -> Node | None:
        return None

    def passwords_and(self, wanted: frozenset[Role]) -> Iterator[Node]:
        if self._secret() or (wanted - {Role.TAB, Role.DOCUMENT} and self.describe(0).role in wanted):
            yield self

    def _name(self) -> str:
        """What it shows, without the mnemonic's mark. That needs no answer from the application."""
        return re.sub("&(.)", r"\1", handles.title(self.hwnd)) or super()._name()

    def _secret(self) -> bool:
        return False

    def _notify(self, code: int) -> None:
        """A change made by message tells the application nothing, so say what the control would have."""
        identifier = api.GetDlgCtrlID(self.hwnd) & 0xFFFF
        api.PostMessageW(self._container(), c.WM_COMMAND, code << 16 | identifier, self.hwnd)


class Label(Standard):
    def _own(self, style: int, chars: int) -> Element:
        if style & c.SS_TYPEMASK in (c.SS_ICON, c.SS_BITMAP, c.SS_ENHMETAFILE):
            return Element(self, Role.IMAGE)
        return Element(self, Role.TEXT, name=plain_lines(self._name()))

    def _transparent(self) -> bool:
        return True


class Button(Standard):
    def _own(self, style: int, chars: int) -> Element:
        kind, states = style & c.BS_TYPEMASK, State.PRESSABLE
        if kind == c.BS_GROUPBOX:
            return Element(self, Role.GROUP, name=self._name())
        role = _BUTTONS.get(kind, Role.BUTTON)
        if role is not Role.BUTTON:
            states |= _CHECKS.get(handles.send(self.hwnd, c.BM_GETCHECK), State.NONE)
        if kind in (c.BS_DEFPUSHBUTTON, c.BS_DEFSPLITBUTTON, c.BS_DEFCOMMANDLINK):
            states |= State.DEFAULT
        marked = re.search(r"&(\S)", handles.title(self.hwnd).replace("&&", ""))
        return Element(
            self, role, name=self._name(), states=states, mnemonic=marked[1].lower() if marked else ""
        )

    def press(self) -> None:
        """Posted, since it may open a dialog and not return until that closes."""
        if not api.IsWindowEnabled(self.hwnd):
            raise Failed("That button is disabled. Do what enables it first.")
        if api.GetAncestor(self.hwnd, c.GA_ROOT) == api.GetForegroundWindow():
            api.PostMessageW(self.hwnd, c.BM_CLICK, 0, 0)
            return
        # A click would activate its window, so only what follows from one is done.
        kind = handles.info(self.hwnd).dwStyle & c.BS_TYPEMASK
        if kind == c.BS_AUTORADIOBUTTON:
            raise Unsupported(com.UNSUPPORTED)  # only a click clears the others of its group
        if states := {c.BS_AUTOCHECKBOX: 2, c.BS_AUTO3STATE: 3}.get(kind):
            handles.send(self.hwnd, c.BM_SETCHECK, (handles.send(self.hwnd, c.BM_GETCHECK) + 1) % states)
        self._notify(c.BN_CLICKED)

    def _transparent(self) -> bool:
        return bool(handles.info(self.hwnd).dwStyle & c.BS_TYPEMASK == c.BS_GROUPBOX)


class Edit(Standard):
    def _own(self, style: int, chars: int) -> Element:
        states = State.NONE if style & c.ES_READONLY else State.EDITABLE
        if style & c.ES_MULTILINE:
            states |= State.MULTILINE
        if self._secret():
            return Element(self, Role.PASSWORD, name=self._caption(), states=states)
        # A character takes at most two units, and so does a line end.
        value = plain_lines(self._window_text(2 * chars if chars < 1000 else None))[:chars] if chars else ""
        return Element(self, Role.TEXTBOX, name=self._caption(), value=value, states=states)

    def caret(self) -> Caret:
        start, end = DWORD(), DWORD()
        handles.send(self.hwnd, c.EM_GETSEL, addressof(start), addressof(end))
        if self._secret():
            return Caret(start.value, end.value, handles.send(self.hwnd, c.WM_GETTEXTLENGTH))
        units = handles.to_units(self._window_text())
        offsets = (start.value, end.value, len(units))
        return Caret(*(len(plain_lines(handles.to_text(units[: 2 * offset]))) for offset in offsets))

    def set_text(self, text: str) -> None:
        """As a replacement, which can be undone, marks the text as modified, and keeps to its limit."""
        self._require_open()
        handles.send(self.hwnd, c.EM_SETSEL, 0, -1)
        self.insert_text(text)

    def _require_open(self) -> None:
        if handles.info(self.hwnd).dwStyle & (c.ES_READONLY | c.ES_NUMBER | c.WS_DISABLED):
            raise Unsupported(com.UNSUPPORTED)  # the message would get past what stops typing

    def insert_text(self, text: str) -> None:
        self._require_open()
        buffer = ctypes.create_unicode_buffer(text.replace("\n", "\r\n"))
        handles.send(self.hwnd, c.EM_REPLACESEL, True, addressof(buffer))

    def _secret(self) -> bool:
        return bool(handles.info(self.hwnd).dwStyle & c.ES_PASSWORD)


class Choice(Standard):
    def _own(self, style: int, chars: int) -> Element:
        states = State.EXPANDED if handles.send(self.hwnd, c.CB_GETDROPPEDSTATE) else State.COLLAPSED
        return Element(
            self, Role.COMBOBOX, name=self._caption(), value=self._window_text()[:chars], states=states
        )

    def options(self) -> list[Element]:
        style = handles.info(self.hwnd).dwStyle
        if style & (c.CBS_OWNERDRAWFIXED | c.CBS_OWNERDRAWVARIABLE) and not style & c.CBS_HASSTRINGS:
            raise Unsupported(com.UNSUPPORTED)
        chosen = handles.send(self.hwnd, c.CB_GETCURSEL)
        return [
            Element(index, Role.LISTITEM, name=self._option(index), states=_SELECTED[index == chosen])
            for index in range(handles.send(self.hwnd, c.CB_GETCOUNT))
        ]

    def choose(self, option: Element) -> None:
        if not isinstance(option.handle, int) or self._option(option.handle) != option.name:
            raise StaleRef(handles.GONE)
        handles.send(self.hwnd, c.CB_SETCURSEL, option.handle)
        self._notify(c.CBN_SELENDOK)
        self._notify(c.CBN_SELCHANGE)

    def _option(self, index: int) -> str:
        # The message takes no size, so leave room for an option that grows in between.
        buffer = ctypes.create_unicode_buffer(handles.send(self.hwnd, c.CB_GETLBTEXTLEN, index) + 4096)
        handles.send(self.hwnd, c.CB_GETLBTEXT, index, addressof(buffer))
        return handles.well_formed(buffer.value)


class Slider(Standard):
    def _own(self, style: int, chars: int) -> Element:
        return Element(self, Role.SLIDER, name=self._caption(), value=str(self._number(c.TBM_GETPOS)))

    def set_number(self, number: float) -> None:
        low, high = self._number(c.TBM_GETRANGEMIN), self._number(c.TBM_GETRANGEMAX)
        if not low <= number <= high:
            raise InvalidArguments(f"This slider runs from {low} to {high}.")
        handles.send(self.hwnd, c.TBM_SETPOS, True, round(number))
        message = c.WM_VSCROLL if handles.info(self.hwnd).dwStyle & c.TBS_VERT else c.WM_HSCROLL
        for code in (c.TB_THUMBPOSITION | (round(number) & 0xFFFF) << 16, c.TB_ENDTRACK):
            api.PostMessageW(self._container(), message, code, self.hwnd)

    def _number(self, message: int) -> int:
        return ctypes.c_int32(handles.send(self.hwnd, message)).value


_BUTTONS = {
    **dict.fromkeys((c.BS_CHECKBOX, c.BS_AUTOCHECKBOX, c.BS_3STATE, c.BS_AUTO3STATE), Role.CHECKBOX),
    **dict.fromkeys((c.BS_RADIOBUTTON, c.BS_AUTORADIOBUTTON), Role.RADIO),
}
_CHECKS = {c.BST_CHECKED: State.CHECKED, c.BST_INDETERMINATE: State.MIXED}
_SELECTED = {True: State.SELECTED, False: State.NONE}
_CLASSES: dict[str, type[Control]] = {
    "static": Label,
    "button": Button,
    "edit": Edit,
    "combobox": Choice,
    "msctls_trackbar32": Slider,
}
