from dataclasses import replace

import pytest

from daimon.model.elements import Caret, Role, State, Walk, Wanted
from daimon.model.errors import NotAnswering, NoTree, Refused, StaleRef, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.keys import parse_chord
from tests.macos.standin.world import Ui

WALK = Walk(seconds=20, max_nodes=3000)
FRAME = (100, 100, 600, 400)
SPOT = (120, 140, 100, 30)


@pytest.fixture
def show(mac, window_of):
    def opened(*children):
        mac.shown = mac.window(mac.app("Notes"), "Notes", FRAME, *children)
        return window_of(mac.shown)

    return opened


@pytest.fixture
def read(ports, show):
    return lambda ui: ports.accessibility.tree(show(ui), None, WALK).root.children[0]


def names(root):
    return [element.name for element in root.walk() if element.name]


@pytest.fixture
def menus(mac, show):
    window = show(Ui("Button", SPOT, Title="Refresh"))
    purge = Ui("MenuItem", Title="Delete all", MenuItemCmdChar="D", MenuItemCmdModifiers=1)
    trash = Ui("MenuItem", Title="Bin", MenuItemCmdChar="\b", MenuItemCmdModifiers=0)
    rename = Ui("MenuItem", Title="Rename", MenuItemCmdVirtualKey=120, MenuItemCmdModifiers=8)
    menu = Ui("Menu", children=[purge, trash, rename])
    file = Ui("MenuBarItem", (50, 0, 40, 24), [menu], Title="File")
    app = mac.shown.app
    app.ui.attributes["AXMenuBar"] = app.ui.add(Ui("MenuBar", (0, 0, 1440, 24), [file]))

    def open_file():
        file.attributes["AXSelected"], menu.rect, purge.rect = (
            True,
            Rect(50, 25, 200, 66),
            Rect(50, 25, 200, 22),
        )
        return mac.pane(app, "", menu.rect, level=101)

    return window, open_file, menu


@pytest.mark.parametrize(
    ("ui", "role", "name", "value", "states"),
    [
        (
            Ui("Button", SPOT, Description="Send", Enabled=False),
            Role.BUTTON,
            "Send",
            "",
            State.DISABLED | State.PRESSABLE,
        ),
        (Ui("CheckBox", SPOT, Title="Bold", Value=1), Role.CHECKBOX, "Bold", "", State.CHECKED),
        (Ui("CheckBox", SPOT, Title="Bold", Value=2), Role.CHECKBOX, "Bold", "", State.MIXED),
        (
            Ui("RadioButton", SPOT, Subrole="AXTabButton", Title="A", Value=True),
            Role.TAB,
            "A",
            "",
            State.SELECTED,
        ),
        (Ui("Slider", SPOT, Value=1.0), Role.SLIDER, "", "1", State.NONE),
        (Ui("StaticText", SPOT, Value="x" * 500), Role.TEXT, "x" * 200, "", State.NONE),
        (
            Ui("TextArea", SPOT, settable=["Value"], Value="hi"),
            Role.TEXTBOX,
            "",
            "hi",
            State.EDITABLE | State.MULTILINE,
        ),
        (
            Ui("TextField", SPOT, Subrole="AXSearchField", PlaceholderValue="Find"),
            Role.TEXTBOX,
            "Find",
            "",
            State.SEARCH,
        ),
        (Ui("Image", SPOT, actions=["AXPress"], Description="Pay"), Role.IMAGE, "Pay", "", State.PRESSABLE),
    ],
)
def test_an_element_is_translated(read, ui, role, name, value, states):
    found = read(ui)
    assert (found.role, found.name, found.value, found.states) == (role, name, value, states)
    assert found.bounds == SPOT


def test_a_field_is_named_by_its_label_and_the_default_button_is_marked(mac, ports, show):
    label, button = (
        Ui("StaticText", (110, 200, 50, 20), Value="Name:"),
        Ui("Button", (300, 300, 50, 20), Title="OK"),
    )
    window = show(label, Ui("TextField", SPOT, TitleUIElement=label), Ui("Group", FRAME, [button]))
    mac.shown.ui.attributes["AXDefaultButton"] = button
    assert ports.accessibility.tree(window, None, WALK).root.children[1].name == "Name:"
    lineage = ports.accessibility.at(window, Point(310, 310))
    assert [element.role for element in lineage] == [Role.WINDOW, Role.GROUP, Role.BUTTON]
    assert State.DEFAULT in lineage[-1].states


def test_a_password_is_placed_and_never_read(ports, show):
    field = Ui(
        "TextField",
        SPOT,
        Subrole="AXSecureTextField",
        Value="walrus",
        SelectedTextRange=(6, 0),
        NumberOfCharacters=6,
    )
    away = Ui("TextField", (120, 450, 100, 30), Subrole="AXSecureTextField")
    window = show(Ui("ScrollArea", (100, 100, 600, 200), [field, away]))
    element = ports.accessibility.at(window, Point(130, 150))[-1]
    assert (element.role, element.value) == (Role.PASSWORD, "")
    assert ports.accessibility.secret_fields([window], None, 5) == {window.id: [SPOT]}
    assert ports.accessibility.caret(element) == Caret(6, 6, 6)
    with pytest.raises(Refused):
        ports.accessibility.text(element, 0, 9)
    assert "AXValue" not in field.read


def test_a_browser_searches_its_own_page_and_tabs_are_found_by_role(mac, ports, show):
    field = Ui("TextField", SPOT, Subrole="AXSecureTextField")
    page = Ui(
        "WebArea",
        FRAME,
        [field, *(Ui("Group", FRAME) for _ in range(3000))],
        UIElementsForSearchPredicate=[field],
    )
    tab = Ui("RadioButton", (300, 100, 80, 20), Subrole="AXTabButton", Title="My Bank")
    window = show(page, tab)
    mac.messages = 0
    wanted = Wanted(lambda element: element.name == "My Bank", frozenset({Role.TAB, Role.DOCUMENT}))
    assert set(ports.accessibility.secret_fields([window], wanted, 5)[window.id]) == {SPOT, tab.rect}
    assert mac.messages < 20


def test_the_tree_has_the_menu_bar_and_only_open_menus(mac, ports, menus, window_of):
    window, open_file, menu = menus
    assert names(ports.accessibility.tree(window, None, WALK).root) == ["Notes", "Refresh", "File"]
    popup = window_of(open_file())
    assert names(ports.accessibility.tree(window, None, WALK).root)[2:] == ["File", "Delete all"]
    assert names(ports.accessibility.tree(popup, None, WALK).root) == ["Delete all"]
    lineage = ports.accessibility.at(popup, Point(60, 30))
    assert [element.role for element in lineage] == [Role.MENUBAR, Role.MENUITEM, Role.MENU, Role.MENUITEM]
    assert State.SUBMENU in lineage[1].states
    menu.attributes["AXSelectedChildren"] = menu.children[:1]
    assert ports.accessibility.focus(popup) == lineage
    mac.front = 0
    assert names(ports.accessibility.tree(window, None, WALK).root) == ["Notes", "Refresh"]


def test_closed_menus_tell_their_shortcuts(ports, menus):
    (file,) = ports.accessibility.menus(menus[0])
    assert {item.name: set(item.shortcuts) for item in file.children[0].children} == {
        "Delete all": {parse_chord("cmd+shift+d")},
        "Bin": {parse_chord("cmd+backspace"), parse_chord("cmd+delete")},
        "Rename": {parse_chord("f2")},
    }


def test_a_long_table_costs_what_shows(mac, ports, show):
    def row(n):
        rect = (100, 100 + 20 * n, 200, 20)
        return Ui(
            "Row",
            rect,
            [Ui("Cell", rect, [Ui("StaticText", rect, Value=v)]) for v in (f"Row {n}", f"{n * n}")],
        )

    rows = list(map(row, range(10_000)))
    window = show(Ui("Table", FRAME, rows, Rows=rows, VisibleRows=rows[:10]))
    mac.messages = 0
    (table,) = ports.accessibility.tree(window, None, WALK).root.children
    assert (len(table.children), ports.accessibility.table_size(table)) == (10, (10_000, 2))
    assert ports.accessibility.cells(table, range(9000, 9002), range(1, 2)) == [["81000000"], ["81018001"]]
    assert mac.messages < 200


def test_what_is_scrolled_away_is_found_and_brought_in(ports, show):
    bar = Ui("ScrollBar", settable=["Value"])
    document = Ui("Group", (100, 100, 200, 1100), [Ui("Button", (100, 640, 100, 20), Title="Far")])
    window = show(
        Ui("Button", SPOT, Title="Near"),
        Ui("ScrollArea", (100, 100, 200, 100), [document, bar], VerticalScrollBar=bar),
    )
    assert "Far" not in names(ports.accessibility.tree(window, None, WALK).root)
    (far,) = ports.accessibility.out_of_view(window, "Far".__eq__, 5)
    ports.accessibility.scroll_into_view(far)
    assert bar.attributes["AXValue"] == 0.5


def test_text_is_counted_in_code_points(ports, read):
    ui = Ui("TextArea", SPOT, settable=["Value", "SelectedText"], Value="a😀b😀c", SelectedTextRange=(3, 3))
    field = read(ui)
    assert ports.accessibility.caret(field) == Caret(2, 4, 5)
    ports.accessibility.insert_text(field, "!")
    assert ports.accessibility.text(field, 3, 99) == "😀c!"
    ui.attributes["AXDOMIdentifier"] = ""
    with pytest.raises(Unsupported):
        ports.accessibility.insert_text(field, "?")


def test_focus(mac, ports, show):
    field = Ui("TextField", SPOT, Title="Name")
    window = show(field)
    assert ports.accessibility.focus(window) == ()
    mac.shown.app.ui.attributes["AXFocusedUIElement"] = field
    assert [element.name for element in ports.accessibility.focus(window)] == ["Notes", "Name"]
    assert ports.accessibility.focus(replace(window, active=False)) == ()


def test_an_element_that_has_gone_is_left_out_and_its_ref_is_stale(ports, show):
    going = Ui("Button", SPOT, Title="Going")
    window = show(going, Ui("Button", SPOT, Title="Staying"))
    first, second = (ports.accessibility.tree(window, None, WALK).root.children[0] for _ in range(2))
    assert len({first.handle, second.handle}) == 1
    going.gone = True
    tree = ports.accessibility.tree(window, None, WALK)
    assert (names(tree.root), tree.cut) == (["Notes", "Staying"], "")
    with pytest.raises(StaleRef):
        ports.accessibility.lineage(window, first)


def test_a_window_that_describes_only_its_frame_has_no_tree(mac, ports, show):
    close = Ui("Button", (105, 105, 14, 14), Subrole="AXCloseButton", RoleDescription="close button")
    window = show(
        close, Ui("StaticText", (300, 100, 50, 20), Value="Notes"), Ui("Group", (100, 130, 600, 370))
    )
    for attempt in (
        lambda: ports.accessibility.tree(window, None, WALK),
        lambda: ports.accessibility.at(window, Point(300, 300)),
    ):
        with pytest.raises(NoTree):
            attempt()
    assert ports.accessibility.at(window, Point(110, 110))[-1].name == "close button"


def test_a_point_that_another_application_would_take_is_refused(mac, ports, show):
    window = show(Ui("Button", SPOT, Title="Refresh"))
    mac.window(mac.app("Other"), "Other", FRAME, Ui("Button", SPOT, Title="Delete"))
    with pytest.raises(Refused):
        ports.accessibility.at(window, Point(130, 150))


def test_a_frozen_application_is_told_apart_and_never_pressed_late(mac, ports, show):
    window = show(Ui("Button", SPOT, actions=["AXPress"], Title="Delete"))
    button = ports.accessibility.at(window, Point(130, 150))[-1]
    mac.shown.app.frozen = True
    assert ports.accessibility.secret_fields([window], None, 0.05) == {window.id: None}
    for attempt in (
        lambda: ports.accessibility.tree(window, None, Walk(0.1, 10)),
        lambda: ports.accessibility.press(button),
    ):
        with pytest.raises(NotAnswering):
            attempt()
    assert not mac.orders
    mac.shown.app.frozen = False
    assert ports.accessibility.secret_fields([window], None, 5) == {window.id: []}


def test_an_application_with_no_server_has_no_tree_and_is_not_frozen(mac, ports, window_of):
    pane = mac.window(mac.app("Game"), "Game", FRAME)
    pane.app.has_server = False
    window = window_of(pane)
    assert window.active
    assert ports.windows.responds(window, 5)
    assert ports.accessibility.secret_fields([window], None, 5) == {window.id: []}
    with pytest.raises(NoTree):
        ports.accessibility.tree(window, None, WALK)


def test_a_press_does_not_wait_for_its_dialog(mac, ports, read):
    ui = Ui("Button", SPOT, actions=["AXPress"], Title="About", Blocks=True)
    ports.accessibility.press(read(ui))
    assert mac.orders == [(ui, "AXPress")]


def test_a_choice(mac, ports, read):
    items = [Ui("MenuItem", actions=["AXPress"], Title=title) for title in ("Amber", "Jade")]
    choice = read(Ui("PopUpButton", SPOT, [Ui("Menu", children=items)], Value="Amber"))
    options = ports.accessibility.options(choice)
    assert [option.name for option in options] == ["Amber", "Jade"]
    ports.accessibility.choose(choice, options[1])
    assert mac.orders == [(items[1], "AXPress")]


@pytest.mark.parametrize(
    ("framework", "electron", "told"),
    [
        ("Electron Framework", True, set()),
        ("Google Chrome Framework", False, {"AXEnhancedUserInterface"}),
        ("Sparkle", True, set()),
    ],
)
def test_only_chromium_is_told_to_describe_its_pages(mac, ports, show, tmp_path, framework, electron, told):
    (tmp_path / "A.app/Contents/Frameworks" / f"{framework}.framework").mkdir(parents=True)
    window = replace(show(Ui("Button", SPOT, Title="Back")), names=(str(tmp_path / "A.app"),))
    app = mac.shown.app.ui
    app.settable |= {"AXManualAccessibility"} if electron else set()
    ports.accessibility.tree(window, None, WALK)
    assert {name for name, value in app.attributes.items() if value is True} == told
    assert "AXRole" in app.read


@pytest.fixture
def electron(show, tmp_path):
    (tmp_path / "A.app/Contents/Frameworks/Electron Framework.framework").mkdir(parents=True)
    return lambda *children: replace(show(*children), names=(str(tmp_path / "A.app"),))


def test_electron_hears_of_a_screen_reader_only_if_it_stays_undescribed(mac, ports, electron, monkeypatch):
    window = electron(Ui("Group", FRAME))
    app = mac.shown.app.ui
    app.settable.add("AXManualAccessibility")
    for seconds, told in ((60, None), (0, True)):
        monkeypatch.setattr("daimon.backends.macos.roots._WAKING_SECONDS", seconds)
        ports.accessibility.secret_fields([window], None, 5)
        assert "AXManualAccessibility" not in app.attributes
        with pytest.raises(NoTree):
            ports.accessibility.tree(window, None, WALK)
        assert app.attributes.get("AXManualAccessibility") is told


def test_chromium_s_first_answer_to_a_hit_test_is_not_believed(ports, electron, monkeypatch):
    guess, real = Ui("Button", SPOT, Title="Details"), Ui("Button", SPOT, Title="Delete")
    window, answers = electron(real, guess), iter([guess, real, real])
    monkeypatch.setattr("daimon.backends.macos.ax.reached_at", lambda _: next(answers))
    assert ports.accessibility.at(window, Point(130, 150))[-1].name == "Delete"


def test_a_huge_history_menu_leaves_the_shortcuts_readable(mac, ports, menus):
    def pages(count):
        return [Ui("MenuItem", Title=f"Page {number}") for number in range(count)]

    days = [Ui("MenuItem", None, [Ui("Menu", children=pages(300))], Title=f"Day {day}") for day in range(20)]
    clear = Ui("MenuItem", Title="Clear history", MenuItemCmdChar="K", MenuItemCmdModifiers=0)
    history = Ui("Menu", children=[*pages(3000), *days, clear])
    mac.shown.app.ui.attributes["AXMenuBar"].add(
        Ui("MenuBarItem", (90, 0, 40, 24), [history], Title="History")
    )
    mac.messages = 0
    items = {item.name: item.shortcuts for top in ports.accessibility.menus(menus[0]) for item in top.walk()}
    assert items["Clear history"] == (parse_chord("cmd+k"),)
    assert items["Delete all"]
    assert mac.messages < 3000
