"""Builds the widgets of `layout.py` from Windows' standard controls."""

import ctypes
import itertools
from functools import partial

import commctrl
import win32con as w
import win32gui as gui
from win32api import RGB

from tests.support.stage import layout
from tests.windows.stage import described
from tests.windows.stage.described import Facts
from tests.windows.stage.menus import marked

CAPTIONED = ("field", "password", "choice", "slider", "editor")
_FIELD = w.WS_TABSTOP | w.WS_BORDER | w.ES_AUTOHSCROLL
_STANDARD = {
    "text": ("Static", 0),
    "field": ("Edit", _FIELD),
    "password": ("Edit", _FIELD | w.ES_PASSWORD),
    "editor": ("Edit", _FIELD | w.ES_MULTILINE | w.ES_WANTRETURN | w.ES_AUTOVSCROLL),
    "choice": ("ComboBox", w.WS_TABSTOP | w.CBS_DROPDOWNLIST),
    "slider": ("msctls_trackbar32", w.WS_TABSTOP),
    "checkbox": ("Button", w.WS_TABSTOP | w.BS_AUTOCHECKBOX),
    "button": ("Button", w.WS_TABSTOP),
    "iconbutton": ("Button", w.WS_TABSTOP | w.BS_ICON),
    "disabled": ("Button", w.WS_DISABLED),
}
_DRAWN = {"canvas": described.DIAGRAM, "source": described.GRAPHIC, "target": described.GRAPHIC}
_ITEM, _ROW = 34, 75


def screen_rect(hwnd):
    left, top, right, bottom = gui.GetWindowRect(hwnd)
    return left, top, right - left, bottom - top


class _Rows:
    def __init__(self, facts):
        self.facts = facts

    def __len__(self):
        return layout.ROWS

    def __getitem__(self, index):
        return partial(self.facts, index)


class Widgets(dict):
    """Window handles, by name."""

    def __init__(self, window_class, number):
        self.window_class = window_class
        self.number = number
        self.specs = {}
        self.scrolled = 0

    def child(self, parent, kind, text, style, rect, number=0):
        """With no `kind`, a window of the stage's own class."""
        style |= w.WS_CHILD | w.WS_VISIBLE
        holds = 0 if kind or style & w.WS_TABSTOP else w.WS_EX_CONTROLPARENT
        return gui.CreateWindowEx(
            holds, kind or self.window_class, text, style, *rect, parent, number, 0, None
        )

    def fill(self, window, pane):
        for _, members in itertools.groupby(pane.widgets, lambda spec: spec.group):
            specs = list(members)
            left = min(spec.rect[0] - 90 * (spec.kind in CAPTIONED) for spec in specs)
            top = min(spec.rect[1] for spec in specs)
            right, bottom = (max(spec.rect[i] + spec.rect[i + 2] for spec in specs) for i in (0, 1))
            group = self.child(window, "", "", 0, (left, top, right - left, bottom - top))
            for spec in specs:
                x, y, width, height = spec.rect
                if spec.kind in CAPTIONED:
                    self.child(group, "Static", f"{spec.label}:", 0, (x - left - 90, y - top + 8, 85, 20))
                self.make(group, spec, (x - left, y - top, width, height), spec.name == pane.default)

    def make(self, parent, spec, rect, default=False):
        kind, style = _STANDARD.get(
            spec.kind, ("", {"canvas": w.WS_TABSTOP, "list": w.WS_VSCROLL}.get(spec.kind, 0))
        )
        text = "" if spec.kind in CAPTIONED else marked(spec)
        style |= w.BS_DEFPUSHBUTTON if default else 0
        hwnd = self[spec.name] = self.child(parent, kind, text, style, rect, self.number(spec))
        self.specs[hwnd] = spec
        if kind == "Edit":
            gui.SendMessage(hwnd, w.EM_LIMITTEXT, 0, 0)
        for option in layout.CHOICES if spec.kind == "choice" else ():
            gui.SendMessage(hwnd, w.CB_ADDSTRING, 0, option)
        for index in range(layout.ITEMS if spec.kind == "list" else 0):
            item = layout.Widget(f"item{index + 1}", "button", f"Item {index + 1}", ())
            self.make(hwnd, item, (0, index * _ITEM, 100, _ITEM))

    def read(self, name):
        hwnd = self[name]
        match self.specs[hwnd].kind:
            case "slider":
                return gui.SendMessage(hwnd, commctrl.TBM_GETPOS)
            case "checkbox":
                return bool(gui.SendMessage(hwnd, w.BM_GETCHECK))
        text = ctypes.create_unicode_buffer(gui.SendMessage(hwnd, w.WM_GETTEXTLENGTH) + 1)
        gui.SendMessage(hwnd, w.WM_GETTEXT, len(text), ctypes.addressof(text))
        return text.value.replace("\r\n", "\n")

    def write(self, name, value):
        hwnd = self[name]
        match self.specs[hwnd].kind:
            case "slider":
                gui.SendMessage(hwnd, commctrl.TBM_SETPOS, True, value)
            case "checkbox":
                gui.SendMessage(hwnd, w.BM_SETCHECK, value, 0)
            case "choice":
                gui.SendMessage(hwnd, w.CB_SHOWDROPDOWN, False, 0)
                gui.SendMessage(hwnd, w.CB_SETCURSEL, layout.CHOICES.index(value), 0)
            case _:
                gui.SetWindowText(hwnd, value.replace("\n", "\r\n"))
                gui.SendMessage(hwnd, w.EM_SETSEL, 2**30, 2**30)

    def refill(self, start=0):
        while child := gui.GetWindow(self["churn"], w.GW_CHILD):
            gui.DestroyWindow(child)
        for index in range(5):
            self.child(self["churn"], "Static", f"Tick {start + index}", 0, (0, 20 * index, 200, 20))

    def scroll_list(self, items):
        items = min(max(items, 0), layout.ITEMS - 8)
        ctypes.windll.user32.ScrollWindow(self["buttons"], 0, (self.scrolled - items) * _ITEM, None, None)
        self.scrolled = items

    def paint(self, hwnd, canvas):
        spec = self.specs[hwnd]
        brush = gui.CreateSolidBrush(RGB(*layout.PATCHES.get(spec.name, (221, 221, 221))))
        gui.FillRect(canvas, gui.GetClientRect(hwnd), brush)
        gui.DeleteObject(brush)
        gui.DrawText(canvas, spec.label, -1, gui.GetClientRect(hwnd), w.DT_CENTER)

    def facts(self, hwnd):
        """None for what the system describes."""
        spec = self.specs.get(hwnd)
        if spec and spec.kind in _DRAWN:
            return Facts(_DRAWN[spec.kind], spec.label, screen_rect(hwnd))
        if spec and spec.kind == "table":
            return Facts(described.TABLE, spec.label, screen_rect(hwnd), 0, _Rows(self.row_facts))
        return None

    def row_facts(self, index):
        x, y, width, height = screen_rect(self["table"])
        y, state = y + index * _ROW, described.OFFSCREEN if index * _ROW >= height else 0
        cells = [
            partial(Facts, described.CELL, text, (x + column * width // 2, y, width // 2, _ROW), state)
            for column, text in enumerate((f"Row {index + 1}", str((index + 1) ** 2)))
        ]
        return Facts(described.ROW, "", (x, y, width, _ROW), state, cells)
