"""The stage's windows and commands. With `--alone` it reads none, as when Launch Services starts it."""

import itertools
import json
import os
import queue
import sys
import threading

import AppKit

from tests.macos.stage.recorder import StageApplication
from tests.macos.stage.widgets import CAPTIONED, Widgets, frame, panel, text
from tests.support.stage import layout
from tests.support.stage.behaviour import Behaviour

_STYLE = (
    AppKit.NSWindowStyleMaskTitled
    | AppKit.NSWindowStyleMaskClosable
    | AppKit.NSWindowStyleMaskMiniaturizable
    | AppKit.NSWindowStyleMaskResizable
)
# On macOS a field has no shortcuts but those of the menu bar.
_EDITING = {
    "a": ("Select All", "selectAll:"),
    "c": ("Copy", "copy:"),
    "v": ("Paste", "paste:"),
    "x": ("Cut", "cut:"),
}
_BAR = 30


def from_the_top(rect):
    (x, y), (width, height) = rect
    return [
        round(n) for n in (x, AppKit.NSScreen.screens()[0].frame().size.height - y - height, width, height)
    ]


class Stage(Behaviour):
    def __init__(self, application, name, secret):
        self.application, self.name = application, name
        self.panes = layout.SECRET_WINDOWS if secret else layout.WINDOWS
        self.events, self.timers, self.windows, self.homes = [], [], {}, {}
        self.requests = queue.SimpleQueue()
        self.widgets = Widgets(self.note, self.activate, secret)
        for key, pane in self.panes.items():
            known = set(self.widgets)
            self.windows[key] = self.build(key, pane, layout.SECRET_COLOUR if secret else None)
            self.homes |= dict.fromkeys(set(self.widgets) - known, key)
        application.setMainMenu_(self.menu_bar())
        self.reset()
        self.show("main")

    def build(self, key, pane, paint):
        window = AppKit.NSWindow.alloc().initWithContentRect_styleMask_backing_defer_(
            frame(200, 200, *pane.size), _STYLE, AppKit.NSBackingStoreBuffered, False
        )
        window.setTitle_(f"{self.name} {key}")
        window.setReleasedWhenClosed_(False)
        window.setAcceptsMouseMovedEvents_(True)
        window.setAnimationBehavior_(AppKit.NSWindowAnimationBehaviorNone)
        window.setDelegate_(self.widgets.target(lambda: self.closing(key)))
        floor = panel((0, 0, *pane.size))
        floor.paint = paint
        window.setContentView_(floor)
        for _, members in itertools.groupby(pane.widgets, lambda spec: spec.group):
            floor.addSubview_(self.group(list(members)))
        if pane.default:
            self.widgets[pane.default].setKeyEquivalent_("\r")
        return window

    def group(self, members):
        left = min(spec.rect[0] - 90 * (spec.kind in CAPTIONED) for spec in members)
        top = min(spec.rect[1] for spec in members)
        right, bottom = (max(spec.rect[axis] + spec.rect[axis + 2] for spec in members) for axis in (0, 1))
        group = panel((left, top, right - left, bottom - top), AppKit.NSAccessibilityGroupRole)
        for spec in members:
            x, y, width, height = spec.rect
            placed, widget = self.widgets.make(spec), self.widgets[spec.name]
            placed.setFrame_(frame(x - left, y - top, width, height))
            if spec.kind in CAPTIONED:
                group.addSubview_(caption := text(f"{spec.label}:", (x - left - 90, y - top + 8, 85, 20)))
                described = widget.cell() if isinstance(widget, AppKit.NSControl) else widget
                described.setAccessibilityTitleUIElement_(caption.cell())
            group.addSubview_(placed)
        return group

    def menu_bar(self):
        own = [
            layout.Item(title, title, items=(layout.Item(f"{title} help", "Help"),))
            for title in (self.name, "Edit")
        ]
        bar = self.widgets.menu("", (own[0], *self.panes["main"].menus, own[1]))
        for key, (title, action) in _EDITING.items():
            self.widgets.items["Edit"].submenu().addItemWithTitle_action_keyEquivalent_(title, action, key)
        return bar

    def content(self, key):
        return from_the_top(self.windows[key].contentRectForFrameRect_(self.windows[key].frame()))

    def origin(self, key):
        return self.content(key)[:2]

    def relative(self, key, rect):
        (x, y, *size), (left, top) = from_the_top(rect), self.origin(key)
        return {"window": key, "rect": [x - left, y - top, *size]}

    def describe(self, name):
        view, key = self.widgets.scrollers.get(name, self.widgets[name]), self.homes[name]
        return self.relative(
            key, self.windows[key].convertRectToScreen_(view.convertRect_toView_(view.bounds(), None))
        )

    def focused(self):
        responder = (window := self.application.keyWindow()) and window.firstResponder()
        if isinstance(responder, AppKit.NSTextView) and responder.isFieldEditor():
            responder = responder.delegate()
        return next((name for name, widget in self.widgets.items() if widget == responder), None)

    def state(self):
        hidden = self.application.isHidden()
        shown = {
            k: w
            for k, w in self.windows.items()
            if w.isVisible() or w.isMiniaturized() or (hidden and k == "main")
        }
        items = {name: item.accessibilityFrame() for name, item in self.widgets.items.items()}
        return {
            "pid": os.getpid(),
            "focus": self.focused(),
            "values": {name: self.widgets.read(name) for name in layout.VALUES if name in self.widgets},
            "windows": {
                key: {
                    "origin": self.origin(key),
                    "size": self.content(key)[2:],
                    "active": bool(window.isKeyWindow() and self.application.isActive()),
                    "minimized": bool(window.isMiniaturized() or hidden),
                }
                for key, window in shown.items()
            },
            "widgets": {name: self.describe(name) for name in self.widgets if self.homes[name] in shown}
            | {name: self.relative("main", rect) for name, rect in items.items() if rect.size.height},
            "events": self.events,
        }

    def reset(self):
        while self.timers:
            self.timers.pop().invalidate()
        self.application.mainMenu().cancelTrackingWithoutAnimation()
        for item in self.widgets.items.values():
            item.menu().cancelTrackingWithoutAnimation()
        for key, pane in self.panes.items():
            if key != "main":
                self.hide(key)
            for spec in pane.widgets:
                if spec.name in layout.VALUES or spec.kind == "button":
                    self.set(spec.name, layout.VALUES.get(spec.name, spec.label))
        for scroller in self.widgets.scrollers.values():
            scroller.documentView().scrollPoint_((0, -_BAR))
        if "churn" in self.widgets:
            self.widgets.refill()
        self.windows["main"].setContentSize_(self.panes["main"].size)
        self.focus(self.panes["main"].widgets[0].name)
        self.events.clear()

    def set(self, widget, value):
        self.widgets.write(widget, value)

    def focus(self, widget):
        self.windows[self.homes[widget]].makeFirstResponder_(self.widgets[widget])
        self.widgets.caret_to_end(widget)

    def show(self, window):
        self.application.unhide_(None)
        self.application.activateIgnoringOtherApps_(True)
        shown = self.windows[window]
        if not (default := self.panes[window].default):
            shown.deminiaturize_(None)
            shown.makeKeyAndOrderFront_(None)
        elif not shown.sheetParent():
            self.windows["main"].beginSheet_completionHandler_(shown, None)
            self.focus(default)

    def hide(self, window):
        if parent := self.windows[window].sheetParent():
            parent.endSheet_(self.windows[window])
        self.windows[window].orderOut_(None)

    def menu(self, widget):
        """A program can't open its own menu bar, so the menu pops up in the window. That call blocks."""
        menu, floor = self.widgets.items[widget].submenu(), self.windows["main"].contentView()
        self.timer(0, lambda: menu.popUpMenuPositioningItem_atLocation_inView_(None, (0, _BAR), floor), False)

    def move(self, x, y):
        main = self.windows["main"]
        (left, bottom), (now_x, now_y) = main.frame().origin, self.origin("main")
        main.setFrameOrigin_((left + x - now_x, bottom - y + now_y))

    def wander(self):
        x, y = self.origin("main")
        steps = itertools.cycle([*range(0, 300, 30), *range(300, 0, -30)])
        self.timers.append(self.timer(0.005, lambda: self.move(x + (step := next(steps)), y + step // 3)))

    def churn(self):
        starts = itertools.count(5, 5)
        self.timers.append(self.timer(0.02, lambda: self.widgets.refill(next(starts))))

    def copy(self, text):
        board = AppKit.NSPasteboard.generalPasteboard()
        board.clearContents()
        board.setString_forType_(text, AppKit.NSPasteboardTypeString)
        board.setString_forType_(AppKit.NSBundle.mainBundle().bundleIdentifier(), "org.nspasteboard.source")

    def timer(self, seconds, job, repeats=True):
        """In the common modes, so that it fires while a menu is open."""
        make = AppKit.NSTimer.timerWithTimeInterval_target_selector_userInfo_repeats_
        timer = make(seconds, self.widgets.target(job), "fire:", None, repeats)
        AppKit.NSRunLoop.mainRunLoop().addTimer_forMode_(timer, AppKit.NSRunLoopCommonModes)
        return timer

    def listen(self):
        for line in sys.stdin:
            self.requests.put(json.loads(line))
        os._exit(0)

    def obey(self):
        if self.requests.empty():
            return
        request = self.requests.get()
        command = request.pop("do")
        answer = {} if command == "freeze" else getattr(self, command)(**request)
        print(json.dumps(answer or {}), flush=True)
        if command == "freeze":
            self.requests.get()


if __name__ == "__main__":
    shared = StageApplication.sharedApplication()
    shared.setActivationPolicy_(AppKit.NSApplicationActivationPolicyRegular)
    shared.stage = stage = Stage(shared, sys.argv[1], "--secret" in sys.argv)
    if "--alone" not in sys.argv:
        threading.Thread(target=stage.listen, daemon=True).start()
        stage.timer(0.005, stage.obey)
    shared.run()
