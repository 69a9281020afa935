"""The stage on the fake desktop: how its widgets take input, and its side of the protocol."""

import time

from daimon.model.geometry import Rect
from tests.support.fake.pane import Pane
from tests.support.stage import layout

TEXT_KINDS = ("field", "password", "editor")
BUTTON_KINDS = ("button", "iconbutton")
FOCUSABLE = (*TEXT_KINDS, *BUTTON_KINDS, "choice", "slider", "checkbox", "canvas")


def every_item(items):
    for item in items:
        yield item
        yield from every_item(item.items)


class FakeStage:
    def __init__(self, world, name, secret, tree):
        self.world, self.name, self.secret, self.has_tree = world, name, secret, tree
        self.pid = next(world.numbers)
        self.frozen = False
        self.panes = {
            key: Pane(self, next(world.numbers), key, Rect(300, 300, *spec.size), spec)
            for key, spec in (layout.SECRET_WINDOWS if secret else layout.WINDOWS).items()
        }
        self.specs = {widget.name: widget for pane in self.panes.values() for widget in pane.spec.widgets}
        self.items = {item.name: item for item in every_item(self.panes["main"].spec.menus)}
        self.menus = []
        self.do_reset()
        self.do_show("main")

    def note(self, event, **details):
        self.events.append({"event": event, **details})

    def shown(self):
        return [pane for pane in self.world.order if pane.stage is self]

    @property
    def tick(self):
        return int((time.monotonic() - self.churning) / 0.02) * 5 if self.churning else 0

    def step(self):
        if self.wandering:
            main = self.panes["main"]
            main.content = self.wandering.moved(int(time.monotonic() * 6000) % 300, 0)

    def do_state(self):
        active = self.world.active
        return {
            "pid": self.pid,
            "focus": active.focus if active and active.stage is self else None,
            "values": self.values,
            "windows": {
                p.key: {
                    "origin": p.content[:2],
                    "size": p.content[2:],
                    "active": p is active,
                    "minimized": p.minimized,
                }
                for p in self.shown()
                if not p.items
            },
            "widgets": {
                name: self.locate(pane, widget.rect)
                for pane in self.shown()
                for name, widget in pane.showing().items()
            },
            "events": self.events,
        }

    def locate(self, pane, rect):
        home = self.panes["main"] if pane.items else pane
        return {"window": home.key, "rect": rect.moved(-home.content.x, -home.content.y)}

    def do_reset(self):
        self.close_menus()
        for key, pane in self.panes.items():
            pane.focus = pane.spec.default or pane.spec.widgets[0].name
            pane.content = Rect(*pane.content[:2], *pane.spec.size)
            if key != "main":
                self.do_hide(key)
        self.values = {name: value for name, value in layout.VALUES.items() if name in self.specs}
        self.labels, self.events = {}, []
        self.scrolled = {"buttons": 0, "table": 0}
        self.churning = self.wandering = self.pressed = self.selected = None

    def do_set(self, widget, value):
        (self.values if widget in self.values else self.labels)[widget] = value

    def do_focus(self, widget):
        next(pane for pane in self.panes.values() if widget in pane.widgets()).focus = widget

    def do_show(self, window):
        self.world.bring(self.panes[window])

    def do_hide(self, window):
        self.world.order = [pane for pane in self.world.order if pane is not self.panes[window]]

    def do_move(self, x, y):
        self.panes["main"].content = self.panes["main"].content._replace(x=x, y=y)

    def do_wander(self):
        self.wandering = self.panes["main"].content

    def do_churn(self):
        self.churning = time.monotonic()

    def do_copy(self, text):
        self.world.clipboard = (text, self.pid)

    def do_freeze(self):
        self.frozen = True

    def do_menu(self, widget):
        parent = next(pane for pane in self.shown() if widget in pane.widgets())
        self.close_menus(keep=self.menus.index(parent) + 1 if parent.items else 0)
        rect, items = parent.widgets()[widget].rect, self.items[widget].items
        corner = (rect.right, rect.y) if parent.items else (rect.x, rect.bottom)
        menu = Pane(
            self,
            next(self.world.numbers),
            widget,
            Rect(*corner, 150, 25 * len(items)),
            layout.Pane((), ()),
            items,
        )
        self.menus.append(menu)
        self.world.order.insert(0, menu)

    def close_menus(self, keep=0):
        self.world.order = [pane for pane in self.world.order if pane not in self.menus[keep:]]
        del self.menus[keep:]

    def closing(self, pane):
        self.note("close", window=pane.key)
        if pane.key != "main":
            self.do_hide(pane.key)

    def activate(self, name):
        spec = self.specs.get(name)
        if name in self.items and self.items[name].items:
            self.do_menu(name)
        elif spec and spec.kind == "checkbox":
            self.values[name] = not self.values[name]
        else:
            self.close_menus()
            self.note("activated", widget=name)
            if spec and spec.opens:
                self.do_show(spec.opens)
            for pane in self.panes.values():
                if pane.modal and spec in pane.spec.widgets:
                    self.do_hide(pane.key)

    def note_pointer(self, event, pane, point, **details):
        place = self.locate(pane, Rect(*point, 1, 1))
        self.note(event, window=place["window"], x=place["rect"].x, y=place["rect"].y, **details)

    def motion(self, pane, point, held):
        self.note_pointer("motion", pane, point, held=held)
        if pane.items and (item := pane.hit(point)):
            pane.focus = item.name

    def button(self, pane, point, button, down, clicks):
        details = {"button": button, "modifiers": sorted(self.world.modifiers)}
        for event in ["press", *["double"] * (clicks == 2)] if down else ["release"]:
            self.note_pointer(event, pane, point, **details)
        widget = pane.hit(point)
        if down and self.menus and not (widget and widget.kind == "item"):
            self.close_menus()
        elif not widget or button != "left" or (not pane.modal and any(p.modal for p in self.shown())):
            return
        elif down:
            self.pressed, self.selected = widget.name, None
            pane.focus = widget.name if widget.kind in FOCUSABLE else pane.focus
        elif self.pressed == "card" and widget.kind == "target":
            self.note("drop", widget=widget.name)
        elif self.pressed == widget.name and widget.kind in (*BUTTON_KINDS, "item", "checkbox"):
            self.activate(widget.name)

    def scroll(self, pane, point, dx, dy):
        over = (n for n, w in pane.widgets().items() if n in self.scrolled and w.rect.contains(point))
        self.note("scroll", widget=(name := next(over, None)), dx=dx, dy=dy)
        if name:
            self.scrolled[name] = max(self.scrolled[name] - dy, 0)

    def insert(self, name, text):
        """The caret is always at the end, and a selection is always the whole text."""
        self.values[name] = ("" if self.selected == name else self.values[name]) + text
        self.selected = None

    def key(self, pane, key, down, modifiers):
        self.note("key_down" if down else "key_up", key=key, modifiers=sorted(modifiers))
        if not down:
            return
        kind = self.specs[pane.focus].kind if pane.focus in self.specs else "button"
        if key == "escape":
            self.pressed = None
            self.close_menus(keep=max(len(self.menus) - 1, 0))
        elif self.menus:
            if key in ("return", "space") and self.menus[-1].focus:
                self.activate(self.menus[-1].focus)
        elif modifiers & {"alt", "ctrl"}:
            self.chord(pane, key, "alt" in modifiers, kind)
        elif kind == "canvas":
            return
        elif key == "tab" and kind != "editor":
            ring = [widget.name for widget in pane.spec.widgets if widget.kind in FOCUSABLE]
            pane.focus = ring[(ring.index(pane.focus) + 1) % len(ring)]
        elif kind in TEXT_KINDS:
            self.edit(pane.focus, key, kind)
        elif key in ("return", "space") and kind in (*BUTTON_KINDS, "checkbox"):
            self.activate(pane.focus)

    def chord(self, pane, key, alt, kind):
        carriers = [
            widget for widget in (*pane.spec.widgets, *pane.spec.menus) if alt and widget.mnemonic == key
        ]
        carriers += [item for item in every_item(pane.spec.menus) if not alt and item.shortcut == key]
        if carriers:
            self.activate(carriers[0].name)
        elif kind in TEXT_KINDS and not alt:
            if key == "a":
                self.selected = pane.focus
            elif key == "c" and self.selected:
                self.do_copy(self.values[self.selected])
            elif key == "v":
                self.insert(pane.focus, self.world.clipboard[0])

    def edit(self, name, key, kind):
        letters = {"space": " "} | ({"return": "\n", "tab": "\t"} if kind == "editor" else {})
        if key in ("backspace", "delete") and self.selected == name:
            self.insert(name, "")
        elif key == "backspace":
            self.values[name] = self.values[name][:-1]
        elif (name, key) == ("message", "return"):
            self.activate("send")
        elif len(key) == 1 or key in letters:
            self.insert(name, letters.get(key, key))
