"""Programs that people use."""

import sys

import pytest

from daimon.model.elements import Role, State, Walk
from daimon.model.errors import NoTree
from tests.atspi.bench import eventually, names
from tests.support.applications import NO_TIPS
from tests.support.waiting import wait_for

OFFICE = ("soffice", "--norestore", "--nologo", "--nolockcheck")


@pytest.mark.parametrize("program", ["gtk3-widget-factory", "gtk4-widget-factory"])
def test_widget_factories(bench, program):
    with bench.start(program) as app:
        app.find("togglebutton")
        roles = {each.role for each in app.elements()}
        assert {Role.CHECKBOX, Role.COMBOBOX, Role.SLIDER, Role.SPINBUTTON, Role.TAB, Role.TEXTBOX} <= roles
        assert app.missed() == []


def test_galculator(bench, port):
    with bench.start("galculator") as app:
        for key in "12*34=":
            port.press(app.find(key))
        wait_for(lambda: "408" in [each.value.strip() for each in app.elements()])


def test_mousepad_and_its_file_chooser(bench, port, tmp_path):
    with bench.start("mousepad") as app:
        editor = app.find(role=Role.TEXTBOX)
        port.insert_text(editor, "Été 😀")
        save = next(each for top in port.menus(app.window) for each in top.walk() if each.name == "Save")
        assert [str(chord) for chord in save.shortcuts] == ["ctrl+s"]
        port.press(save)
        dialog = app.dialog()
        name = app.find("Name:", Role.TEXTBOX, dialog)
        assert app.focused("Name:", dialog)[0].role is Role.DIALOG
        port.insert_text(name, str(tmp_path / "note.txt"))
        bench.keys("End")
        button = app.find("Save", Role.BUTTON, dialog)
        assert State.DEFAULT in button.states
        wait_for(lambda: State.DISABLED not in port.lineage(dialog, button)[-1].states)
        port.press(button)
        wait_for(lambda: (tmp_path / "note.txt").exists() and (tmp_path / "note.txt").read_text() == "Été 😀")


def test_keepassxc(bench, port):
    with bench.start("keepassxc") as app:
        assert app.find("Create new database").role is Role.BUTTON
        assert app.secrets() == []
        bench.click(app.find("Password Generator"))
        bench.click(app.find("Toggle Password (Ctrl+H)"))
        field = app.find(role=Role.PASSWORD)
        assert field.value == ""
        wait_for(lambda: app.secrets() == [field.bounds])
        assert "Quit" in names(each for top in port.menus(app.window) for each in top.walk())


@pytest.mark.parametrize(
    "argv",
    [["pcmanfm"], [sys.executable, "-c", "import tkinter; tkinter.Tk().mainloop()"]],
    ids=["pcmanfm", "tk"],
)
def test_no_tree_says_why_and_what_to_do(bench, port, argv):
    with bench.start(*argv) as app:
        window = app.window
        for query in (
            lambda: port.tree(window, None, Walk(5, 100)),
            lambda: port.at(window, window.bounds.centre),
        ):
            with pytest.raises(NoTree, match=r"no accessibility tree.*vue_read"):
                query()
        assert app.secrets() == []


@pytest.fixture(scope="module")
def office(bench, tmp_path_factory):
    profile = tmp_path_factory.mktemp("office")
    (profile / "user").mkdir()
    (profile / "user/registrymodifications.xcu").write_text(NO_TIPS)

    def start(kind):
        options = (f"-env:UserInstallation={profile.as_uri()}", f"--{kind}")
        return bench.start(*OFFICE, *options, title=kind.title(), env={"SAL_USE_VCLPLUGIN": "gtk3"})

    return start


def test_calc(office, bench, port):
    with office("calc") as app:
        cell = app.in_place("B2")
        bench.click(cell)
        assert app.focused("B2")[-1].handle == cell.handle
        bench.keys("4", "2", "Return")
        app.focused("B3")
        *_, sheet, found = port.at(app.window, cell.bounds.centre)
        assert (found.handle, found.value, app.find("B2").value) == (cell.handle, "42", "42")
        assert port.cells(sheet, range(2), range(3)) == [["", "", ""], ["", "42", ""]]
        assert port.table_size(sheet)[0] == 1_048_576
        assert len(app.elements()) < 3000
        assert app.secrets() == []
        bench.click(app.find("File"))
        bench.menu_with("New")
        bench.keys("Down")
        app.focused("New")


def test_writer(office, port):
    with office("writer") as app:
        lineage = eventually(
            lambda: (found := port.focus(app.window)) and found[-1].role is Role.TEXTBOX and found
        )
        port.insert_text(lineage[-1], "Été 😀 fin")
        document = next(each for each in lineage if each.role is Role.DOCUMENT)
        assert State.EDITABLE in document.states
        assert [each.value for each in app.elements(root=document) if each.value] == ["Été 😀 fin"]
        assert port.text(lineage[-1], 4, 7) == "😀 f"
        assert port.caret(lineage[-1]).start == 9
