"""What holds in GTK 3, GTK 4 and Qt alike, on three windows with the same widgets."""

from dataclasses import replace

import pytest

from daimon.model.elements import Caret, Role, State, Wanted
from daimon.model.errors import Refused, StaleRef, Unsupported
from daimon.model.keys import parse_chord
from daimon.model.windows import WindowKind
from tests.atspi.bench import eventually, names
from tests.support.waiting import wait_equal, wait_for

GTK_FILL = "b = notes.get_buffer(); b.props.text = '😀 old 😀'"
GTK_SELECT = "b.select_range(b.get_iter_at_offset(2), b.get_iter_at_offset(5))"
CODE = {
    "turn to page": ("tabs.set_current_page({})", "tabs.set_current_page({})", "tabs.setCurrentIndex({})"),
    "add a password": (
        "extra = Gtk.Entry(text='x', visibility=False, visible=True); spare.add(extra)",
        "extra = Gtk.PasswordEntry(); spare.append(extra)",
        "extra = Qt.QLineEdit(echoMode=2); form.addRow(extra)",
    ),
    "remove it": ("extra.destroy()", "spare.remove(extra)", "form.removeRow(extra)"),
    "mask the name": (
        "name.set_visibility(not {})",
        "name.set_visibility(not {})",
        "name.setEchoMode(2 * {})",
    ),
    "read notes": (
        "notes.get_buffer().props.text",
        "notes.get_buffer().props.text",
        "notes.toPlainText()",
    ),
    "fill notes": (GTK_FILL, GTK_FILL, "notes.setPlainText('😀 old 😀')"),
    "select in notes": (
        GTK_SELECT,
        GTK_SELECT,
        "notes.find('old')",
    ),
}
TOOLKITS = ("gtk3", "gtk4", "qt")


@pytest.fixture(scope="module", params=TOOLKITS)
def app(request, bench):
    with bench.script(f"{request.param}.py") as started:
        started.toolkit = request.param
        started.code = {name: lines[TOOLKITS.index(request.param)] for name, lines in CODE.items()}
        yield started


def notes_of(app):
    return next(
        each for each in app.elements() if each.role is Role.TEXTBOX and State.MULTILINE in each.states
    )


def select_old(app):
    # In two steps: giving up the old selection would otherwise take the new one with it.
    app.do(app.code["fill notes"])
    notes = notes_of(app)
    app.do(app.code["select in notes"])
    return notes


def test_the_tree_has_what_shows_and_no_password(app):
    elements = app.elements()
    assert app.find("Name", Role.TEXTBOX).value == "Zoé 😀 x"
    assert app.find(role=Role.COMBOBOX).value == "Small"
    assert app.find("Delete").mnemonic == "d"
    assert "On first" in names(elements)
    assert not {"On second", "Far 8", "Medium"} & set(names(elements))
    assert "hunter" not in repr(elements)
    assert {each.value for each in elements if each.role is Role.PASSWORD} == {""}


def test_each_control_is_found_at_its_centre(app):
    assert app.missed() == []


def test_positions_are_true_away_from_the_corner(app, bench):
    before = app.window.bounds
    bench.windows.place(app.window, before._replace(x=431, y=217))
    wait_for(lambda: app.window.bounds != before)
    if app.toolkit == "qt":  # it answers with the last place that it has heard of
        wait_equal(lambda: app.value("window.geometry().x()"), app.window.content.x)
    bench.click(app.find("Delete"))
    wait_for(lambda: any(line.startswith("clicked") for line in app.lines))
    assert app.lines.pop().endswith("Delete")


def test_focus_follows_the_keyboard(app, bench):
    for name in ("Name", "Delete", "Name"):
        bench.click(app.find(name))
        assert State.FOCUSED in app.focused(name)[-1].states
    bench.keys("Tab")
    # A reading that the focus overtakes may find it nowhere.
    eventually(lambda: (found := app.port.focus(app.window)) and found[-1].role is Role.PASSWORD)
    bench.click(notes := notes_of(app))
    eventually(
        lambda: (found := app.port.focus(app.window)) and found[-1].handle == notes.handle,
        "the focus in the editor",
    )


def test_a_password_is_never_read(app, port):
    for field in (each for each in app.elements() if each.role is Role.PASSWORD):
        with pytest.raises(Refused):
            port.text(field, 0, 100)
        assert port.caret(field).length == 7


def test_secret_fields_follow_every_change(app):
    def shown():
        return sorted(each.bounds for each in app.elements() if each.role is Role.PASSWORD)

    def expect(count):
        wait_for(
            lambda: len(shown()) == count and sorted(app.secrets()) == shown(),
            lambda: (app.secrets(), shown()),
        )

    base = len(shown())
    assert base == (2 if app.toolkit == "gtk4" else 1)
    for change, undo in (
        (app.code["turn to page"].format(1), app.code["turn to page"].format(0)),
        (app.code["add a password"], app.code["remove it"]),
        (app.code["mask the name"].format(True), app.code["mask the name"].format(False)),
    ):
        expect(base)
        app.do(change)
        expect(base + 1)
        app.do(undo)
    expect(base)


def test_wanted_elements_are_secret_too(app):
    tab, button = app.find("Second", Role.TAB), app.find("Delete")
    assert tab.bounds in app.secrets(Wanted(lambda each: each.name == "Second", frozenset({Role.TAB})))
    assert tab.bounds not in app.secrets(Wanted(lambda each: each.name == "First", frozenset({Role.TAB})))
    assert button.bounds in app.secrets(Wanted(lambda each: each.role is Role.BUTTON))


def test_text_counts_in_code_points(app, port):
    notes = select_old(app)
    assert (port.text(notes, 2, 5), port.text(notes, 6, 999), port.text(notes, 50, 60)) == ("old", "😀", "")
    assert port.caret(notes) == Caret(2, 5, 7)


def test_long_text_replaces_the_selection_exactly(app, port):
    notes, words = select_old(app), "é😀 漢字 abc\n" * 2000
    port.insert_text(notes, words)
    assert app.value(app.code["read notes"]) == f"😀 {words} 😀"
    assert port.caret(notes) == Caret(20_002, 20_002, 20_004)
    app.do(app.code["fill notes"])


def test_what_takes_no_text_is_left_alone(app, port):
    with pytest.raises(Unsupported):
        port.insert_text(app.find("Delete"), "x")
    with pytest.raises(Unsupported):
        port.press(app.find("Four" if app.toolkit == "gtk4" else "Name", Role.TEXT))


def test_a_dialog_that_a_press_opens_can_be_read_and_answered(app, port):
    port.press(app.find("Ask"))
    dialog = app.dialog()
    assert app.find("Erase everything?", Role.TEXT, dialog)
    lineage = app.focused("Yes", dialog)
    assert lineage[0].role is Role.DIALOG
    assert lineage[-1].mnemonic == "y"
    # GTK 4.8 does not tell which button is the default.
    assert (State.DEFAULT in lineage[-1].states) == (app.toolkit != "gtk4")
    port.press(lineage[-1])
    app.heard("answered True")
    wait_for(lambda: not app.bench.of_kind(WindowKind.DIALOG))


def test_a_removed_element_is_stale(app, port):
    before = {each.handle for each in app.elements()}
    app.do(app.code["add a password"])
    extra = wait_for(
        lambda: [e for e in app.elements() if e.role is Role.PASSWORD and e.handle not in before]
    )[0]
    app.do(app.code["remove it"] + "; del extra")
    with pytest.raises(StaleRef):
        port.lineage(app.window, extra)


def test_an_open_drop_down(app, bench, port):
    bench.click(app.find(role=Role.COMBOBOX))
    menu, item = bench.menu_with("Large")
    assert "Large" in names(port.at(menu, item.bounds.centre))
    bench.keys("Down")
    app.focused("Medium", menu)
    bench.close_menus()


def test_menus_and_their_shortcuts(app, bench, port):
    if app.toolkit == "gtk4":
        assert port.menus(app.window) == ()
        bench.click(app.find("Extras"))
        menu, item = bench.menu_with("Shred")
        assert menu.bounds.contains(item.bounds.centre)
        assert "Shred" in names(port.at(menu, item.bounds.centre))
    else:
        items = {each.name: each for top in port.menus(app.window) for each in top.walk()}
        assert items["Wipe"].shortcuts == (parse_chord("ctrl+shift+delete"),)
        assert (items["More"].mnemonic, State.SUBMENU in items["More"].states) == ("m", True)
        bench.click(app.find("File"))
        bench.menu_with("More")
        bench.keys("Down", "Down", "Right")
        menu, item = bench.menu_with("Wipe")
        for lineage in (port.at(menu, item.bounds.centre), app.focused("Wipe", menu), app.focused("Wipe")):
            assert [each.name for each in lineage if each.role is Role.MENUITEM] == ["File", "More", "Wipe"]
    bench.close_menus()


@pytest.mark.parametrize("change", [(0, 60), (40, 40), (600, 200), (-40, -40), (-60, 0), (-200, -200)])
def test_positions_are_true_while_a_resize_is_yet_to_be_laid_out(app, change):
    def resized(rect):
        return rect._replace(width=rect.width + change[0], height=rect.height + change[1])

    anchor, window = "Name" if app.toolkit == "gtk4" else "File", app.window
    ahead = replace(window, bounds=resized(window.bounds), content=resized(window.content))
    before, during = (
        next(each.bounds for each in app.elements(state) if each.name == anchor) for state in (window, ahead)
    )
    # By no more than a border.
    assert during[:2] == pytest.approx(before[:2], abs=5)


def test_a_layer_that_gtk_4_no_longer_draws_is_left_out(bench):
    with bench.script("gtk4.py") as app:
        app.do("gi.require_version('Adw', '1'); from gi.repository import Adw; Adw.init()")
        app.do("under, over = column(button('Under')), column(button('Over'))")
        app.do("layers = Adw.ViewStack(); layers.add(under); layers.add(over); spare.append(layers)")
        wait_for(lambda: app.value("under.get_width()"))
        assert app.find("Under").bounds
        app.do("layers.set_visible_child(over)")
        wait_for(lambda: app.value("over.get_width()"))
        assert {"Under", "Over"} & set(names(app.elements())) == {"Over"}
        bench.rig.tool("xdotool", "windowsize", app.window.id, 600, 800)
        wait_for(lambda: app.value("over.get_width() > under.get_width()"))
        assert {"Under", "Over"} & set(names(app.elements())) == {"Over"}
