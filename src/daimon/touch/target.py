"""What an action is about to land on, as observed."""

from collections.abc import Hashable
from dataclasses import dataclass

from daimon.model.elements import Element, Lineage, Role
from daimon.model.geometry import Point, Rect
from daimon.model.roles import is_control, nearest, takes_text
from daimon.model.windows import Window, WindowKind
from daimon.policy.fields import is_terminal
from daimon.touch.scene import Scene

# Their names are content, not labels.
_HOLD_VALUES = frozenset({Role.CELL, Role.COMBOBOX, Role.LISTITEM, Role.TREEITEM, Role.TAB, Role.TERMINAL})


@dataclass(frozen=True, slots=True)
class Target:
    scene: Scene
    window: Window | None
    lineage: Lineage = ()
    """Empty without a tree."""
    point: Point | None = None
    ocr_text: str = ""
    """The text at the point, read by OCR, where there is no tree."""
    seen: Element | None = None
    """The element as a model may see it, once `Probe.named` has looked."""
    hit: Lineage = ()
    """All that the hit test gave, down to the icon or the words in the control."""

    @property
    def element(self) -> Element | None:
        return self.lineage[-1] if self.lineage else None

    @property
    def aimed(self) -> Point:
        """The point, of a target that the pointer is to reach."""
        assert self.point
        return self.point

    @property
    def application(self) -> str:
        return self.window.bundle if self.window else ""

    @property
    def in_menu(self) -> bool:
        """An open one, or a closed one whose item is pressed in the background."""
        if self.window and self.window.behind and self.point is None:
            return self.element is not None and nearest(self.lineage, Role.MENUBAR) is not None
        return self.window is not None and self.window.kind is WindowKind.MENU

    @property
    def is_terminal(self) -> bool:
        """Or a run box."""
        return not self.in_menu and is_terminal(self.window, self.lineage)

    @property
    def takes_text(self) -> bool:
        return self.element is not None and takes_text(self.element)

    @property
    def place(self) -> Rect | None:
        if self.element and self.element.bounds:
            return self.element.bounds
        return Rect(*self.point, 1, 1).grown(12) if self.point else None

    @property
    def identity(self) -> Hashable:
        """Equal only for the same thing. A menu is rebuilt when it is reopened, so its path stands for it."""
        names = tuple((element.role, element.name) for element in self.lineage[-1:])
        if self.in_menu and self.window:
            path = tuple(element.name for element in self.lineage if element.role is Role.MENUITEM)
            return self.window.pid, path, names, self.ocr_text
        place = self.window and (self.window.id, self.window.title)
        return place, self.element and self.element.handle, names, self.ocr_text

    def summary(self) -> dict[str, str]:
        """For the model and the person."""
        fields = {"title": self.ocr_text}
        if (seen := self.seen) and not self.ocr_text:
            fields = {"role": seen.role, "title": (seen.name or seen.description)[:120]}
        if self.window:
            owner = self.scene.by_id(self.window.owner) if self.in_menu else None
            fields["window"] = self.scene.title_of(owner or self.window)[:80] or self.window.bundle
        return {key: value for key, value in fields.items() if value}

    def record(self) -> dict[str, str]:
        """For the log. A title, a cell or words read by OCR may repeat what was typed, so they stay out."""
        summary = self.summary()
        labelled = self.element and is_control(self.element) and self.element.role not in _HOLD_VALUES
        label = summary.get("title", "") if labelled and not nearest(self.lineage, Role.COMBOBOX) else ""
        fields = {"app": self.application, "role": summary.get("role", ""), "label": label}
        return {key: value for key, value in fields.items() if value}
