"""The chain, on layouts that are made for one rule each."""

import pytest

from daimon.model.elements import Role, State
from daimon.model.errors import NotAnswering
from daimon.model.settings import Level
from daimon.model.system import ClipboardOrigin
from daimon.model.windows import WindowKind
from tests.unit.still import Still, element

PLACE = (100, 100, 80, 30)
PAGE = (0, 20, 800, 580)
DRAG = {"from_x": 100, "from_y": 100, "to_x": 300, "to_y": 100}
FOCUSED_FIELD = State.EDITABLE | State.FOCUSED


@pytest.fixture
def desk(tmp_path):
    return Still(tmp_path)


def assert_irreversible(desk, reply):
    assert (reply.get("status"), desk.sent) == ("refused", []), reply
    assert "irreversible" in reply["reason"]


def test_the_words_inside_a_button_stand_for_it(desk):
    desk.show("Mail", element(Role.BUTTON, "Delete", PLACE, element(Role.TEXT, "Delete")))
    assert_irreversible(desk, desk.call("main_click", label="Delete", role="text"))


def test_a_button_that_covers_words_of_the_same_name_is_what_is_judged(desk):
    desk.show("Mail", element(Role.HEADING, "Delete"), element(Role.BUTTON, "Delete"))
    assert_irreversible(desk, desk.call("main_click", label="Delete", role="heading"))


@pytest.mark.parametrize("top", [60, 98], ids=["its text", "its title bar"])
def test_a_button_under_its_own_windows_dialog_is_not_clicked(desk, top):
    main = desk.show("Editor", element(Role.BUTTON, "Refresh"))
    note = element(Role.TEXT, "Look for", (50, top + 20, 300, 100))
    desk.show("Find", note, bounds=(50, top, 300, 200), active=False, kind=WindowKind.DIALOG, owner=main.id)
    reply = desk.call("main_click", label="Refresh")
    assert (reply["status"], desk.sent) == ("error", []), reply


def test_a_button_half_under_a_dialog_is_clicked_where_it_is_free(desk):
    main = desk.show("Editor", element(Role.BUTTON, "Refresh"))
    note = element(Role.TEXT, "Look for", (130, 80, 300, 100))
    desk.show("Find", note, bounds=(130, 60, 300, 200), active=False, kind=WindowKind.DIALOG, owner=main.id)
    assert desk.call("main_click", label="Refresh")["status"] == "done"
    assert desk.sent == [("left", True), ("left", False)]


def test_a_list_under_another_window_is_not_scrolled(desk):
    desk.show("Files", element(Role.LIST, "Folders"))
    assert desk.call("main_navigate", label="Folders", scroll_y=-120)["status"] == "done"
    desk.sent.clear()
    desk.show("Player", element(Role.BUTTON, "Play"), bundle="player", active=False)
    reply = desk.call("main_navigate", label="Folders", scroll_y=-120)
    assert "another covers it" in reply["reason"]
    assert desk.sent == []


def test_a_window_without_a_title_hides_no_other(desk):
    desk.show("")
    desk.show("Report", element(Role.BUTTON, "Refresh"))
    assert desk.call("vue_wait", label="Refresh", timeout=0)["met"]
    assert desk.call("touche_tree", window_bundle="app")["window"]["title"] == "Report"


def test_filling_a_list_is_judged_as_a_click_on_its_item(desk):
    item = element(Role.LISTITEM, "Delete account", states=State.PRESSABLE)
    desk.show("Shop", element(Role.DOCUMENT, "Shop", PAGE, element(Role.LIST, "Actions", PLACE, item)))
    assert_irreversible(desk, desk.call("main_fill", label="Actions", value="Delete account"))


def test_a_wrong_choice_lists_no_option_of_a_secret_role(desk):
    desk.protect(secret_roles=["listitem"])
    desk.show("Bank", element(Role.COMBOBOX, "Account", PLACE, element(Role.LISTITEM, "DE89 3704")))
    reply = desk.call("main_fill", label="Account", value="other")
    assert reply["error"] == "invalid_arguments"
    assert "DE89" not in reply["message"]


def test_each_letter_is_judged_while_nothing_has_the_focus(desk):
    desk.show("Question", element(Role.BUTTON, "Delete", mnemonic="d"), kind=WindowKind.DIALOG)
    assert_irreversible(desk, desk.call("main_type", text="d"))


def test_a_copy_from_a_window_with_a_protected_title_is_not_pasted(desk):
    desk.protect(window_titles=["My Bank"])
    desk.show("My Bank", bundle="viewer")
    desk.show("Notes", element(Role.TEXTBOX, "Text", states=FOCUSED_FIELD))
    desk.copied = ClipboardOrigin(names=("viewer",))
    assert_irreversible(desk, desk.call("main_key", key="ctrl+v"))


def test_the_selection_is_not_pasted_while_a_protected_window_is_open(desk):
    desk.show("Passwords", bundle="keepassxc")
    desk.show("Notes", element(Role.TEXTBOX, "Text", states=FOCUSED_FIELD))
    assert_irreversible(desk, desk.call("main_click", label="Text", button="middle"))
    del desk.windows[1]
    assert desk.call("main_click", label="Text", button="middle")["status"] == "done"


@pytest.mark.parametrize("copied", [ClipboardOrigin(concealed=True), ClipboardOrigin(names=("keepassxc",))])
def test_long_text_is_typed_rather_than_borrow_a_protected_clipboard(desk, copied):
    desk.show("Notes", element(Role.TEXTBOX, "Text", states=FOCUSED_FIELD | State.MULTILINE))
    desk.copied = copied
    assert desk.call("main_type", text="x" * 500)["status"] == "done"
    assert (desk.typed, desk.copied) == ("x" * 500, copied)


def test_a_sequence_tells_what_ran_before_the_exclusions_broke(desk):
    desk.show("Notes", element(Role.BUTTON, "Refresh"))
    desk.button = lambda *_: desk.protect(apps=7)
    click = {"tool": "main_click", "arguments": {"label": "Refresh"}}
    reply = desk.call("main_sequence", steps=[click, click])
    assert (reply.get("status"), reply.get("completed")) == ("error", 1), reply


def test_a_fault_in_the_middle_of_a_drag_leaves_no_button_down(desk):
    desk.show("Paint", element(Role.CANVAS, "Sheet", PAGE))

    def move(point):
        if point.x > 150:
            raise OSError

    desk.move = move
    reply = desk.call("main_drag", **DRAG)
    assert (reply["status"], desk.sent[-1]) == ("error", ("left", False))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("main_press", {"reversible": True, "x": 110, "y": 110}), ("main_drag", DRAG | {"to_x": 600})],
)
def test_nothing_goes_to_a_window_that_opens_after_the_look(desk, tool, arguments):
    desk.ceiling = Level.L3
    desk.show("Wizard", element(Role.CANVAS, "Sheet", PAGE), element(Role.BUTTON, "Back"))

    def at(window, point):
        if len(desk.windows) == 1:
            desk.show("Update", bundle="updater", bounds=(50, 50, 200, 200))
        return Still.at(desk, window, point)

    desk.at = at
    reply = desk.call(tool, **arguments)
    assert (reply["status"], desk.sent) == ("error", []), reply


def test_a_tooltips_shortcut_is_no_part_of_the_label(desk):
    desk.show("Editor", element(Role.BUTTON, description="Next match (Ctrl+G)"))
    assert "Next match (Ctrl+G)" in desk.call("main_click", label="Next")["message"]
    assert (desk.call("main_click", label="next match")["status"], len(desk.sent)) == ("done", 2)


def test_a_label_behind_a_dialog_lists_the_dialogs_own(desk):
    main = desk.show("Editor", element(Role.BUTTON, "Save"))
    desk.show("Export", element(Role.BUTTON, "Export"), kind=WindowKind.DIALOG, owner=main.id, modal=True)
    reason = desk.call("main_click", label="Save")["reason"]
    assert ("modal dialog" in reason, 'button "Export"' in reason, desk.sent) == (True, True, [])


@pytest.mark.parametrize("tool", ["main_click", "touche_find"])
def test_a_step_waits_for_an_application_that_is_busy_for_a_moment(desk, tool):
    desk.show("Notes", element(Role.BUTTON, "Refresh"))
    answering, silences = desk.tree, [NotAnswering("Busy.")] * 2

    def tree(*arguments):
        if silences:
            raise silences.pop()
        return answering(*arguments)

    desk.tree = tree
    reply = desk.call("main_sequence", steps=[{"tool": tool, "arguments": {"label": "Refresh"}}])
    assert (reply["status"], len(desk.sent)) == ("done", 2 * (tool == "main_click")), reply


def test_the_start_of_a_label_will_do_only_if_nothing_bears_the_label(desk):
    noted = element(Role.TAB, "Inbox - Memory usage - 27 MB")
    desk.show("Browser", noted)
    assert desk.call("main_click", label="Inbox")["status"] == "done"
    assert noted.bounds.contains(desk.point)
    exact = element(Role.LINK, "Inbox", (300, 300, 80, 30))
    desk.show("Browser", noted, exact)
    assert desk.call("main_click", label="Inbox")["status"] == "done"
    assert exact.bounds.contains(desk.point)


def test_a_wrong_choice_lists_no_part_of_a_token(desk):
    token = "ghp" + "_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hL3nR5"
    option = element(Role.LISTITEM, f"Deploy key of the site {token}")
    desk.show("Forge", element(Role.COMBOBOX, "Token", PLACE, option))
    message = desk.call("main_fill", label="Token", value="other")["message"]
    assert ("Deploy key" in message, token[4:12] in message) == (True, False), message
