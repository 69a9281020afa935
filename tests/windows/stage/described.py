"""Active Accessibility objects for what the stage draws itself, served across processes."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import comtypes.client
from comtypes import COMObject
from comtypes.automation import IDispatch

IAccessible = comtypes.client.GetModule("oleacc.dll").IAccessible
_reference = ctypes.WinDLL("oleacc").LresultFromObject
_reference.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)
_reference.restype = ctypes.c_ssize_t

MENUBAR, MENU, MENUITEM, TABLE, ROW, CELL, GRAPHIC, DIAGRAM = 2, 11, 12, 24, 28, 29, 40, 53
FOCUSED, INVISIBLE, OFFSCREEN, HASPOPUP = 0x4, 0x8000, 0x10000, 0x40000000


class Facts(NamedTuple):
    role: int
    name: str
    rect: tuple
    state: int = 0
    children: Sequence = ()
    """Functions that give the facts of each."""
    key: str = ""


class Described(COMObject):
    """As in the system's own objects, a child with no children has only a number."""

    _com_interfaces_ = (IAccessible,)

    def __init__(self, facts):
        super().__init__()
        self.facts = facts

    def answer(self, wparam):
        """For WM_GETOBJECT."""
        return _reference(ctypes.byref(IAccessible._iid_), wparam, self.QueryInterface(IAccessible))

    def of(self, child):
        return self.facts().children[child.value - 1]() if child.value else self.facts()

    def _get_accChildCount(self):
        return len(self.facts().children)

    def IAccessible__get_accChild(self, this, child, out):
        out[0] = ctypes.POINTER(IDispatch)()
        children = self.facts().children
        if not 0 < child.value <= len(children):
            return comtypes.hresult.E_INVALIDARG
        if not self.of(child).children:
            return comtypes.hresult.S_FALSE
        out[0] = Described(children[child.value - 1]).QueryInterface(IDispatch)
        return 0

    def _get_accName(self, child):
        return self.of(child).name

    def _get_accRole(self, child):
        return self.of(child).role

    def _get_accState(self, child):
        return self.of(child).state

    def _get_accKeyboardShortcut(self, child):
        return self.of(child).key

    def accLocation(self, child):
        return self.of(child).rect
