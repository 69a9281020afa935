"""A standard menu bar's names and shortcuts, from the system's own record, where nothing describes it."""

import sys

assert sys.platform == "win32"

import ctypes
import re

from daimon.backends.shortcuts import shortcuts_of
from daimon.backends.windows import api, handles
from daimon.backends.windows import constants as c
from daimon.model.elements import Element, Role, State
from daimon.model.errors import NotAnswering

_DEEPEST = 16


def of_menu(menu: int, depth: int = 0) -> tuple[Element, ...]:
    if depth > _DEEPEST or (count := api.GetMenuItemCount(menu)) < 0:
        raise NotAnswering("The menus could not be read in full. Try again.")
    return tuple(_item(menu, position, depth) for position in range(count))


def _item(menu: int, position: int, depth: int) -> Element:
    text = ctypes.create_unicode_buffer(512)
    api.GetMenuStringW(menu, position, text, len(text), c.MF_BYPOSITION)
    label, _, shortcut = handles.well_formed(text.value).partition("\t")
    submenu, marked = api.GetSubMenu(menu, position), re.search(r"&(\w)", label.replace("&&", ""))
    return Element(
        (menu, position),
        Role.MENUITEM,
        name=re.sub(r"&(.)", r"\1", label),
        states=State.OFFSCREEN | (State.SUBMENU if submenu else State.NONE),
        shortcuts=shortcuts_of(shortcut.strip()),
        mnemonic=marked[1].lower() if marked else "",
        children=of_menu(submenu, depth + 1) if submenu else (),
    )
