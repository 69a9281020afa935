"""The requests and numbers of AT-SPI 2. Role names vary between versions; their numbers don't."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from typing import Any

PREFIX = "org.a11y.atspi."
DAEMON, DAEMON_PATH = "org.freedesktop.DBus", "/org/freedesktop/DBus"
PROPERTIES = "org.freedesktop.DBus.Properties"
REGISTRY = "org.a11y.atspi.Registry"
ROOT_PATH = "/org/a11y/atspi/accessible/root"
NULL_PATH = "/org/a11y/atspi/null"
SCREEN, WINDOW = 0, 1
"""What positions are relative to."""
EMBEDDED = "\ufffc"
"""Stands for a child in its parent's text."""

_ROLE_NAMES = """
invalid accelerator_label alert animation arrow calendar canvas check_box check_menu_item color_chooser
column_header combo_box date_editor desktop_icon desktop_frame dial dialog directory_pane drawing_area
file_chooser filler focus_traversable font_chooser frame glass_pane html_container icon image internal_frame
label layered_pane list list_item menu menu_bar menu_item option_pane page_tab page_tab_list panel
password_text popup_menu progress_bar push_button radio_button radio_menu_item root_pane row_header scroll_bar
scroll_pane separator slider spin_button split_pane status_bar table table_cell table_column_header
table_row_header tearoff_menu_item terminal text toggle_button tool_bar tool_tip tree tree_table unknown
viewport window extended header footer paragraph ruler application autocomplete editbar embedded entry chart
caption document_frame heading page section redundant_object form link input_method_window table_row tree_item
document_spreadsheet document_presentation document_text document_web document_email comment list_box grouping
image_map notification info_bar level_bar title_bar block_quote audio video definition article landmark log
marquee math rating timer static math_fraction math_root subscript superscript description_list
description_term description_value footnote content_deletion content_insertion mark suggestion
push_button_menu switch
"""
ROLE_NAMES = tuple(_ROLE_NAMES.split())
"""By number."""


class Is:
    """State bits."""

    ACTIVE = 1 << 1
    BUSY = 1 << 3
    CHECKED = 1 << 4
    COLLAPSED = 1 << 5
    DEFUNCT = 1 << 6
    EDITABLE = 1 << 7
    ENABLED = 1 << 8
    EXPANDABLE = 1 << 9
    EXPANDED = 1 << 10
    FOCUSABLE = 1 << 11
    FOCUSED = 1 << 12
    MODAL = 1 << 16
    MULTI_LINE = 1 << 17
    PRESSED = 1 << 20
    SELECTABLE = 1 << 22
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    SINGLE_LINE = 1 << 26
    VERTICAL = 1 << 29
    VISIBLE = 1 << 30
    MANAGES_DESCENDANTS = 1 << 31
    INDETERMINATE = 1 << 32
    DEFAULT = 1 << 39
    HAS_POPUP = 1 << 42
    READ_ONLY = 1 << 43


class Relation(IntEnum):
    LABEL_FOR = 1
    LABELLED_BY = 2
    FLOWS_TO = 10
    FLOWS_FROM = 11
    EMBEDS = 13


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    interface: str
    member: str
    signature: str = ""
    body: tuple[Any, ...] = ()
    common: bool = False
    """Made often enough for its encoding to be kept."""


def method(name: str, signature: str = "", *body: Any) -> Call:
    """`name` is such as `Text.GetText`."""
    interface, member = name.split(".")
    return Call(PREFIX + interface, member, signature, body)


@cache
def common(name: str, signature: str = "", *body: int) -> Call:
    return replace(method(name, signature, *body), common=True)


@cache
def get(name: str) -> Call:
    interface, member = name.split(".")
    return Call(PROPERTIES, "Get", "ss", (PREFIX + interface, member), common=True)


@cache
def matches(roles: frozenset[str] = frozenset(), states: int = 0, limit: int = 0) -> Call:
    """Descendants in reading order that have any of the roles and all of the states."""
    wanted = sum(1 << ROLE_NAMES.index(role) for role in roles)
    match_all, match_any, reading_order = 1, 2, 1
    no_attributes: dict[str, str] = {}
    by_role = (_words(wanted, 5), match_any)
    rule = (_words(states, 2), match_all, no_attributes, match_all, *by_role, list[str](), match_all, False)
    call = method("Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, reading_order, limit, True)
    return replace(call, common=True)


def matches_after(search: Call, path: str) -> Call:
    """Goes on with a search that stopped at its limit, after the node at `path`."""
    rule, order, limit, deep = search.body
    whole_tree = 2
    signature = "o(aiia{ss}iaiiasib)uuib"
    return method("Collection.GetMatchesFrom", signature, path, rule, order, whole_tree, limit, deep)


def _words(bits: int, count: int) -> list[int]:
    return memoryview(bits.to_bytes(4 * count, "little")).cast("i").tolist()


ROLE = common("Accessible.GetRole")
STATE = common("Accessible.GetState")
INTERFACES = common("Accessible.GetInterfaces")
ATTRIBUTES = common("Accessible.GetAttributes")
RELATIONS = common("Accessible.GetRelationSet")
CHILDREN = common("Accessible.GetChildren")
CHILD_COUNT = get("Accessible.ChildCount")
NAME = get("Accessible.Name")
DESCRIPTION = get("Accessible.Description")
PARENT = get("Accessible.Parent")
LENGTH = get("Text.CharacterCount")
NUMBER = get("Value.CurrentValue")
ACTION_NAME = common("Action.GetName", "i", 0)
KEY_BINDING = common("Action.GetKeyBinding", "i", 0)
EXTENTS = {origin: common("Component.GetExtents", "u", origin) for origin in (SCREEN, WINDOW)}
