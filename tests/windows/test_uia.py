"""The UI Automation path, against a stand-in: Wine has none. The window behind it is the real stage."""

import ctypes
import threading
import time
from dataclasses import replace
from types import SimpleNamespace as Fields

import pytest
import win32con as w
import win32gui

from daimon.backends.windows import constants as c
from daimon.backends.windows import handles
from daimon.backends.windows.elements import uia
from daimon.model.elements import Caret, Role, State, Walk, Wanted
from daimon.model.errors import Failed, NotAnswering, NoTree, Refused, StaleRef, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.keys import parse_chord
from tests.support.waiting import wait_for
from tests.windows import fake_uia
from tests.windows.fake_uia import Provider, text_pattern

WALK = Walk(seconds=20, max_nodes=500)
BOX = (100, 100, 80, 20)
WRITABLE = {"IsValuePatternAvailable": True, "ValueIsReadOnly": False}


@pytest.fixture
def app(ports, running_stage, window_of, monkeypatch):
    client, window = fake_uia.Client(), window_of(running_stage.title())
    automation = uia.Automation(client, fake_uia.INTERFACES)
    monkeypatch.setattr(uia, "automation", lambda: automation)

    def show(*children):
        client.root = Provider("Window", "App", (0, 0, 900, 600), *children, NativeWindowHandle=window.id)

    def read(*children):
        show(*children, Provider("Button", "Help"))
        return ports.accessibility.tree(window, None, WALK).root.children[:-1]

    return Fields(client=client, window=window, show=show, read=read, port=ports.accessibility)


def test_requests_have_time_outs_and_leave_the_focus_alone(app):
    assert 0 < app.client.ConnectionTimeout == app.client.TransactionTimeout < 2000
    assert app.client.AutoSetFocus is False


@pytest.mark.parametrize(
    ("kind", "properties", "role", "states"),
    [
        ("Button", {"LegacyIAccessibleState": 0x100}, Role.BUTTON, State.DEFAULT),
        ("Button", {"IsEnabled": False}, Role.BUTTON, State.DISABLED),
        ("Button", {"IsTogglePatternAvailable": True}, Role.TOGGLE, State.MIXED | State.PRESSABLE),
        ("RadioButton", {"SelectionItemIsSelected": True}, Role.RADIO, State.CHECKED),
        ("Edit", {"IsValuePatternAvailable": True}, Role.TEXTBOX, State.NONE),
        ("Edit", WRITABLE | {"ClassName": "OmniboxViewViews"}, Role.TEXTBOX, State.EDITABLE | State.SEARCH),
        ("Document", WRITABLE, Role.TEXTBOX, State.EDITABLE | State.MULTILINE),
        ("Document", {"patterns": text_pattern("")}, Role.DOCUMENT, State.EDITABLE | State.MULTILINE),
        ("Text", {"ClassName": "TermControl"}, Role.TERMINAL, State.NONE),
        ("Group", {"AriaRole": "form"}, Role.FORM, State.NONE),
        ("Window", {"WindowIsModal": True}, Role.DIALOG, State.MODAL),
        ("DataItem", WRITABLE | {"IsGridItemPatternAvailable": True}, Role.CELL, State.EDITABLE),
        ("Custom", {"LegacyIAccessibleRole": c.ROLE_SYSTEM_PUSHBUTTON}, Role.BUTTON, State.NONE),
        ("Pane", {"BoundingRectangle": (float("inf"),) * 4}, Role.UNKNOWN, State.NONE),
    ],
)
def test_roles_and_states(app, kind, properties, role, states):
    [element] = app.read(Provider(kind, "x", BOX, **properties))
    assert (element.role, element.states) == (role, states)


def test_a_menu_item_has_its_keys_in_any_language(app):
    [item] = app.read(Provider("MenuItem", "Löschen", BOX, AcceleratorKey="Strg+Entf", AccessKey="Alt+L"))
    assert (item.shortcuts, item.mnemonic, item.bounds) == ((parse_chord("ctrl+delete"),), "l", Rect(*BOX))


def test_a_password_is_placed_and_its_value_never_asked_for(app):
    secret = Provider(
        "Edit", "PIN", BOX, IsPassword=True, patterns=text_pattern("1234", 1, 3, True), **WRITABLE
    )
    tab = Provider("TabItem", "Bank", (0, 0, 50, 20))
    [field, _] = app.read(secret, tab)
    assert (field.role, field.value, app.port.caret(field)) == (Role.PASSWORD, "", Caret(1, 3, 4))
    with pytest.raises(Refused):
        app.port.text(field, 0, 9)
    assert app.port.secret_fields([app.window], None, 20) == {app.window.id: [Rect(*BOX)]}
    for roles in (frozenset({Role.TAB}), None):
        found = app.port.secret_fields([app.window], Wanted(lambda e: e.name == "Bank", roles), 20)
        assert found == {app.window.id: [Rect(*BOX), Rect(0, 0, 50, 20)]}
    assert not {"ValueValue", "LegacyIAccessibleValue"} & set(secret.read)


def test_text_and_caret_count_code_points_and_one_for_a_line_end(app):
    [page] = app.read(Provider("Document", "", BOX, patterns=text_pattern("😀\r\nab", 3, 4), **WRITABLE))
    assert (page.value, app.port.text(page, 1, 99)) == ("😀\nab", "\nab")
    assert (app.port.caret(page), app.port.selection(page)) == (Caret(2, 3, 4), "a")


@pytest.mark.parametrize("top", [0, 7000])
def test_a_long_list_costs_only_what_shows(app, top):
    rows = [
        Provider("ListItem", f"Row {n}", (0, 20 * (n - top), 99, 20), IsOffscreen=not top <= n < top + 5)
        for n in range(10_000)
    ]
    grid = Fields(GetItem=lambda row, _: fake_uia.Element(rows[row]))
    [shown] = app.read(
        Provider("List", "", (0, 0, 99, 100), *rows, patterns={"Grid": grid}, GridRowCount=10_000)
    )
    assert [row.name for row in shown.children] == [f"Row {n}" for n in range(top, top + 5)]
    assert sum(bool(row.read) for row in rows) < 60


def test_cells_are_read_by_value_and_a_password_is_not(app):
    cells = [
        Provider("DataItem", "A1", ValueValue="7", **WRITABLE),
        Provider("DataItem", "B1", **WRITABLE),
        Provider("Text", "plain"),
        Provider("Edit", "", IsPassword=True, ValueValue="walrus", **WRITABLE),
    ]
    grid = Fields(CurrentRowCount=1, CurrentColumnCount=4, GetItem=lambda _, n: fake_uia.Element(cells[n]))
    [table] = app.read(Provider("DataGrid", "", BOX, patterns={"Grid": grid}))
    assert app.port.table_size(table) == (1, 4)
    assert app.port.cells(table, range(1), range(4)) == [["7", "", "plain", ""]]


def test_a_probe_and_the_focus_end_at_their_window(app):
    icon = Provider("Image", "", BOX)
    app.show(Provider("Pane", "", BOX, Provider("Button", "Send", BOX, icon)))
    Provider("Pane", "Desktop", BOX, app.client.root)
    expected = [Role.WINDOW, Role.GROUP, Role.BUTTON, Role.IMAGE]
    # Under another window, the point is looked up from the top down.
    for app.client.under_pointer in (icon, Provider("Button", "Another's")):
        assert [element.role for element in app.port.at(app.window, Point(110, 110))] == expected
    app.client.focused = icon.parent
    assert app.port.focus(replace(app.window, active=True))[-1].name == "Send"


def test_a_title_bar_and_blank_panes_are_no_tree(app):
    bar = Provider("TitleBar", "", (0, 0, 900, 30), Provider("Button", "Close", (870, 0, 30, 30)))
    app.show(bar, Provider("Pane", "", BOX))
    for read in (
        lambda: app.port.tree(app.window, None, WALK),
        lambda: app.port.at(app.window, Point(110, 110)),
    ):
        with pytest.raises(NoTree):
            read()


def test_a_console_is_a_terminal(app):
    app.show(Provider("Document", "Text Area", BOX))
    console = replace(app.window, names=("ConsoleWindowClass",))
    assert app.port.at(console, Point(110, 110))[-1].role is Role.TERMINAL


@pytest.mark.parametrize(
    ("code", "error"),
    [(c.UIA_E_ELEMENTNOTAVAILABLE, StaleRef), (c.UIA_E_TIMEOUT, NotAnswering), (0x80004005, Failed)],
)
def test_errors_are_told_apart_and_quote_nothing(app, code, error):
    button = Provider("Button", "Go", BOX)
    [element] = app.read(button)
    button.failure = code
    with pytest.raises(error) as raised:
        app.port.lineage(app.window, element)
    assert (raised.type, "walrus" in str(raised.value)) == (error, False)


def test_a_recycled_element_is_stale(app):
    row = Provider("ListItem", "One", BOX)
    [element] = app.read(row)
    row.properties["RuntimeId"] = (42, 0)
    with pytest.raises(StaleRef):
        app.port.press(element)


def test_a_part_that_times_out_makes_the_tree_cut_and_the_secrets_unknown(app):
    slow = Provider("Text", "Slow", BOX)
    app.show(Provider("Button", "Fine", BOX), Provider("Group", "", BOX, slow))
    slow.failure = c.UIA_E_TIMEOUT
    tree = app.port.tree(app.window, None, WALK)
    assert (tree.root.children[0].name, "stopped answering" in tree.cut) == ("Fine", True)
    assert app.port.secret_fields([app.window], None, 20) == {app.window.id: None}


def test_a_window_that_refuses_is_read_the_older_way(app):
    app.show()
    app.client.root.failure = 0x80004005
    assert "Refresh" in [element.name for element in app.port.tree(app.window, None, WALK).root.walk()]


def test_pressing_does_not_wait_for_the_dialog_that_it_opens(app):
    opened, closed = threading.Event(), threading.Event()
    invoke = Fields(Invoke=lambda: opened.set() or closed.wait(60))
    button, label = app.read(
        Provider("Button", "Go", BOX, patterns={"Invoke": invoke}), Provider("Text", "x")
    )
    app.port.press(button)
    assert opened.wait(10)
    closed.set()
    with pytest.raises(Unsupported):
        app.port.press(label)


def test_a_drop_down_is_opened_for_its_options_and_closed_again(app):
    log = []

    def expand():
        select = {name: Fields(Select=lambda name=name: log.append(name)) for name in ("Amber", "Jade")}
        box.children = [
            Provider("ListItem", name, patterns={"SelectionItem": select[name]}) for name in select
        ]

    popup = Fields(Expand=expand, Collapse=lambda: box.children.clear())
    box = Provider(
        "ComboBox", "", BOX, patterns={"ExpandCollapse": popup}, ExpandCollapseExpandCollapseState=0
    )
    [element] = app.read(box)
    app.port.choose(element, app.port.options(element)[1])
    assert (log, box.children) == (["Jade"], [])
    box.properties["ProcessId"] = 1  # not the one in front
    with pytest.raises(Unsupported):
        app.port.options(element)


@pytest.mark.parametrize(
    ("kind", "style", "title", "same_process", "nested"),
    [
        ("#32770", w.WS_CAPTION, "Unlock the vault", True, False),
        ("Plain", w.WS_POPUP, "Bitwarden", True, False),
        ("Plain", w.WS_POPUP, "", False, False),
        ("Plain", w.WS_POPUP, "", True, True),
        ("Xaml_WindowedPopupClass", w.WS_POPUP, "PopupHost", True, True),
    ],
)
def test_an_owned_window_is_not_read_through_its_owner(
    app, make, monkeypatch, kind, style, title, same_process, nested
):
    hwnd = make(kind.replace("#32770", "Plain"), style, w.WS_EX_TOOLWINDOW, title=title)
    if same_process:
        monkeypatch.setattr(handles, "pid", lambda _: app.window.pid)
    app.client.focused = inner = Provider("Button", "walrus", BOX)
    found = app.read(Provider("Window", title, BOX, inner, NativeWindowHandle=hwnd))
    focus = app.port.focus(replace(app.window, active=True))
    assert bool(found) == ("walrus" in [element.name for element in focus]) == nested


@pytest.mark.parametrize(
    ("holder", "field", "role"),
    [
        ("PART_AutoSuggestBox", "TextBox", Role.TERMINAL),
        ("", "41477", Role.TERMINAL),
        ("FileExplorerSearchBox", "TextBox", Role.TEXTBOX),
    ],
)
def test_explorer_s_address_bar_is_a_command_line(app, monkeypatch, holder, field, role):
    monkeypatch.setattr(handles, "class_name", lambda _: "CabinetWClass")
    edit = Provider("Edit", "Adressleiste", BOX, AutomationId=field, **WRITABLE)
    [group] = app.read(Provider("Group", "", BOX, edit, AutomationId=holder))
    assert group.children[0].role is role


def test_passwords_are_found_in_and_beside_an_embedded_browser(app, monkeypatch):
    monkeypatch.setattr(handles, "class_name", lambda _: "Chrome_WidgetWin_0")
    inside, beside = (Provider("Edit", "", (x, 100, 80, 20), IsPassword=True) for x in (100, 300))
    app.show(Provider("Pane", "", BOX, Provider("Document", "", BOX, inside), EndsSearch=True), beside)
    found = app.port.secret_fields([app.window], None, 20)[app.window.id]
    assert sorted(rect.x for rect in found) == [100, 300]


def test_a_page_that_is_not_described_yet_is_not_said_to_have_no_password(app, monkeypatch):
    monkeypatch.setattr(handles, "class_name", lambda _: uia.PAGE_WINDOW)
    app.show(Provider("Pane", "", BOX))
    assert app.port.secret_fields([app.window], None, 0.3) == {app.window.id: None}
    app.show(Provider("Document", "", BOX))
    assert app.port.secret_fields([app.window], None, 20) == {app.window.id: []}


def test_a_page_s_events_wake_a_wait_and_count_as_its_changes(app, ports, stage):
    page = Provider("Document", "Shop", BOX, LegacyIAccessibleState=c.STATE_SYSTEM_BUSY)
    app.show(page)
    first = ports.pages(app.window, 0)
    assert first.loading
    page.properties["LegacyIAccessibleState"], since = 0, time.monotonic()
    win32gui.PumpWaitingMessages()  # only then does Wine tell this thread of a new hook
    ctypes.WinDLL("user32").NotifyWinEvent(c.EVENT_OBJECT_VALUECHANGE, app.window.id, c.OBJID_CLIENT, 0)
    assert ports.changes.wait(since, 15)
    wait_for(lambda: ports.pages(app.window, since).changed > since)
    assert (ports.pages(app.window, since).page, ports.pages(app.window, since).loading) == (
        first.page,
        False,
    )
    page.failure = c.UIA_E_ELEMENTNOTAVAILABLE
    app.show(Provider("Document", "Basket", BOX))
    assert ports.pages(app.window, since).page != first.page
    app.show(Provider("Document", "", BOX, patterns=text_pattern("")))
    assert ports.pages(replace(app.window, title="Notepad"), since) is None


@pytest.mark.parametrize(("value", "address"), [("https://bank.example/a", None), ("Dear Ann: hello", "")])
def test_a_page_tells_its_address(app, value, address):
    app.show(Provider("Document", "Bank", BOX, IsValuePatternAvailable=True, ValueValue=value))
    offered = []
    app.port.secret_fields([app.window], Wanted(offered.append, frozenset({Role.DOCUMENT})), 20)
    assert [(each.address, each.bounds) for each in offered] == [(value if address is None else address, BOX)]
