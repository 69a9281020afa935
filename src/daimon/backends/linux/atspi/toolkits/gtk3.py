"""GTK 3, through ATK. It takes the focused state away while a menu is open."""

from __future__ import annotations

from collections.abc import Sequence

from daimon.backends.linux.atspi.children import children_of
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.node_info import (
    EVERYWHERE,
    WRAP,
    NodeInfo,
    Placement,
    WindowContext,
    hull,
    read_info,
)
from daimon.backends.linux.atspi.popups import Popup
from daimon.backends.linux.atspi.protocol import (
    ACTION_NAME,
    CHILD_COUNT,
    CHILDREN,
    INTERFACES,
    LENGTH,
    NUMBER,
    WINDOW,
    Call,
    Is,
)
from daimon.backends.linux.atspi.roles import RANGES
from daimon.backends.linux.atspi.toolkits.default import MENU_EVENTS, Toolkit
from daimon.model.elements import Role
from daimon.model.geometry import Point, Rect

_TALLEST_SCREEN = 8192


class Gtk3(Toolkit):
    events = MENU_EVENTS
    centres_overhang = False
    draws_title_bar = False
    popups_may_be_untitled_frames = False
    unplaced_role = "filler"
    """A third of a tree is boxes, and each position costs it a trip to the X server."""
    hides_menu_items = True
    tab_holds_page = True
    press_needs_direct_connection = True
    leaves = frozenset(
        """label push_button toggle_button check_box radio_button slider progress_bar level_bar scroll_bar
        image icon spin_button menu_item check_menu_item radio_menu_item
        table_column_header""".split()  # noqa: SIM905
    )

    def true_extents(self, extents: Sequence[int]) -> Sequence[int]:
        """Far down a list, it is off by multiples of `WRAP`. It places only what is in view."""
        x, y, width, height = extents
        lowest = -WRAP // 2 if height < WRAP // 2 else _TALLEST_SCREEN - WRAP
        return x, (y - lowest) % WRAP + lowest, width, height

    def correct(self, info: NodeInfo, has_extents: bool) -> None:
        if info.box is None and info.role == "page_tab" and info.has(Is.SELECTED):
            # A notebook that hides its tabs still keeps its page inside one.
            info.role, info.state, info.box = "panel", info.state & ~Is.SELECTED | Is.SHOWING, EVERYWHERE

    def role_of(self, info: NodeInfo, parent: NodeInfo | None) -> Role:
        return Role.LIST if info.role == "layered_pane" else super().role_of(info, parent)

    def is_prose(self, native: str, role: Role) -> bool:
        return native in ("paragraph", "section", "page")

    def calls_for(self, native: str, role: Role) -> dict[Call, bool]:
        if native in ("filler", "viewport", "scroll_pane"):
            return {}
        calls = super().calls_for(native, role)
        calls[CHILD_COUNT] &= native not in self.leaves
        calls[LENGTH] |= role is Role.SPINBUTTON
        return calls | {NUMBER: role in RANGES, INTERFACES: self.is_prose(native, role)}

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        if draft.role is Role.CELL and not draft.name and await draft.info.node.get(ACTION_NAME) == "toggle":
            draft.role = Role.CHECKBOX
        elif draft.role is Role.TOGGLE and draft.info.has(Is.EXPANDED) and (box := draft.bounds):
            # An open expander holds its content, and is itself only the heading above that.
            content = await read_info(
                await draft.info.node.follow_all(CHILDREN), Placement(WINDOW), exact=True
            )
            own = await read_info([draft.info.node], Placement(WINDOW), exact=True)
            if own and own[0].box and (below := hull(content)):
                share = (below.y - own[0].box.y) / max(own[0].box.height, 1)
                draft.bounds = box._replace(height=max(round(box.height * share), 1))
            draft.whole = False

    async def path_below(self, context: WindowContext, top: NodeInfo, point: Point) -> list[NodeInfo] | None:
        """Its own hit test misses title bars, tabs and pop-overs, so the boxes decide."""
        return [] if top.role in self.leaves and not top.has(Is.EXPANDED) else None

    async def drawn_box(self, popup: Popup, wayland: bool) -> Rect:
        """On Wayland, it places a menu too far by its shadow, which is its offset in its own window."""
        if not wayland or popup.holder.role == "list":
            return popup.box
        items = await children_of(popup.holder, Placement(WINDOW), EVERYWHERE)
        offset = hull([item for item in items if item.has(Is.SHOWING)])
        return popup.box.moved(-offset.x, -offset.y) if offset else popup.box
