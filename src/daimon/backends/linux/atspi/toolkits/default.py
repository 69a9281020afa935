"""What the generic code may ask of a toolkit, with the answers for one that has no module of its own.

A hook that returns None leaves the job to the generic code. Instances are shared, and hold no state.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from daimon.backends.linux.atspi.protocol import (
    ATTRIBUTES,
    CHILD_COUNT,
    DESCRIPTION,
    EMBEDDED,
    INTERFACES,
    KEY_BINDING,
    LENGTH,
    NAME,
    RELATIONS,
    SCREEN,
    Call,
    Is,
)
from daimon.backends.linux.atspi.roles import COMMANDS, LISTS, POPUP_FRAMES, RANGES, ROLES
from daimon.model.elements import Element, Role, Walk
from daimon.model.roles import TEXT_FIELDS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from daimon.backends.linux.atspi.application import Application, Node
    from daimon.backends.linux.atspi.describe import Draft
    from daimon.backends.linux.atspi.frames import Frame
    from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext
    from daimon.backends.linux.atspi.popups import Popup
    from daimon.model.geometry import Alignment, Point, Rect

FOCUS_EVENT = "member='StateChanged',arg0='focused'"
LAYOUT_EVENTS = ("member='ChildrenChanged'", "member='StateChanged',arg0='showing'")
MENU_EVENTS = (
    "member='PropertyChange',arg0='accessible-name'",
    "member='StateChanged',arg0='sensitive'",
    "member='StateChanged',arg0='checked'",
)
CONTENT_EVENTS = (
    "member='ChildrenChanged'",
    "member='TextChanged'",
    "member='StateChanged'",
    "member='PropertyChange'",
)
PRESS_NAMES = frozenset(
    {"click", "press", "activate", "toggle", "jump", "showmenu", "open", "select", "check", "uncheck"}
)
_HINTED = TEXT_FIELDS | COMMANDS | {Role.COMBOBOX, Role.SLIDER, Role.IMAGE, Role.TAB, Role.DIALOG}
_PROSE = frozenset({Role.TEXT, Role.GROUP, Role.HEADING, Role.CELL, Role.LISTITEM, Role.STATUSBAR})


class Toolkit:
    # The connection

    events: tuple[str, ...] = MENU_EVENTS
    """The signals of `Event.Object` to subscribe to, as parts of D-Bus match rules."""
    direct_connection = True
    """It may offer a socket of its own, which is faster than the bus."""

    # Pages

    shows_pages = False
    """A frame embeds a document that comes and goes, and that tells of its changes by events."""

    async def wake(self, root: Node) -> None:
        """Has an application that is on the bus build its tree, where it waits to be asked."""

    async def is_fetching(self, frame: Node) -> bool:
        """Whether the next page is on its way, where the present one does not say so."""
        return False

    async def is_computing(self, page: Node) -> bool:
        """Whether a script may be holding the page up, where the browser answers for it all the same."""
        return False

    async def hurry(self, page: Node) -> None:
        """Has it tell now of the changes that it is holding back."""

    # Windows and positions

    origin = SCREEN
    """Most answer SCREEN on Wayland too, from a corner of their own."""
    counts_shadow = True
    """A frame's size includes its shadow."""
    centres_overhang = True
    """A frame that is larger than its window overhangs it evenly."""
    draws_title_bar = True
    """What its window has beyond the frame and its border is a title bar that it doesn't describe."""
    popups_may_be_untitled_frames = True
    names_other_frame = False
    """A widget's outermost ancestor is not the frame that holds it."""
    unplaced_role = ""
    """Nodes of this role are not asked for their position unless it is needed."""

    def scale(self, across: float, down: float) -> float:
        """The scale factor of a window that is so many times as wide and as high as its frame says."""
        return self.round_scale(across) if min(across, down) >= 1.2 else 1

    def round_scale(self, ratio: float) -> float:
        return max(round(ratio), 2)

    async def page_scale(self, frame: Frame, scale: float, wayland: bool) -> float | None:
        """The scale of web content in a window of that scale. None while it can't be told."""
        return scale

    async def in_pages(self, nodes: Sequence[Node]) -> set[Node]:
        """Those that are web content. Asked only where its scale differs."""
        return set()

    def is_popup(self, frame: Frame) -> bool:
        return frame.info.role in POPUP_FRAMES

    async def inset(self, frame: Frame) -> Point | None:
        """How far the positions of its own widgets are off, where that can change at any time."""
        return None

    def true_extents(self, extents: Sequence[int]) -> Sequence[int]:
        return extents

    def correct(self, info: NodeInfo, has_extents: bool) -> None:
        """Mends what a node has just said of its role, state and position."""

    # Children

    tells_selected_child = True
    """A drop-down's list may be asked for its choice. Otherwise that is searched for by its state."""
    long_lists = True
    """A list may have too many children to ask for them all, or to let a search pass through it."""
    menus_are_items = True
    """One node is both a menu item and the menu that it opens."""
    hides_menu_items = False
    """An item that the program has hidden stays in its closed menu, without the visible state."""
    hidden_has_no_size = False
    """Otherwise, what has no position may only be out of view."""
    lists_closed_options = False
    """A closed drop-down's options claim to be showing."""

    def worth_counting(self, role: str) -> bool:
        """Whether to count a node's children before asking for them all."""
        return role not in ("filler", "viewport", "scroll_pane")

    def is_sheet(self, info: NodeInfo) -> bool:
        return False

    def is_page(self, info: NodeInfo) -> bool:
        """A page of a stack, which has no position, and does not tell whether it is in front."""
        return False

    async def is_drawn(self, info: NodeInfo, placement: Placement) -> bool:
        """Asked of what lies on such a page."""
        return True

    async def drawn_children(
        self, info: NodeInfo, children: list[NodeInfo], placement: Placement
    ) -> list[NodeInfo]:
        return children

    async def showing_below(self, info: NodeInfo) -> dict[Node, list[Node]]:
        """The node, all that shows below it and their ancestors, each with its children among them.

        Only where one search can tell.
        """
        return {}

    async def body(
        self, draft: Draft, placement: Placement, alive: Callable[[], None], whole: bool
    ) -> list[Element]:
        """The text of a document that lists only what is in view. `alive` is called while answers come."""
        return []

    async def used_size(self, sheet: NodeInfo) -> tuple[int, int] | None:
        return None

    async def out_of_view(
        self, context: WindowContext, accept: Callable[[str], bool]
    ) -> list[Element] | None:
        return None

    # Searching

    searchable = True
    """It has the Collection interface."""
    search_obstacles = LISTS
    """Roles that may hold too much for a search to pass through."""
    searches_short_lists = True
    has_menu_bar = True
    titled_roles: frozenset[str] = frozenset()
    """What shows the titles of pages, beside tabs and documents."""

    async def entries(self, context: WindowContext, events_since: float) -> dict[Node, str] | None:
        """The window's entries, tabs and documents with their roles, where it can't be searched."""
        return None

    # Describing

    leaves: frozenset[str] = frozenset()
    """Roles whose children add nothing."""
    fields_are_leaves = False
    prefers_label = False
    """The label that a control is tied to counts even if it has a name."""
    combo_named_by_value = True
    tab_holds_page = False
    cells_named_by_address = False
    valued_by_content: frozenset[Role] = frozenset()
    """Roles whose value only their children tell."""
    search_marks = frozenset({"search", "searchbox"})
    """Values of a field's type, role, class or id that make it a search field."""

    def role_of(self, info: NodeInfo, parent: NodeInfo | None) -> Role:
        if info.role == "menu" and self.menus_are_items and info.has(Is.SELECTABLE):
            return Role.MENUITEM
        if info.has(Is.EDITABLE) and self.is_field(info, parent):
            return Role.TEXTBOX
        if info.role == "icon" and parent and parent.role == "layered_pane":
            return Role.LISTITEM
        if parent and info.role.endswith("_chooser"):
            return Role.GROUP
        return ROLES.get(info.role, Role.UNKNOWN)

    def is_field(self, info: NodeInfo, parent: NodeInfo | None) -> bool:
        """Asked of an editable node. In a word processor, each paragraph is one."""
        return info.role in ("paragraph", "section", "heading")

    def is_prose(self, native: str, role: Role) -> bool:
        """Whether its words are in its text rather than in its name."""
        return role in _PROSE

    def calls_for(self, native: str, role: Role) -> dict[Call, bool]:
        """Each request that may describe a node, and whether it is worth making."""
        return {
            NAME: True,
            CHILD_COUNT: self.worth_counting(native),
            DESCRIPTION: role in _HINTED,
            KEY_BINDING: role in COMMANDS and role is not Role.LINK,
            ATTRIBUTES: role in TEXT_FIELDS,
            RELATIONS: role in TEXT_FIELDS,
            LENGTH: role in (Role.TEXTBOX, Role.TERMINAL),
            INTERFACES: self.is_prose(native, role) or role in RANGES or role is Role.COMBOBOX,
        }

    def is_stand_in(self, name: str) -> bool:
        """Whether this is what it gives for a widget that has no name."""
        return False

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        """Called once a node is named, before its text is read."""

    async def take_attributes(self, draft: Draft, attributes: dict[str, str]) -> None:
        """Called last, for a node whose attributes `calls_for` asks for."""

    async def before_children(self, draft: Draft, walk: Walk) -> None:
        """Reads what only a walk needs to know of a node."""

    def take_prose(self, draft: Draft, words: str) -> None:
        if words := words.replace(EMBEDDED, "").strip():
            draft.name, draft.role = words, Role.TEXT if draft.role is Role.GROUP else draft.role

    def merge(self, draft: Draft, children: list[Element]) -> None:
        """Called when the children of a node that has some have been read. May change both."""

    def unplace(self, context: WindowContext, lineage: list[Draft]) -> None:
        """Drops positions that count from the corner of another window."""

    # Text

    utf16_offsets = False
    selection_spans_fields = False
    """Each paragraph is a field, and an insertion would replace only its own part of a selection."""
    nested_text = False
    """In a field of several lines, each paragraph is a child, and counts as one character."""

    async def is_masked(self, node: Node) -> bool:
        """Whether an entry is drawn as bullets although its role and its text don't show it."""
        return False

    async def selected_words(self, document: NodeInfo) -> str | None:
        return None

    # Focus

    highlights_menu_items = True
    """An item may be current without having the focused state."""

    async def focus_despite_states(self, context: WindowContext, wayland: bool) -> list[NodeInfo]:
        """The path to where keys go, where the focused state would mislead."""
        return []

    def trusts_focus(self, node: Node) -> bool:
        """Whether a node that had the keys and still claims the focus can be believed."""
        return True

    def true_claims(self, focused: list[NodeInfo]) -> list[NodeInfo]:
        return focused

    async def focus_among(self, context: WindowContext, focused: list[NodeInfo]) -> list[NodeInfo] | None:
        """The path to where keys go, given all that claim the focus, likeliest last."""
        return None

    # Pointing

    async def path_at(self, context: WindowContext, point: Point) -> list[NodeInfo] | None:
        """From the window's root to what lies under the point."""
        return None

    async def path_below(self, context: WindowContext, top: NodeInfo, point: Point) -> list[NodeInfo] | None:
        """From a child of `top` to what lies under the point."""
        return None

    async def lets_clicks_through(self, info: NodeInfo) -> bool:
        """As the note does in which a browser shows where a link leads."""
        return False

    async def areas(self, context: WindowContext, info: NodeInfo, words: str) -> list[Rect]:
        return []

    # Pop-ups

    popups_look_like_windows = False
    """A window with an owner may be a pop-up that doesn't say so."""

    def is_popover(self, info: NodeInfo, name: str) -> bool:
        """Whether it is drawn in a window of its own, but placed as if it lay on its button."""
        return False

    async def open_popups(self, top: NodeInfo, placement: Placement) -> list[Popup] | None:
        return None

    async def announced_menus(self, app: Application, placement: Placement) -> list[NodeInfo]:
        """Open menus that are in no window's tree."""
        return []

    async def panels(self, top: NodeInfo, placement: Placement) -> list[Popup]:
        """Children of a frame that are drawn in windows of their own."""
        return []

    async def requested_popups(self, context: WindowContext, screen: Rect) -> tuple[list[Rect], bool] | None:
        """Where it asked for its open menus to be, and whether any may lie elsewhere."""
        return None

    async def drawn_box(self, popup: Popup, wayland: bool) -> Rect:
        return popup.box

    # Acting

    press_needs_direct_connection = False
    """On the bus, a dialog that a press opened would hang the application."""
    chooses_by_press = False
    wraps_scroll_bars = False

    async def scroll_to(self, info: NodeInfo, align: Alignment) -> bool:
        """Whether it took the request. If not, its scroll bars are set."""
        return False

    def press_action(self, names: list[str]) -> int | None:
        """The first is not always a press: it may be `SetFocus`, `clipboard.copy` or `window.close`."""
        known = (index for index, name in enumerate(names) if name.lower() in PRESS_NAMES)
        return next(known, 0 if names and not names[0] else None)

    async def show_page(self, document: NodeInfo, number: int) -> bool:
        return False

    async def scroll_text(self, document: NodeInfo, position: int | None) -> tuple[int, int] | None:
        return None

    def takes_text(self, info: NodeInfo, words: str) -> bool:
        """Whether inserting them has the effect that typing them would."""
        return True

    def sets_text(self, info: NodeInfo, words: str) -> bool:
        """Whether a field can be given them as its whole text."""
        return self.takes_text(info, words)

    def inserted_length(self, words: str) -> int:
        return len(words.encode())

    def takes_choice(self, info: NodeInfo) -> bool:
        return True


DEFAULT = Toolkit()
