"""The menu bar, and the description of it that Windows would give but Wine doesn't."""

import ctypes
from ctypes.wintypes import HANDLE, RECT
from functools import partial

import win32con as w
import win32gui as gui

from tests.windows.stage import described
from tests.windows.stage.described import Facts

user32 = ctypes.WinDLL("user32")
UNDER_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
MN_GETHMENU = 0x1E1


def marked(item):
    at = item.label.lower().find(item.mnemonic)
    return f"{item.label[:at]}&{item.label[at:]}" if item.mnemonic else item.label


class Menus:
    def __init__(self, items, number):
        """`number` gives a command's id."""
        self.items = {}
        self.shortcuts = []
        self.window, self.open = None, False
        self.bar = self.fill(gui.CreateMenu(), items, number)

    def fill(self, menu, items, number):
        self.items[menu] = items
        for item in items:
            if item.items:
                gui.AppendMenu(
                    menu, w.MF_POPUP, self.fill(gui.CreatePopupMenu(), item.items, number), marked(item)
                )
            else:
                gui.AppendMenu(menu, w.MF_STRING, number(item), self.label(item))
            if item.shortcut:
                self.shortcuts.append((w.FCONTROL | w.FVIRTKEY, ord(item.shortcut.upper()), number(item)))
        return menu

    def label(self, item):
        return item.label + (f"\tCtrl+{item.shortcut.upper()}" if item.shortcut else "")

    def popups(self):
        """By menu, the window that shows it."""
        if not self.open:
            return {}
        found = []
        thread = ctypes.windll.kernel32.GetCurrentThreadId()
        gui.EnumThreadWindows(thread, lambda hwnd, _: found.append(hwnd) or True, None)
        shown = (hwnd for hwnd in found if gui.IsWindowVisible(hwnd) and gui.GetClassName(hwnd) == "#32768")
        return {gui.SendMessage(hwnd, MN_GETHMENU): hwnd for hwnd in shown}

    def rect(self, menu, index):
        """None while its menu is closed."""
        window, rect = self.window if menu == self.bar else self.popups().get(menu), RECT()
        if window and user32.GetMenuItemRect(HANDLE(window), HANDLE(menu), index, ctypes.byref(rect)):
            return rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top
        return None

    def showing(self):
        places = {
            item.name: self.rect(menu, index)
            for menu in (self.bar, *self.popups())
            for index, item in enumerate(self.items.get(menu, ()))
        }
        return {name: rect for name, rect in places.items() if rect}

    def facts(self, menu):
        count = len(self.items[menu])
        first, last = self.rect(menu, 0), self.rect(menu, count - 1)
        rect = (*first[:2], last[0] + last[2] - first[0], last[1] + last[3] - first[1]) if first else (0,) * 4
        role = described.MENUBAR if menu == self.bar else described.MENU
        children = [partial(self.item_facts, menu, index) for index in range(count)]
        return Facts(role, "", rect, 0 if first else described.INVISIBLE, children)

    def item_facts(self, menu, index):
        item, rect = self.items[menu][index], self.rect(menu, index)
        state = 0 if rect else described.INVISIBLE
        state |= described.FOCUSED if gui.GetMenuState(menu, index, w.MF_BYPOSITION) & w.MF_HILITE else 0
        state |= described.HASPOPUP if item.items else 0
        children = [partial(self.facts, gui.GetSubMenu(menu, index))] if item.items else []
        key = f"Alt+{item.mnemonic}" if item.mnemonic else ""
        return Facts(described.MENUITEM, self.label(item), rect or (0,) * 4, state, children, key)
