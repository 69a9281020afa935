"""Every Win32 function and structure that the back end uses.

A `checked` function raises `OSError` when it returns zero. The others return zero for "none", or for a
window that has just closed, which is no error.
"""

import sys

assert sys.platform == "win32"

import ctypes
from ctypes import HRESULT, POINTER, WINFUNCTYPE, Structure, Union, c_int, c_size_t, c_ssize_t, c_void_p
from ctypes.wintypes import (
    ATOM,
    BOOL,
    DWORD,
    HANDLE,
    HWND,
    LONG,
    LPARAM,
    LPCWSTR,
    LPDWORD,
    LPMSG,
    LPPOINT,
    LPRECT,
    LPUINT,
    LPWSTR,
    POINT,
    RECT,
    SHORT,
    UINT,
    ULONG,
    WCHAR,
    WORD,
    WPARAM,
)  # fmt: skip
from functools import cache
from typing import Any


def _structure(name: str, base: type = Structure, **fields: Any) -> Any:
    return type(name, (base,), {"_fields_": list(fields.items())})


def sized(structure: Any) -> Any:
    """A structure whose first field is its own size."""
    return structure(ctypes.sizeof(structure))


# fmt: off
MOUSEINPUT = _structure(
    "MOUSEINPUT", dx=LONG, dy=LONG, mouseData=DWORD, dwFlags=DWORD, time=DWORD, dwExtraInfo=c_size_t)
KEYBDINPUT = _structure("KEYBDINPUT", wVk=WORD, wScan=WORD, dwFlags=DWORD, time=DWORD, dwExtraInfo=c_size_t)
INPUT = _structure("INPUT", type=DWORD, event=_structure("EVENT", Union, mi=MOUSEINPUT, ki=KEYBDINPUT))
LASTINPUTINFO = _structure("LASTINPUTINFO", cbSize=UINT, dwTime=DWORD)
ANIMATIONINFO = _structure("ANIMATIONINFO", cbSize=UINT, iMinAnimate=c_int)
MONITORINFO = _structure("MONITORINFO", cbSize=DWORD, rcMonitor=RECT, rcWork=RECT, dwFlags=DWORD)
WINDOWINFO = _structure(
    "WINDOWINFO", cbSize=DWORD, rcWindow=RECT, rcClient=RECT, dwStyle=DWORD, dwExStyle=DWORD,
    dwWindowStatus=DWORD, cxWindowBorders=UINT, cyWindowBorders=UINT, atomWindowType=ATOM,
    wCreatorVersion=WORD)
WINDOWPLACEMENT = _structure(
    "WINDOWPLACEMENT", length=UINT, flags=UINT, showCmd=UINT, ptMinPosition=POINT, ptMaxPosition=POINT,
    rcNormalPosition=RECT)
GUITHREADINFO = _structure(
    "GUITHREADINFO", cbSize=DWORD, flags=DWORD, hwndActive=HWND, hwndFocus=HWND, hwndCapture=HWND,
    hwndMenuOwner=HWND, hwndMoveSize=HWND, hwndCaret=HWND, rcCaret=RECT)
WNDPROC = WINFUNCTYPE(c_ssize_t, HWND, UINT, WPARAM, LPARAM)
WNDCLASSW = _structure(
    "WNDCLASSW", style=UINT, lpfnWndProc=WNDPROC, cbClsExtra=c_int, cbWndExtra=c_int, hInstance=HANDLE,
    hIcon=HANDLE, hCursor=HANDLE, hbrBackground=HANDLE, lpszMenuName=LPCWSTR, lpszClassName=LPCWSTR)
BITMAPINFOHEADER = _structure(
    "BITMAPINFOHEADER", biSize=DWORD, biWidth=LONG, biHeight=LONG, biPlanes=WORD, biBitCount=WORD,
    biCompression=DWORD, biSizeImage=DWORD, biXPelsPerMeter=LONG, biYPelsPerMeter=LONG, biClrUsed=DWORD,
    biClrImportant=DWORD)
# Only the head of this one, which Windows allocates. The union after `Level` is aligned to 8 bytes.
WTSINFOEXW = _structure(
    "WTSINFOEXW", Level=DWORD, padding=DWORD, SessionId=ULONG, SessionState=c_int, SessionFlags=LONG)
# fmt: on

WNDENUMPROC = WINFUNCTYPE(BOOL, HWND, LPARAM)
MONITORENUMPROC = WINFUNCTYPE(BOOL, HANDLE, HANDLE, LPRECT, LPARAM)
WINEVENTPROC = WINFUNCTYPE(None, HANDLE, DWORD, HWND, LONG, LONG, DWORD, DWORD)
LPHANDLE = POINTER(HANDLE)


def _raise_on_zero(result: Any, _function: Any, _arguments: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


@cache
def _library(name: str) -> ctypes.WinDLL:
    # Our own instance: signatures set on `ctypes.windll` would be shared with other packages.
    return ctypes.WinDLL(name, use_last_error=True)


def _bind(symbol: str, result: Any, *arguments: Any, checked: bool = False, optional: bool = False) -> Any:
    library, name = symbol.split(".")
    if optional and not hasattr(_library(library), name):
        return None
    function = _library(library)[name]
    function.restype, function.argtypes = result, arguments
    if checked:
        function.errcheck = _raise_on_zero
    return function


# fmt: off
# Displays
SetProcessDpiAwarenessContext = _bind("user32.SetProcessDpiAwarenessContext", BOOL, HANDLE)
GetThreadDpiAwarenessContext = _bind("user32.GetThreadDpiAwarenessContext", HANDLE)
GetAwarenessFromDpiAwarenessContext = _bind("user32.GetAwarenessFromDpiAwarenessContext", c_int, HANDLE)
SetProcessDpiAwareness = _bind("shcore.SetProcessDpiAwareness", LONG, c_int)
GetDpiForMonitor = _bind("shcore.GetDpiForMonitor", LONG, HANDLE, c_int, LPUINT, LPUINT)
EnumDisplayMonitors = _bind("user32.EnumDisplayMonitors", BOOL, HANDLE, LPRECT, MONITORENUMPROC, LPARAM)
GetMonitorInfoW = _bind("user32.GetMonitorInfoW", BOOL, HANDLE, POINTER(MONITORINFO))
MonitorFromWindow = _bind("user32.MonitorFromWindow", HANDLE, HWND, DWORD)
GetSystemMetrics = _bind("user32.GetSystemMetrics", c_int, c_int)
SystemParametersInfoW = _bind("user32.SystemParametersInfoW", BOOL, UINT, UINT, c_void_p, UINT)

# Reading windows
EnumWindows = _bind("user32.EnumWindows", BOOL, WNDENUMPROC, LPARAM, checked=True)
EnumChildWindows = _bind("user32.EnumChildWindows", BOOL, HWND, WNDENUMPROC, LPARAM)
FindWindowExW = _bind("user32.FindWindowExW", HWND, HWND, HWND, LPCWSTR, LPCWSTR)
GetWindow = _bind("user32.GetWindow", HWND, HWND, UINT)
GetAncestor = _bind("user32.GetAncestor", HWND, HWND, UINT)
GetDlgItem = _bind("user32.GetDlgItem", HWND, HWND, c_int)
GetDlgCtrlID = _bind("user32.GetDlgCtrlID", c_int, HWND)
GetMenu = _bind("user32.GetMenu", HANDLE, HWND)
GetForegroundWindow = _bind("user32.GetForegroundWindow", HWND)
GetLastActivePopup = _bind("user32.GetLastActivePopup", HWND, HWND)
WindowFromPoint = _bind("user32.WindowFromPoint", HWND, POINT)
IsWindow = _bind("user32.IsWindow", BOOL, HWND)
IsWindowVisible = _bind("user32.IsWindowVisible", BOOL, HWND)
IsWindowEnabled = _bind("user32.IsWindowEnabled", BOOL, HWND)
IsIconic = _bind("user32.IsIconic", BOOL, HWND)
IsZoomed = _bind("user32.IsZoomed", BOOL, HWND)
GetWindowRect = _bind("user32.GetWindowRect", BOOL, HWND, LPRECT)
GetWindowInfo = _bind("user32.GetWindowInfo", BOOL, HWND, POINTER(WINDOWINFO))
GetWindowPlacement = _bind("user32.GetWindowPlacement", BOOL, HWND, POINTER(WINDOWPLACEMENT))
GetWindowRgnBox = _bind("user32.GetWindowRgnBox", c_int, HWND, LPRECT)
GetWindowDisplayAffinity = _bind("user32.GetWindowDisplayAffinity", BOOL, HWND, LPDWORD)
GetLayeredWindowAttributes = _bind(
    "user32.GetLayeredWindowAttributes", BOOL, HWND, LPDWORD, POINTER(ctypes.c_ubyte), LPDWORD)
InternalGetWindowText = _bind("user32.InternalGetWindowText", c_int, HWND, LPWSTR, c_int)
GetClassNameW = _bind("user32.GetClassNameW", c_int, HWND, LPWSTR, c_int)
GetWindowThreadProcessId = _bind("user32.GetWindowThreadProcessId", DWORD, HWND, LPDWORD)
GetGUIThreadInfo = _bind("user32.GetGUIThreadInfo", BOOL, DWORD, POINTER(GUITHREADINFO))
DwmGetWindowAttribute = _bind("dwmapi.DwmGetWindowAttribute", LONG, HWND, DWORD, c_void_p, DWORD)
# Exported since Windows XP, but not documented.
HungWindowFromGhostWindow = _bind("user32.HungWindowFromGhostWindow", HWND, HWND, optional=True)

# Changing windows
SetForegroundWindow = _bind("user32.SetForegroundWindow", BOOL, HWND)
ShowWindowAsync = _bind("user32.ShowWindowAsync", BOOL, HWND, c_int)
SetWindowPos = _bind("user32.SetWindowPos", BOOL, HWND, HWND, c_int, c_int, c_int, c_int, UINT, checked=True)
CreateWindowExW = _bind(
    "user32.CreateWindowExW", HWND, DWORD, LPCWSTR, LPCWSTR, DWORD, c_int, c_int, c_int, c_int, HWND, HANDLE,
    HANDLE, c_void_p, checked=True)
DestroyWindow = _bind("user32.DestroyWindow", BOOL, HWND)
InvalidateRect = _bind("user32.InvalidateRect", BOOL, HWND, LPRECT, BOOL)
GetUpdateRect = _bind("user32.GetUpdateRect", BOOL, HWND, LPRECT, BOOL)
AttachThreadInput = _bind("user32.AttachThreadInput", BOOL, DWORD, DWORD, BOOL, checked=True)
SetFocus = _bind("user32.SetFocus", HWND, HWND)

# Daimon's own windows
SetLayeredWindowAttributes = _bind(
    "user32.SetLayeredWindowAttributes", BOOL, HWND, DWORD, ctypes.c_ubyte, DWORD, checked=True)
UnregisterClassW = _bind("user32.UnregisterClassW", BOOL, LPCWSTR, HANDLE)
RegisterClassW = _bind("user32.RegisterClassW", ATOM, POINTER(WNDCLASSW), checked=True)
DefWindowProcW = _bind("user32.DefWindowProcW", c_ssize_t, HWND, UINT, WPARAM, LPARAM)
LoadCursorW = _bind("user32.LoadCursorW", HANDLE, HANDLE, c_void_p)
ValidateRect = _bind("user32.ValidateRect", BOOL, HWND, LPRECT)
GetDC = _bind("user32.GetDC", HANDLE, HWND)
ReleaseDC = _bind("user32.ReleaseDC", c_int, HWND, HANDLE)
SetDIBitsToDevice = _bind(
    "gdi32.SetDIBitsToDevice", c_int, HANDLE, c_int, c_int, DWORD, DWORD, c_int, c_int, UINT, UINT, c_void_p,
    POINTER(BITMAPINFOHEADER), UINT)
DwmSetWindowAttribute = _bind("dwmapi.DwmSetWindowAttribute", LONG, HWND, DWORD, c_void_p, DWORD)
DwmFlush = _bind("dwmapi.DwmFlush", LONG)
ImmDisableIME = _bind("imm32.ImmDisableIME", BOOL, DWORD)

# Messages and events
SendMessageTimeoutW = _bind(
    "user32.SendMessageTimeoutW", c_ssize_t, HWND, UINT, WPARAM, LPARAM, UINT, UINT, POINTER(c_size_t))
PostMessageW = _bind("user32.PostMessageW", BOOL, HWND, UINT, WPARAM, LPARAM, checked=True)
PeekMessageW = _bind("user32.PeekMessageW", BOOL, LPMSG, HWND, UINT, UINT, UINT)
TranslateMessage = _bind("user32.TranslateMessage", BOOL, LPMSG)
DispatchMessageW = _bind("user32.DispatchMessageW", c_ssize_t, LPMSG)
MsgWaitForMultipleObjectsEx = _bind(
    "user32.MsgWaitForMultipleObjectsEx", DWORD, DWORD, LPHANDLE, DWORD, DWORD, DWORD)
ChangeWindowMessageFilterEx = _bind("user32.ChangeWindowMessageFilterEx", BOOL, HWND, UINT, DWORD, c_void_p)
SetWinEventHook = _bind(
    "user32.SetWinEventHook", HANDLE, DWORD, DWORD, HANDLE, WINEVENTPROC, DWORD, DWORD, DWORD, checked=True)
UnhookWinEvent = _bind("user32.UnhookWinEvent", BOOL, HANDLE)
RegisterHotKey = _bind("user32.RegisterHotKey", BOOL, HWND, c_int, UINT, UINT)
UnregisterHotKey = _bind("user32.UnregisterHotKey", BOOL, HWND, c_int)

# Input
SendInput = _bind("user32.SendInput", UINT, UINT, POINTER(INPUT), c_int)
GetCursorPos = _bind("user32.GetCursorPos", BOOL, LPPOINT)
SetCursorPos = _bind("user32.SetCursorPos", BOOL, c_int, c_int)
GetAsyncKeyState = _bind("user32.GetAsyncKeyState", SHORT, c_int)
GetKeyState = _bind("user32.GetKeyState", SHORT, c_int)
GetKeyboardLayout = _bind("user32.GetKeyboardLayout", HANDLE, DWORD)
VkKeyScanExW = _bind("user32.VkKeyScanExW", SHORT, WCHAR, HANDLE)
MapVirtualKeyExW = _bind("user32.MapVirtualKeyExW", UINT, UINT, UINT, HANDLE)
ToUnicodeEx = _bind("user32.ToUnicodeEx", c_int, UINT, UINT, c_void_p, LPWSTR, c_int, UINT, HANDLE)
ImmGetDefaultIMEWnd = _bind("imm32.ImmGetDefaultIMEWnd", HWND, HWND)
GetLastInputInfo = _bind("user32.GetLastInputInfo", BOOL, POINTER(LASTINPUTINFO))
GetTickCount = _bind("kernel32.GetTickCount", DWORD)

# The clipboard
OpenClipboard = _bind("user32.OpenClipboard", BOOL, HWND)
CloseClipboard = _bind("user32.CloseClipboard", BOOL)
EmptyClipboard = _bind("user32.EmptyClipboard", BOOL, checked=True)
EnumClipboardFormats = _bind("user32.EnumClipboardFormats", UINT, UINT)
GetClipboardOwner = _bind("user32.GetClipboardOwner", HWND)
GetClipboardData = _bind("user32.GetClipboardData", HANDLE, UINT)
SetClipboardData = _bind("user32.SetClipboardData", HANDLE, UINT, HANDLE, checked=True)
RegisterClipboardFormatW = _bind("user32.RegisterClipboardFormatW", UINT, LPCWSTR, checked=True)
GlobalAlloc = _bind("kernel32.GlobalAlloc", HANDLE, UINT, c_size_t, checked=True)
GlobalFree = _bind("kernel32.GlobalFree", HANDLE, HANDLE)
GlobalSize = _bind("kernel32.GlobalSize", c_size_t, HANDLE)
GlobalLock = _bind("kernel32.GlobalLock", c_void_p, HANDLE, checked=True)
GlobalUnlock = _bind("kernel32.GlobalUnlock", BOOL, HANDLE)

# Processes and the session
OpenProcess = _bind("kernel32.OpenProcess", HANDLE, DWORD, BOOL, DWORD, checked=True)
CloseHandle = _bind("kernel32.CloseHandle", BOOL, HANDLE)
QueryFullProcessImageNameW = _bind(
    "kernel32.QueryFullProcessImageNameW", BOOL, HANDLE, DWORD, LPWSTR, LPDWORD, checked=True)
GetPackageFamilyName = _bind("kernel32.GetPackageFamilyName", LONG, HANDLE, LPUINT, LPWSTR)
ProcessIdToSessionId = _bind("kernel32.ProcessIdToSessionId", BOOL, DWORD, LPDWORD, checked=True)
GetCurrentThreadId = _bind("kernel32.GetCurrentThreadId", DWORD)
OpenProcessToken = _bind("advapi32.OpenProcessToken", BOOL, HANDLE, DWORD, LPHANDLE, checked=True)
GetTokenInformation = _bind(
    "advapi32.GetTokenInformation", BOOL, HANDLE, c_int, c_void_p, DWORD, LPDWORD, checked=True)
CreateEnvironmentBlock = _bind("userenv.CreateEnvironmentBlock", BOOL, LPHANDLE, HANDLE, BOOL, checked=True)
DestroyEnvironmentBlock = _bind("userenv.DestroyEnvironmentBlock", BOOL, HANDLE)
GetSidSubAuthority = _bind("advapi32.GetSidSubAuthority", LPDWORD, c_void_p, DWORD)
GetProcessWindowStation = _bind("user32.GetProcessWindowStation", HANDLE, checked=True)
GetThreadDesktop = _bind("user32.GetThreadDesktop", HANDLE, DWORD, checked=True)
OpenInputDesktop = _bind("user32.OpenInputDesktop", HANDLE, DWORD, BOOL, DWORD)
CloseDesktop = _bind("user32.CloseDesktop", BOOL, HANDLE)
GetUserObjectInformationW = _bind(
    "user32.GetUserObjectInformationW", BOOL, HANDLE, c_int, c_void_p, DWORD, LPDWORD, checked=True)
WTSQuerySessionInformationW = _bind(
    "wtsapi32.WTSQuerySessionInformationW", BOOL, HANDLE, DWORD, c_int, c_void_p, LPDWORD)
WTSFreeMemory = _bind("wtsapi32.WTSFreeMemory", None, c_void_p)
SHGetFolderPathW = _bind("shell32.SHGetFolderPathW", LONG, HWND, c_int, HANDLE, DWORD, LPWSTR)

# COM and Active Accessibility
CoIncrementMTAUsage = _bind("ole32.CoIncrementMTAUsage", HRESULT, LPHANDLE)
AccessibleObjectFromWindow = _bind(
    "oleacc.AccessibleObjectFromWindow", LONG, HWND, DWORD, c_void_p, c_void_p)
AccessibleChildren = _bind(
    "oleacc.AccessibleChildren", LONG, c_void_p, LONG, LONG, c_void_p, POINTER(LONG))
# fmt: on
