"""GTK 4 and libadwaita."""

from __future__ import annotations

import re
from dataclasses import replace

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import listed_children
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.lineage import path_to
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, read_info
from daimon.backends.linux.atspi.pointing import path_below
from daimon.backends.linux.atspi.popups import Popup
from daimon.backends.linux.atspi.protocol import KEY_BINDING, PARENT, WINDOW, Call, Is, common
from daimon.backends.linux.atspi.roles import COMMANDS, LISTS
from daimon.backends.linux.atspi.secrets import ENTRIES
from daimon.backends.linux.atspi.text import BULLETS
from daimon.backends.linux.atspi.toolkits.default import LAYOUT_EVENTS, Toolkit
from daimon.backends.linux.atspi.toolkits.gtk4_survey import POPOVER, is_popover, survey
from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Point, Rect

_CLASS_NAME = re.compile(r"(?:Gtk|Adw)[A-Z]\w+|Tab|Tab list")
_UNDERLINED = re.compile(r"_([^\W_])")
_FIRST_DRAWN = common("Text.GetStringAtOffset", "iu", 0, 0)
_FIRST_CHARACTER = common("Text.GetCharacterAtOffset", "i", 0)
_MOST_LAYERS = 64


class Gtk4(Toolkit):
    events = (*LAYOUT_EVENTS, "member='StateChanged',arg0='visible'")
    direct_connection = False
    origin = WINDOW
    counts_shadow = False
    centres_overhang = False
    draws_title_bar = False
    menus_are_items = False
    hidden_has_no_size = True
    searchable = False
    leaves = frozenset({"label", "image"})
    prefers_label = True
    valued_by_content = frozenset({Role.COMBOBOX})
    highlights_menu_items = False

    def correct(self, info: NodeInfo, has_extents: bool) -> None:
        """Older releases mark only windows as showing."""
        shows = info.has(Is.VISIBLE) and (info.box or not has_extents)
        info.state = info.state | Is.SHOWING if shows else info.state & ~Is.SHOWING

    def worth_counting(self, role: str) -> bool:
        return role in LISTS

    def is_page(self, info: NodeInfo) -> bool:
        return info.box is None and info.has(Is.SHOWING)

    async def is_drawn(self, info: NodeInfo, placement: Placement) -> bool:
        """It keeps the position of a page that it no longer draws, but hits nothing in it."""
        if not info.box:
            return False
        box, level = info.box, [info]
        # Nor does it hit a widget that it has never listed, and some are in no list. So, several points.
        points = (box.centre, Point(box.x + 1, box.y + 1), Point(box.right - 2, box.bottom - 2))
        tests = [placement.hit_test(point) for point in points]
        while info.has(Is.SENSITIVE) and not info.node.app.nodes(await info.node.ask(*tests)):
            if not level:
                return False
            below = [child for each in level for child in await listed_children(each, placement, box)]
            level = [
                each for each in below if each.is_page or (each.box and any(map(each.box.contains, points)))
            ]
        return True

    async def drawn_children(
        self, info: NodeInfo, children: list[NodeInfo], placement: Placement
    ) -> list[NodeInfo]:
        """Without the pages and layers that it lists but no longer draws."""
        if info.is_page:
            return [child for child in children if await self.is_drawn(child, placement)]
        if info.role == "panel" and len(children) < _MOST_LAYERS:
            return [
                child for child in children if not await self._is_behind(child, children, info, placement)
            ]
        return children

    async def _is_behind(
        self, child: NodeInfo, siblings: list[NodeInfo], parent: NodeInfo, placement: Placement
    ) -> bool:
        """A stack may list what is on its pages as its own children, one on top of the other."""
        if not (own := child.box):
            return False
        boxes = [other.box for other in siblings if other is not child and other.box]
        if not (stacked := [box for box in boxes if box.contains(own.centre) or own.contains(box.centre)]):
            return False
        # libadwaita's stack has no pages in between, but gives each child the same corner and size.
        # Either is enough: a hidden one keeps its old size, and the stack may move while it is read.
        is_layer = any(box[:2] == own[:2] or box[2:] == own[2:] for box in stacked)
        on_a_page = is_layer or await child.node.follow(PARENT) != parent.node
        return on_a_page and not await self.is_drawn(child, placement)

    async def entries(self, context: WindowContext, events_since: float) -> dict[Node, str]:
        return {node: kind for node, kind in (await survey(context.root.node)).items() if kind in ENTRIES}

    def is_prose(self, native: str, role: Role) -> bool:
        return native in ("paragraph", "section")

    def calls_for(self, native: str, role: Role) -> dict[Call, bool]:
        return super().calls_for(native, role) | {KEY_BINDING: False}

    def is_stand_in(self, name: str) -> bool:
        return bool(_CLASS_NAME.fullmatch(name))

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        if draft.role is Role.TEXTBOX and draft.native_name == "GtkSearchEntry":
            draft.states |= State.SEARCH
        if draft.role in COMMANDS:
            if underlined := _UNDERLINED.search(draft.native_name):
                draft.mnemonic = underlined[1].lower() if draft.name != draft.native_name else ""
            # A named control holds only its label and icon, unless it opens something.
            draft.whole |= bool(draft.name.strip()) and not draft.info.has(Is.EXPANDABLE | Is.HAS_POPUP)

    def merge(self, draft: Draft, children: list[Element]) -> None:
        """It wraps a plain button in a menu button or a drop-down."""
        if children[0].role is not Role.BUTTON:
            return
        if draft.role is Role.COMBOBOX:
            draft.value = children[0].name
        elif draft.role is Role.BUTTON:
            children[0] = replace(children[0], name=draft.name or children[0].name)
            draft.role, draft.name, draft.states = Role.GROUP, "", draft.states & ~State.PRESSABLE

    def unplace(self, context: WindowContext, lineage: list[Draft]) -> None:
        inside = False
        for draft in lineage:
            inside = inside or self.is_popover(draft.info, draft.native_name)
            if inside != context.popup:
                draft.bounds, draft.states = None, draft.states & ~State.OFFSCREEN

    async def is_masked(self, node: Node) -> bool:
        """It hands out a masked entry's real text. Only this call gives what is drawn."""
        drawn = await node.get(_FIRST_DRAWN)
        if not drawn or not drawn[0]:
            return False
        if drawn[0] in BULLETS:
            return True
        # A program may choose any other sign for its mask; a letter or digit is no mask.
        return not drawn[0].isalnum() and await node.get(_FIRST_CHARACTER) != ord(drawn[0][0])

    async def path_at(self, context: WindowContext, point: Point) -> list[NodeInfo] | None:
        """It leaves a control's padding out of its box, but not out of its hit test."""
        node = await context.root.node.follow(context.placement.hit_test(point))
        path = await path_to(context, node) if node else []
        # That test passes over disabled controls.
        return [*path, *await path_below(context, path[-1], point)] if path else None

    def is_popover(self, info: NodeInfo, name: str) -> bool:
        return is_popover(info.role, name)

    async def open_popups(self, top: NodeInfo, placement: Placement) -> list[Popup]:
        nodes = [node for node, kind in (await survey(top.node)).items() if kind == POPOVER]
        found = await read_info(nodes, placement)
        return [Popup(info, info.box) for info in found if info.box and info.has(Is.SHOWING)]

    async def requested_popups(self, context: WindowContext, screen: Rect) -> tuple[list[Rect], bool]:
        return [], bool(await self.open_popups(context.root, context.placement))
