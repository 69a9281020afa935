"""`python -m tests.windows.stage NAME [--secret] [--alone]`. With `--alone` it reads no requests."""

import ctypes
import itertools
import json
import os
import sys
import threading
import time
import traceback
from ctypes.wintypes import HANDLE, MSG, RECT
from functools import partial

import win32api
import win32clipboard
import win32con as w
import win32gui as gui

from tests.support.stage import layout
from tests.windows.stage.described import Described
from tests.windows.stage.menus import MN_GETHMENU, UNDER_WINE, Menus, marked, user32
from tests.windows.stage.recorder import Recorder, hook
from tests.windows.stage.widgets import Widgets, screen_rect

_REQUEST, _WM_GETOBJECT = w.WM_APP, 0x3D
_CLIENT, _MENU = -4, -3
_DIALOG = w.WS_POPUP | w.WS_CAPTION | w.WS_SYSMENU
_JUST_MOVE = w.SWP_NOSIZE | w.SWP_NOZORDER | w.SWP_NOACTIVATE


class Stage:
    def __init__(self, name, secret):
        self.panes = layout.SECRET_WINDOWS if secret else layout.WINDOWS
        self.events, self.commands, self.timers = [], [], {}
        self.windows, self.focused = {}, {}
        self.dragging = False
        self.request = self.answer = None
        self.brush = gui.CreateSolidBrush(win32api.RGB(*layout.SECRET_COLOUR if secret else (240, 240, 240)))
        kind = gui.WNDCLASS()
        kind.lpszClassName, kind.lpfnWndProc, kind.style = "StagePane", self.receive, w.CS_DBLCLKS
        kind.hbrBackground, kind.hCursor = self.brush, gui.LoadCursor(0, w.IDC_ARROW)
        gui.RegisterClass(kind)
        gui.InitCommonControls()
        self.widgets = Widgets("StagePane", self.number)
        self.menus = Menus(self.panes["main"].menus, self.number)
        for key, pane in self.panes.items():
            style, owner = (_DIALOG, self.windows["main"]) if pane.default else (w.WS_OVERLAPPEDWINDOW, 0)
            menu = self.menus.bar if key == "main" else 0
            place = (100, 100, 0, 0) if key == "main" else (330, 660 if key == "second" else 300, 0, 0)
            self.windows[key] = gui.CreateWindow(
                "StagePane", f"{name} {key}", style, *place, owner, menu, 0, None
            )
            self.resize(key)
            self.widgets.fill(self.windows[key], pane)
        self.main = self.menus.window = self.windows["main"]
        self.shortcuts = self.menus.shortcuts and gui.CreateAcceleratorTable(self.menus.shortcuts)
        self.recorder = Recorder(self)
        self.describer = UNDER_WINE and hook(w.WH_CBT, self.describe_popup)
        self.reset()
        self.show("main")

    def number(self, spec):
        if spec not in self.commands:
            self.commands.append(spec)
        return 100 + self.commands.index(spec)

    def key_of(self, hwnd):
        top = user32.GetAncestor(HANDLE(hwnd), w.GA_ROOT)
        return next((key for key, window in self.windows.items() if window == top), None)

    def note(self, event, **details):
        self.events.append({"event": event, **details})

    def run(self):
        message = MSG()
        pointer = ctypes.byref(message)
        while user32.GetMessageW(pointer, None, 0, 0) > 0:
            top = self.windows.get(self.key_of(message.hWnd))
            if (
                top == self.main
                and self.shortcuts
                and user32.TranslateAcceleratorW(top, int(self.shortcuts), pointer)
            ):
                continue
            if not (top and user32.IsDialogMessageW(top, pointer)):
                user32.TranslateMessage(pointer)
                user32.DispatchMessageW(pointer)

    def receive(self, hwnd, message, wparam, lparam):
        try:
            answer = self.handle(hwnd, message, wparam, lparam)
        except BaseException:  # noqa: BLE001 - Windows would carry on, and leave the test waiting
            traceback.print_exc()
            os._exit(1)
        return gui.DefWindowProc(hwnd, message, wparam, lparam) if answer is None else answer

    def handle(self, hwnd, message, wparam, lparam):
        kind = getattr(self.widgets.specs.get(hwnd), "kind", None)
        match message:
            case w.WM_APP:
                return self.obey(patient=wparam)
            case w.WM_COMMAND if wparam >> 16 in (0, 1, w.BN_DOUBLECLICKED):
                self.command(wparam & 0xFFFF)
            case w.WM_ENTERMENULOOP | w.WM_EXITMENULOOP:
                self.menus.open = message == w.WM_ENTERMENULOOP
            case w.WM_CLOSE:
                self.note("close", window=self.key_of(hwnd))
                if hwnd != self.main:
                    self.hide(self.key_of(hwnd))
            case w.WM_ACTIVATE if not wparam & 0xFFFF:
                if gui.IsChild(hwnd, gui.GetFocus()):
                    self.focused[hwnd] = gui.GetFocus()
            case w.WM_SETFOCUS if hwnd in self.focused:
                user32.SetFocus(self.focused[hwnd])
            case w.WM_TIMER if wparam in self.timers:
                self.timers[wparam]()
            case w.WM_CTLCOLORSTATIC | w.WM_CTLCOLOREDIT:
                return int(self.brush)
            case w.WM_ERASEBKGND if kind in ("patch", "canvas", "source", "target", "table"):
                self.widgets.paint(hwnd, wparam)
                return 1
            case w.WM_GETDLGCODE if kind == "canvas":
                return w.DLGC_WANTALLKEYS | w.DLGC_WANTCHARS
            case w.WM_VSCROLL if kind == "list":
                self.widgets.scroll_list(self.widgets.scrolled + (1 if wparam == w.SB_LINEDOWN else -1))
            case w.WM_LBUTTONDOWN | w.WM_LBUTTONDBLCLK if kind == "source":
                self.dragging = True
                gui.SetCapture(hwnd)
            case w.WM_LBUTTONUP if kind == "source":
                gui.ReleaseCapture()
                under = self.widgets.specs.get(gui.WindowFromPoint(gui.GetCursorPos()))
                if self.dragging and under and under.kind == "target":
                    self.note("drop", widget=under.name)
            case _:
                return self.describe(hwnd, wparam, lparam) if message == _WM_GETOBJECT else None
        return 0

    def describe(self, hwnd, wparam, lparam):
        part = ctypes.c_int32(lparam).value
        if part == _CLIENT and self.widgets.facts(hwnd):
            return Described(partial(self.widgets.facts, hwnd)).answer(wparam)
        if part == _MENU and UNDER_WINE:
            return Described(partial(self.menus.facts, self.menus.bar)).answer(wparam)
        return None

    def describe_popup(self, code, hwnd, _):
        def receive(hwnd, message, wparam, lparam):
            if message == _WM_GETOBJECT and (menu := gui.SendMessage(hwnd, MN_GETHMENU)) in self.menus.items:
                return Described(partial(self.menus.facts, menu)).answer(wparam)
            return gui.CallWindowProc(original, hwnd, message, wparam, lparam)

        if code == w.HCBT_CREATEWND and gui.GetClassName(hwnd) == "#32768":
            original = gui.SetWindowLong(hwnd, w.GWL_WNDPROC, receive)

    def command(self, number):
        spec = self.commands[number - 100] if number >= 100 else None
        # Return, where there is no default button.
        if number == w.IDOK and (spec := self.widgets.specs.get(gui.GetFocus())) and spec.name == "message":
            spec = self.widgets.specs[self.widgets["send"]]
        if spec and getattr(spec, "kind", "button").endswith("button"):
            self.note("activated", widget=spec.name)
            if getattr(spec, "opens", ""):
                self.show(spec.opens)
            elif self.panes[home := self.key_of(self.widgets.get(spec.name, self.main))].default:
                self.hide(home)

    def resize(self, key):
        hwnd, rect = self.windows[key], RECT(0, 0, *self.panes[key].size)
        if self.panes is layout.SECRET_WINDOWS:
            rect.bottom -= 10  # so that its menu reaches outside it
        user32.AdjustWindowRect(ctypes.byref(rect), gui.GetWindowLong(hwnd, w.GWL_STYLE), key == "main")
        size = (rect.right - rect.left, rect.bottom - rect.top)
        gui.SetWindowPos(hwnd, 0, 0, 0, *size, w.SWP_NOMOVE | w.SWP_NOZORDER | w.SWP_NOACTIVATE)

    def state(self):
        front = gui.GetForegroundWindow()
        windows = {
            key: {
                "origin": gui.ClientToScreen(hwnd, (0, 0)),
                "size": gui.GetClientRect(hwnd)[2:],
                "active": hwnd == front == gui.GetActiveWindow(),
                "minimized": bool(gui.IsIconic(hwnd)),
            }
            for key, hwnd in self.windows.items()
            if gui.IsWindowVisible(hwnd)
        }
        places = {name: ("main", rect) for name, rect in self.menus.showing().items() if "main" in windows}
        for name, hwnd in self.widgets.items():
            if (key := self.key_of(hwnd)) in windows:
                places[name] = key, screen_rect(hwnd)
        focus = self.widgets.specs.get(gui.GetFocus()) if front in self.windows.values() else None
        return {
            "pid": os.getpid(),
            "focus": focus and focus.name,
            "values": {name: self.widgets.read(name) for name in layout.VALUES if name in self.widgets},
            "windows": windows,
            "widgets": {
                name: {
                    "window": key,
                    "rect": [x - windows[key]["origin"][0], y - windows[key]["origin"][1], *size],
                }
                for name, (key, (x, y, *size)) in places.items()
            },
            "events": self.events,
        }

    def reset(self):
        self.recorder.down.clear()
        while self.timers:
            user32.KillTimer(self.main, self.timers.popitem()[0])
        for key, pane in self.panes.items():
            if key != "main":
                self.hide(key)
            self.focused[self.windows[key]] = self.widgets[pane.default or pane.widgets[0].name]
            for spec in pane.widgets:
                if spec.name in layout.VALUES or spec.kind == "button":
                    self.set(spec.name, layout.VALUES.get(spec.name, marked(spec)))
        if "churn" in self.widgets:
            self.widgets.refill()
            self.widgets.scroll_list(0)
        if user32.IsZoomed(self.main):
            gui.ShowWindow(self.main, w.SW_RESTORE)
        self.resize("main")
        self.focus(self.panes["main"].widgets[0].name)
        self.events.clear()

    def set(self, widget, value):
        self.widgets.write(widget, value)

    def focus(self, widget):
        top = self.windows[self.key_of(self.widgets[widget])]
        self.focused[top] = self.widgets[widget]
        if gui.GetForegroundWindow() == top:
            user32.SetFocus(self.widgets[widget])

    def show(self, window):
        hwnd = self.windows[window]
        if self.panes[window].default:
            gui.EnableWindow(self.main, False)
            self.focus(self.panes[window].default)
        gui.ShowWindow(hwnd, w.SW_RESTORE if gui.IsIconic(hwnd) else w.SW_SHOW)
        if not user32.SetForegroundWindow(hwnd):
            win32api.mouse_event(0, 0, 0)  # the foreground lock yields to whoever sent the last input
            user32.SetForegroundWindow(hwnd)
        gui.SetWindowPos(hwnd, w.HWND_TOP, 0, 0, 0, 0, w.SWP_NOMOVE | w.SWP_NOSIZE)
        gui.RedrawWindow(hwnd, None, None, w.RDW_UPDATENOW | w.RDW_ALLCHILDREN)

    def hide(self, window):
        if self.panes[window].default:
            gui.EnableWindow(self.main, True)
        gui.ShowWindow(self.windows[window], w.SW_HIDE)

    def menu(self, widget):
        mnemonic = next(item.mnemonic for item in self.panes["main"].menus if item.name == widget)
        gui.PostMessage(self.main, w.WM_SYSCOMMAND, w.SC_KEYMENU, ord(mnemonic))

    def move(self, x, y):
        (left, top, *_), (inner_x, inner_y) = (
            gui.GetWindowRect(self.main),
            gui.ClientToScreen(self.main, (0, 0)),
        )
        gui.SetWindowPos(self.main, 0, x + left - inner_x, y + top - inner_y, 0, 0, _JUST_MOVE)

    def wander(self):
        x, y = gui.ClientToScreen(self.main, (0, 0))
        steps = itertools.cycle([*range(0, 300, 30), *range(300, 0, -30)])
        self.every(5, lambda: self.move(x + (step := next(steps)), y + step // 3))

    def churn(self):
        starts = itertools.count(5, 5)
        self.every(20, lambda: self.widgets.refill(next(starts)))

    def every(self, milliseconds, job):
        self.timers[milliseconds] = job
        user32.SetTimer(self.main, milliseconds, milliseconds, None)

    def copy(self, text):
        win32clipboard.OpenClipboard(self.main)
        win32clipboard.EmptyClipboard()
        win32clipboard.SetClipboardText(text, w.CF_UNICODETEXT)
        win32clipboard.CloseClipboard()

    def obey(self, patient):
        """Zero asks for the request again: it overtook input, or a menu has yet to close."""
        request = dict(self.request)
        command = request.pop("do")
        if command == "reset" and self.menus.popups():
            user32.EndMenu()
            return 0
        if patient and user32.GetQueueStatus(w.QS_KEY | w.QS_MOUSE) >> 16:
            return 0
        if command == "reset":
            user32.EndMenu()
        answer = {} if command == "freeze" else getattr(self, command)(**request)
        print(json.dumps(answer or {}), flush=True)
        if command == "freeze":
            sys.stdin.buffer.readline()
        return 1

    def listen(self):
        for line in iter(sys.stdin.buffer.readline, b""):
            self.request, patience = json.loads(line), time.monotonic() + 0.3
            while not gui.SendMessage(self.main, _REQUEST, time.monotonic() < patience, 0):
                time.sleep(0.002)
        os._exit(0)


ctypes.WinDLL("shcore").SetProcessDpiAwareness(2)
stage = Stage(sys.argv[1], "--secret" in sys.argv)
if "--alone" not in sys.argv:
    threading.Thread(target=stage.listen, daemon=True).start()
stage.run()
