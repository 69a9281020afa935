"""One window of a fake stage: where its widgets are, and what it draws."""

import zlib
from dataclasses import dataclass

from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind
from tests.support.stage import layout

ROW_HEIGHT = 34


@dataclass(eq=False)
class Pane:
    FRAME = 4

    stage: object
    id: int
    key: str
    content: Rect
    spec: layout.Pane
    items: tuple = ()
    """Makes it an open menu."""
    minimized: bool = False
    focus: str = ""

    @property
    def modal(self):
        return bool(self.spec.default)

    def window(self, active):
        kind = WindowKind.MENU if self.items else WindowKind.DIALOG if self.modal else WindowKind.NORMAL
        return Window(
            self.id,
            "" if self.items else f"{self.stage.name} {self.key}",
            self.stage.name.lower(),
            self.stage.pid,
            self.content.grown(0 if self.items else self.FRAME),
            self.content,
            kind=kind,
            owner=None if kind is WindowKind.NORMAL else self.stage.panes["main"].id,
            active=active,
            minimized=self.minimized,
            modal=self.modal,
            opaque=True,
        )

    def widgets(self):
        """By name, in global points: menu items too, and the list's buttons, showing or not."""
        found = [
            *(
                layout.Widget(i.name, "item", i.label, (60 * n, 0, 60, 30))
                for n, i in enumerate(self.spec.menus)
            ),
            *(layout.Widget(i.name, "item", i.label, (0, 25 * n, 150, 25)) for n, i in enumerate(self.items)),
        ]
        for widget in self.spec.widgets:
            found.append(widget._replace(label=self.stage.labels.get(widget.name, widget.label)))
            if widget.kind == "list":
                x, y, width, _ = widget.rect
                for n in range(layout.ITEMS):
                    rect = (x, y + ROW_HEIGHT * (n - self.stage.scrolled["buttons"]), width, ROW_HEIGHT)
                    found.append(
                        layout.Widget(f"item{n + 1}", "button", f"Item {n + 1}", rect, "buttons list")
                    )
        return {w.name: w._replace(rect=Rect(*w.rect).moved(self.content.x, self.content.y)) for w in found}

    def showing(self):
        every = self.widgets()
        return {
            name: widget
            for name, widget in every.items()
            if widget.group != "buttons list" or every["buttons"].rect.contains(widget.rect.centre)
        }

    def hit(self, point):
        return next((w for w in reversed(self.showing().values()) if w.rect.contains(point)), None)

    def shapes(self):
        if self.stage.secret:
            return [(self.window(False).bounds, layout.SECRET_COLOUR)]
        shapes = [(self.window(False).bounds, (90, 90, 90)), (self.content, (246, 246, 246))]
        for name, widget in self.showing().items():
            # No letters are drawn, but a change of text changes the picture.
            text = self.stage.tick if widget.kind == "churn" else self.stage.values.get(name, widget.label)
            grey = 110 + zlib.crc32(str(text).encode()) % 130
            shapes.append((widget.rect, layout.PATCHES.get(name, (grey,) * 3)))
        return shapes
