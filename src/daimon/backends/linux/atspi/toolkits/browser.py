"""What Chromium and Gecko share."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable

from daimon.backends.linux.atspi import areas, text
from daimon.backends.linux.atspi.actions import perform
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.describe import Draft, describe
from daimon.backends.linux.atspi.lineage import ancestry
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import (
    ACTION_NAME,
    ATTRIBUTES,
    NAME,
    PARENT,
    RELATIONS,
    Call,
    Is,
    matches,
    matches_after,
    method,
)
from daimon.backends.linux.atspi.roles import ROLES
from daimon.backends.linux.atspi.scrolling import request_scroll
from daimon.backends.linux.atspi.toolkits import browser_dates
from daimon.backends.linux.atspi.toolkits.default import CONTENT_EVENTS, Toolkit
from daimon.model.elements import Element, Role, State, Walk
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.roles import CONTROLS

_SCRIPTABLE = frozenset({Role.GROUP, Role.IMAGE, Role.LISTITEM, Role.CELL, Role.HEADING})
"""What a page may have given an action."""
NATIVE_CONTROLS = frozenset(
    native for native, role in ROLES.items() if role in CONTROLS - {Role.CELL, Role.LISTITEM}
)
_OTHERS = frozenset(ROLES) - NATIVE_CONTROLS - {"static"}
_STRETCH = 1000
_FEW = 8
_MOST_NAMESAKES = 400


class Browser(Toolkit):
    events = CONTENT_EVENTS
    shows_pages = True
    long_lists = False
    menus_are_items = False
    lists_closed_options = True
    has_menu_bar = False
    """A bar there is the page's, not the application's."""
    combo_named_by_value = False
    chooses_by_press = True
    nested_text = True
    scriptable_text: tuple[str, ...] = ("paragraph",)
    """The roles of runs of text that a page may have given an action."""
    named_parts: tuple[str, ...] = ("section",)
    """The roles of a `span` or a `div` that has a label."""

    async def showing_below(self, info: NodeInfo) -> dict[Node, list[Node]]:
        """With the ancestors, since a fixed bar shows although its parent has scrolled away."""
        if info.role != "document_web":
            return {}
        level = showing = await info.node.follow_all(matches(states=Is.SHOWING))
        parents: dict[Node, Node | None] = {info.node: None}
        while level:
            answers = await ask_each(level, PARENT)
            parents |= {node: node.app.node(parent) for node, (parent,) in zip(level, answers, strict=True)}
            level = list({parent for node in level if (parent := parents[node]) and parent not in parents})
        # Asking for the children would also list each row of a long table that does not show.
        children: dict[Node, list[Node]] = {node: [] for node in parents}
        for node in showing:
            while parent := parents.pop(node, None):
                children[parent].append(node)
                node = parent
        return children

    async def out_of_view(self, context: WindowContext, accept: Callable[[str], bool]) -> list[Element]:
        """Controls first: they are a small part of a large page, and their words are also a text in them."""
        for roles in (NATIVE_CONTROLS, _OTHERS, frozenset({"static"})):
            named = await _named(context.root.node, matches(roles, Is.VISIBLE, _STRETCH), accept)
            found = await read_info(named[:_MOST_NAMESAKES], context.placement)
            # What shows may be missing from a tree too, if that was cut short or gave only its holder's name.
            if found := [info for info in found if info.shows_in(context.window.bounds)] or found:
                return [(await describe(info, None, 200)).element() for info in found[:_FEW]]
        return []

    def is_field(self, info: NodeInfo, parent: NodeInfo | None) -> bool:
        """The outermost editable part of a page is the field."""
        inside_field = parent is not None and parent.has(Is.EDITABLE)
        return not inside_field and (info.role == "panel" or super().is_field(info, parent))

    def calls_for(self, native: str, role: Role) -> dict[Call, bool]:
        calls = super().calls_for(native, role)
        calls[ATTRIBUTES] |= role is Role.COMBOBOX or native in (
            "landmark",
            "list_box",
            "table",
            "tree_table",
        )
        return calls | {RELATIONS: False, ACTION_NAME: role in _SCRIPTABLE or native in self.scriptable_text}

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        """An element that the page has named, inside one that takes clicks, is taken to be what is meant."""
        draft.whole |= draft.role is Role.PASSWORD
        if draft.role is Role.BUTTON and draft.info.has(Is.HAS_POPUP) and not draft.info.has(Is.EXPANDED):
            draft.states |= State.COLLAPSED
        is_named_part = draft.native_name and draft.info.role in self.named_parts
        if is_named_part and await draft.info.node.get(ACTION_NAME) == "clickAncestor":
            draft.states |= State.PRESSABLE
        elif draft.info.role == "section" and draft.info.has(Is.FOCUSABLE) and not draft.child_count:
            _take_for_slider(draft, parent.box if parent else None)

    async def take_attributes(self, draft: Draft, attributes: dict[str, str]) -> None:
        draft.total = _whole_number(attributes.get("rowcount"))
        if draft.role is Role.COMBOBOX and attributes.get("tag") == "div" and not draft.info.has(Is.EDITABLE):
            for entry in await draft.info.node.follow_all(matches(frozenset({"entry"}), Is.SHOWING, 1)):
                draft.wraps_entry, draft.value = True, draft.value or await text.raw(entry, 0, 200)
        is_stepped = draft.role is Role.SPINBUTTON and not draft.info.has(Is.EDITABLE)
        if is_stepped and draft.limits and draft.limits[0] == 0 and not re.search(r"\d", draft.value):
            # Its number is 0, and so is that of a date's empty part, which has no other words.
            words = attributes.get("valuetext", draft.value)
            draft.value = "0" if words.isalnum() and words != "0" else draft.value
        if "datetime-edit-field" in attributes.get("class", "") and not draft.limits:
            draft.limits = browser_dates.limits_by_name(draft.name)
        if attributes.get("tag") == "input" and draft.info.role in ("date_editor", "panel"):
            draft.value = await browser_dates.value_of(draft.info.node)
            draft.states, draft.whole = draft.states & ~State.MULTILINE, False

    async def before_children(self, draft: Draft, walk: Walk) -> None:
        if walk.prose and draft.info.role in ("section", "label", "table_row", "list_item", "tree_item"):
            attributes = await draft.info.node.get(ATTRIBUTES) or {}
            if attributes.get("display") == "inline":
                draft.states |= State.INLINE
            draft.number = _whole_number(attributes.get("rowindex") or attributes.get("posinset"))
            draft.total = _whole_number(attributes.get("setsize")) if draft.role is Role.LISTITEM else 0

    def press_action(self, names: list[str]) -> int | None:
        """The first action is the default one, whatever its name."""
        return super().press_action(names) or (0 if names else None)

    def takes_text(self, info: NodeInfo, words: str) -> bool:
        """No input handler would run."""
        return False

    async def scroll_to(self, info: NodeInfo, align: Alignment) -> bool:
        placement = Placement(self.origin)
        info = next(iter(await areas.labels_of(info, placement)), info)
        above = await read_info(await ancestry(info.node), placement) if align == "middle" else []
        above = list(itertools.dropwhile(lambda each: each.role != "document_web", above))
        page, box = above[0].box if above else None, info.box
        if not (page and box):
            return await request_scroll(info.node, align)
        # A small pane would scroll its content out of its own view, so it is moved as a whole.
        moved = next((each for each in above if each.box and each.box.height < page.height / 2), info)
        outer = moved.box or box
        is_inside = outer.contains(box.centre)
        y = outer.y + page.centre.y - (box if is_inside else outer).centre.y
        request = method("Component.ScrollToPoint", "uii", self.origin, outer.x, y)
        if not await perform(moved.node, request):
            return False
        is_inside &= page.x <= box.centre.x < page.right
        return is_inside or await request_scroll(info.node, "nearest")

    # The hit test in a page

    async def path_below(self, context: WindowContext, top: NodeInfo, point: Point) -> list[NodeInfo] | None:
        """A label is followed by the check box or radio button that it passes a click on to."""
        if top.role != "document_web":
            return None
        hit = await self.node_at(top.node, context.placement, point)
        line = await ancestry(hit) if hit else []
        below = line[line.index(top.node) + 1 :] if top.node in line else []
        path = await read_info(below, context.placement)
        inner = next(
            (each for each in reversed(path) if each.role in NATIVE_CONTROLS or each.role == "label"), None
        )
        switch = await areas.switch_of(inner.node) if inner and inner.role == "label" else None
        return path + await read_info([switch] if switch else [], context.placement)

    async def node_at(self, document: Node, placement: Placement, point: Point) -> Node | None:
        """The innermost node of the page under the point."""
        return await document.follow(placement.in_page().hit_test(point))

    async def areas(self, context: WindowContext, info: NodeInfo, words: str) -> list[Rect]:
        labels = await areas.labels_of(info, context.placement)
        boxes = [label.box for label in labels if label.box]
        return boxes or await areas.text_boxes(info, context.placement, words)


def _take_for_slider(draft: Draft, track: Rect | None) -> None:
    """A knob that takes the focus on a thin track is a slider, though it tells no role and no number."""
    knob = draft.info.box
    if not (knob and track) or max(knob.width, knob.height) > 2 * min(knob.width, knob.height):
        return
    thickness, length = sorted((track.width, track.height))
    if thickness < min(knob.width, knob.height) < length / 4 and track.grown(2).contains(knob.centre):
        across = track.width > track.height
        along = knob.x + knob.width / 2 - track.x if across else track.bottom - knob.y - knob.height / 2
        share = (along - 1) / (length - 2)  # within its border
        draft.role, draft.bounds = Role.SLIDER, track.hull(knob)
        draft.value = f"{min(max(share, 0), 1):.0%}"


def _whole_number(words: str | None) -> int:
    return int(words) if words and re.fullmatch(r"-1|[0-9]{1,9}", words) else 0


async def _named(top: Node, search: Call, accept: Callable[[str], bool]) -> list[Node]:
    """A stretch at a time, as the cost of one answer grows with the square of its length."""
    found: list[Node] = []
    nodes = await top.follow_all(search)
    while nodes:
        names = await ask_each(nodes, NAME)
        found += [node for node, (name,) in zip(nodes, names, strict=True) if name and accept(name)]
        nodes = await top.follow_all(matches_after(search, nodes[-1].path)) if len(nodes) == _STRETCH else []
    return found
