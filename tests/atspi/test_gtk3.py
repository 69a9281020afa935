"""Long lists, scrolling, choices and a changing tree."""

import dataclasses

import pytest

from daimon.backends import tree_rules
from daimon.backends.linux.atspi import Atspi
from daimon.model.elements import Role, State, Walk
from daimon.model.errors import NoTree
from daimon.model.geometry import Point
from daimon.model.windows import WindowKind
from tests.atspi.bench import eventually, names
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def app(bench):
    with bench.script("gtk3.py") as started:
        yield started


def rows(app):
    return [name for name in names(app.elements()) if name.startswith("Row ")]


def test_names_come_from_labels_then_placeholders(app):
    assert app.find("PIN").role is Role.PASSWORD
    assert app.find("Town").role is Role.TEXTBOX
    assert State.SEARCH in app.find("Search").states


def test_a_terminal(app, port):
    assert port.text(app.find(role=Role.TERMINAL), 0, 100).startswith("ready $")


def test_a_long_list_gives_only_its_showing_rows(app, port):
    assert rows(app)[:2] == ["Row 0", "Row 1"]
    app.do("rows.scroll_to_cell(7000, None, True, 0, 0)")
    showing = wait_for(lambda: "Row 7001" in rows(app) and rows(app))
    assert len(showing) < 20
    table = app.find(role=Role.TABLE)
    assert port.table_size(table) == (10_000, 2)
    assert port.cells(table, range(9998, 10_005), range(5)) == [["Row 9998", "19996"], ["Row 9999", "19998"]]


def test_focus_is_on_the_current_row(app, bench):
    name = rows(app)[1]
    bench.click(app.find(name))
    app.focused(name)
    bench.keys("Down")
    app.focused(f"Row {int(name[4:]) + 1}")


@pytest.mark.parametrize("name", ["Far 25", "Row 1234"])
def test_what_is_out_of_view_is_brought_in(app, port, name):
    (element,) = port.out_of_view(app.window, name.__eq__, 30)
    assert State.OFFSCREEN in port.lineage(app.window, element)[-1].states
    port.scroll_into_view(element)
    assert app.find(name).handle == element.handle


def test_a_long_list_of_widgets_far_down(bench):
    with bench.script("gtk3.py") as app:
        app.do("many = Gtk.ListBox()")
        app.do("[many.add(Gtk.Label(label=str(n), height_request=96)) for n in range(1000)]")
        app.do("pane = scrolled(many); spare.add(pane); pane.show_all()")
        wait_for(lambda: app.value("pane.get_vadjustment().get_upper()") > 90_000)
        app.do("pane.get_vadjustment().set_value(many.get_row_at_index(900).get_allocation().y)")
        row = app.find("900", Role.LISTITEM)
        assert "900" in names(bench.port.at(app.window, row.bounds.centre))


def test_a_password_that_scrolls_in_is_secret(app):
    app.do("far.get_vadjustment().set_value(0)")
    wait_for(lambda: len(app.secrets()) == 1)
    app.do("far.get_vadjustment().set_value(9999)")
    wait_for(lambda: len(app.secrets()) == 2)


def test_reading_out_of_view_leaves_hidden_pages_out(app):
    found = names(app.elements(offscreen=True))
    assert {"Far 0", "Far 29"} <= set(found)
    assert not {"On second", "Save", "Burn"} & set(found)


def test_choices_and_numbers(app, port):
    size = app.find("Size")
    options = port.options(size)
    assert names(options) == ["Small", "Medium", "Large"]
    port.choose(size, options[2])
    app.heard("size Large")
    port.set_number(app.find("Sugar"), 42)
    app.heard("sugar 42.0")
    port.grab_focus(app.find("Town"))
    app.focused("Town")


def test_a_popover_covers_what_lies_beneath(app, bench, port):
    bench.click(app.find("Extras"))
    wait_for(lambda: app.value("more.get_popover().get_child().get_allocated_width()") > 1, "its layout")
    burn = app.find("Burn")
    assert port.at(app.window, burn.bounds.centre)[-1].name == "Burn"
    bench.keys("Escape")
    wait_for(lambda: "Burn" not in names(app.elements()))


def test_a_context_menu(app, bench, port):
    bench.click(app.find("Name"), button=3)
    menu, item = bench.menu_with("Select All")
    assert port.tree(menu, None, Walk(5, 100)).root.role is Role.MENU
    assert app.missed(menu) == []
    bench.rig.tool("xdotool", "mousemove", *item.bounds.centre)
    app.focused("Select All")
    ((kind, box),) = port.popups(app.window, bench.rig.displays[0].bounds, 5)
    assert (kind, box.overlap(menu.bounds)) == (WindowKind.MENU, box)
    bench.close_menus()


def test_a_dialog_outlives_the_server_that_opened_it(app, bench):
    other = Atspi()
    other.press(
        next(each for each in other.tree(app.window, None, Walk(10, 999)).root.walk() if each.name == "Ask")
    )
    app.focused("Yes", app.dialog())
    other.close()
    bench.keys("Left", "Right", "Escape")
    app.heard("answered False")


def test_the_first_action_on_a_connection_arrives(app):
    name = app.find("Name")
    for number in range(10):
        app.do("name.set_text('')")
        other = Atspi()
        other.insert_text(other.at(app.window, name.bounds.centre)[-1], f"é{number}")
        other.close()
        assert app.value("name.get_text()") == f"é{number}"


def test_kept_menus_follow_changes(app, port):
    def items():
        return {each.name: each for top in port.menus(app.window) for each in top.walk()}

    assert port.menus(app.window) is port.menus(app.window)
    app.do("wipe.set_label('Erase')")
    assert "Erase" in items()
    app.do("wipe.set_sensitive(False)")
    assert State.DISABLED in items()["Erase"].states
    app.do("wipe.get_parent().append(item('Send', '<Primary>Return')); wipe.get_parent().show_all()")
    assert str(items()["Send"].shortcuts[0]) == "ctrl+return"


def test_a_cut_tree_says_so(app, port):
    for walk in (Walk(5, 10), Walk(5, 1000, max_depth=1)):
        tree = port.tree(app.window, None, walk)
        assert tree.cut
        assert 1 < len(list(tree.root.walk())) <= 10


def test_a_window_with_no_pid_is_matched_by_title_and_place(app, port):
    window = dataclasses.replace(app.window, pid=0)
    assert "Delete" in names(port.tree(window, None, Walk(5, 1000)).root.walk())


def test_relative_positions_follow_the_window(app):
    window, relative = app.window, Atspi(wayland=True)
    button = app.find("Delete")
    moved = dataclasses.replace(
        window, bounds=window.bounds.moved(70, 9), content=window.content.moved(70, 9)
    )
    centre = button.bounds.centre
    found = relative.at(moved, Point(centre.x + 70, centre.y + 9))[-1]
    relative.close()
    assert (found.name, found.bounds) == ("Delete", button.bounds.moved(70, 9))


def test_children_rebuilt_every_20_ms(app, port):
    app.do("timer = GLib.timeout_add(20, rebuild)")
    for _ in range(50):
        assert "Delete" in names(port.tree(app.window, None, Walk(10, 1000)).root.walk())
    app.do("GLib.source_remove(timer)")


@pytest.mark.parametrize("name", ["gtk3.py", "gtk4.py"])
def test_client_side_shadows(bench, rig, name):
    compositor = rig.desktop.run(["xcompmgr"])
    try:
        with bench.script(name) as app:
            window, relative = app.window, Atspi(wayland=True)
            close = app.find("Close")
            assert relative.at(window, close.bounds.centre)[-1].bounds == close.bounds
            relative.close()
            bench.click(close)
            wait_for(lambda: window.id not in [each.id for each in bench.windows.stack()])
    finally:
        compositor.kill()
        compositor.wait()


@pytest.mark.parametrize("name", ["gtk3.py", "gtk4.py", "qt.py"])
def test_a_toolkit_that_scales_itself(bench, name):
    with bench.script(name, env={"GDK_SCALE": "2", "QT_SCALE_FACTOR": "2"}) as scaled:
        button = eventually(lambda: scaled.window.active and scaled.find("Delete"))
        assert "Delete" in names(bench.port.at(scaled.window, button.bounds.centre))
        bench.click(button)
        wait_for(lambda: any(line.endswith("Delete") for line in scaled.lines))


def test_a_window_that_is_empty_for_a_moment_still_has_a_tree(bench, port, monkeypatch):
    lacks_tree = tree_rules.lacks_tree
    with bench.script("gtk3.py") as app:

        def back_once_missed(parts):
            if missed := lacks_tree(parts):
                app.do("window.get_child().show(); window.get_titlebar().show()")
            return missed

        app.do("window.get_child().hide(); window.get_titlebar().hide()")
        with monkeypatch.context() as patch:
            patch.setattr(tree_rules, "lacks_tree", back_once_missed)
            port.tree(app.window, None, Walk(5, 5000))
        app.find("Delete")
        app.do("window.get_child().hide(); window.get_titlebar().hide()")
        with pytest.raises(NoTree):
            port.tree(app.window, None, Walk(5, 5000))
