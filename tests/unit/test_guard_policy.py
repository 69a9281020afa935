"""The guard's pure decisions, on small hand-made trees and lines of text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.guard import blind, rules, screen_text, shortcuts, terminals
from daimon.guard.effects import EnterCommand, Unknown
from daimon.guard.verdict import HARMLESS, Lease, Risk, Ruling, irreversible, rule, worst
from daimon.hands.journal import without
from daimon.model.elements import Role, State
from daimon.model.geometry import Point, Rect
from daimon.model.keys import parse_chord
from daimon.model.settings import Level
from daimon.model.text import TextLine
from daimon.policy import aftermath, chords
from tests.support.trees import Around, button, dialog, node, page, textbox, window

SAFE, UNKNOWN, RISKY = Risk
UNSURE = rules.judge([Unknown("x")])


@pytest.mark.parametrize(
    ("verdict", "rulings"),
    [
        (HARMLESS, "ACT ACT ACT"),
        (irreversible("x"), "REFUSE ASK ACT"),
        (UNSURE, "ASK ASK ACT"),
    ],
)
def test_the_table_of_ceilings(verdict, rulings):
    found = [rule(verdict, level, None) for level in (Level.L2, Level.L3, Level.L4)]
    assert found == [Ruling[name] for name in rulings.split()]


def test_trust_and_leases_excuse_only_their_own_kind():
    def acts(verdict, lease, ceiling=Level.L3):
        return rule(verdict, ceiling, lease) is Ruling.ACT

    command, terminal = rules.judge([EnterCommand("ls")]), Lease(frozenset({"cd"}))
    assert acts(UNSURE, Lease())
    assert acts(command, terminal)
    assert not acts(command, Lease())
    assert not acts(command, terminal, Level.L2)
    assert not acts(worst(command, irreversible("x")), terminal)


@pytest.mark.parametrize(
    ("label", "risk"),
    [
        ("Delete", RISKY),
        ("保存", SAFE),
        ("削除", RISKY),
        ("🗑️", RISKY),
        ("", UNKNOWN),
        ("\uf1f8", UNKNOWN),
        ("=", SAFE),
    ],
)
def test_a_button_is_judged_by_its_label(label, risk):
    icon = node(Role.IMAGE)
    assert window(node(Role.BUTTON, label, icon)).click(icon).risk is risk


def test_names_of_files_and_choices_are_no_commands():
    file, choice = (node(Role.LISTITEM, name, states=State.PRESSABLE) for name in ("Delete", "Send by post"))
    assert not window(node(Role.LIST, "", file)).click(file)
    assert not page(node(Role.COMBOBOX, "", choice)).click(choice)
    assert page(node(Role.LIST, "", file)).click(file)


@pytest.mark.parametrize(
    ("question", "label", "risk"),
    [
        ("Delete 3 files?", "OK", RISKY),
        ("Delete 3 files?", "No", SAFE),
        ("Voulez-vous supprimer ce fichier ?", "Oui", RISKY),
        ("Save changes before closing?", "Yes", SAFE),
        ("Save changes before closing?", "No", RISKY),
    ],
)
def test_an_answer_inherits_its_question(question, label, risk):
    answer = button(label)
    assert dialog(question, answer).click(answer).risk is risk


def test_a_word_for_quitting_signs_out_of_a_page():
    leave = button("Salir")
    assert page(leave).click(leave)
    assert not window(leave).click(leave)


def test_a_bare_replace_asks_where_it_may_mean_a_file():
    replace, item = button("Replace"), node(Role.MENUITEM, "Ersetzen…")
    assert dialog("Which one do you keep?", replace).click(replace)
    assert page(replace).click(replace)
    assert window(node(Role.TEXT, "The file exists. Replace it?"), replace).click(replace)
    assert not window(node(Role.TEXT, "Replace with"), replace).click(replace)
    assert not window(item).click(item)


def test_an_answer_holds_for_one_question():
    def verdict(question):
        answer = button("Delete")
        return dialog(question, answer).click(answer)

    assert not verdict("Delete 3 files?").repeats(verdict("Delete 300 files?"))
    assert verdict("Delete it in 59 seconds?").repeats(verdict("Delete it in 60 seconds?"))


@pytest.mark.parametrize(
    ("label", "risk"), [("Send", RISKY), ("", UNKNOWN), ("Browse", SAFE), ("Remove", SAFE)]
)
def test_return_is_judged_by_the_button_beside_the_field(label, risk):
    box = textbox()
    assert window(box, button(label, bounds=Rect(205, 0, 30, 24))).key("return", box).risk is risk


def test_return_in_a_form():
    name, remarks = textbox(), textbox(states=State.MULTILINE)
    pay = button("Pay", bounds=Rect(0, 30, 50, 24))
    form = page(node(Role.FORM, "", name, remarks, button("Help"), pay))
    assert form.key("return", name).control[-1] is pay
    assert form.key("alt+return", name)
    assert not form.key("return", remarks)
    chat = page(node(Role.FORM, "", remarks, pay))
    assert chat.key("return", remarks)
    assert not chat.key("shift+return", remarks)
    assert page(node(Role.FORM, "", name)).key("return", name).risk is UNKNOWN


def test_return_in_an_editor_or_a_search_field_is_harmless():
    for box in (textbox(states=State.MULTILINE, height=400), textbox(states=State.SEARCH)):
        assert not window(box, button("Send", bounds=Rect(205, 0, 30, 24), states=State.DEFAULT)).key(
            "return", box
        )


def test_shortcuts_and_mnemonics():
    box = textbox()
    item = node(Role.MENUITEM, "Delete all", shortcuts=(parse_chord("ctrl+shift+d"),), states=State.DISABLED)
    editor = window(box, button("Send"), items=(node(Role.MENUITEM, "File", item),))
    assert editor.key("Shift-Control-D", box)
    assert editor.key("alt+s", box)
    assert not editor.key("ctrl+d", box)
    assert not editor.key("s", box)
    assert not page(box, button("Send")).key("alt+d", box)


@pytest.mark.parametrize("text", ["cmd+forwarddelete", "alt+kpenter"])
def test_a_menus_shortcut_is_known_under_any_spelling(text):
    assert shortcuts.carries(parse_chord(text), chords.normalise(parse_chord(text), "macos"))


@pytest.mark.parametrize(
    "text", ["ctrl+return", "Control-KP_Enter", "ctrl+alt+shift+enter", "ctrl+alt+kpdecimal"]
)
def test_a_chord_is_known_under_any_spelling(text):
    assert rules.judge(shortcuts.meaning(chords.normalise(parse_chord(text), "linux"), "linux"))


@pytest.mark.parametrize(
    ("keys", "leasable"),
    [
        ("l s", True),
        ("r m", False),
        ("r ' m '", False),
        ("r x backspace m", False),
        ("r m ctrl+u l s", True),
        ("r m return l s", True),
        ("up", False),
        ("l tab", False),
        ("up ctrl+u", False),
        ("up ctrl+c", True),
        ("! !", False),
    ],
)
def test_a_lease_covers_only_a_known_and_plain_line(keys, leasable):
    line = ""
    for key in keys.split():
        line = terminals.after_key(line, parse_chord(key))
    assert rules.judge([EnterCommand(line)]).reads is leasable


def line(text, x, y, width):
    return TextLine(text, Rect(x, y, width, 12), ())


def test_the_witness_of_a_point():
    buttons = [line("Cancel", 0, 0, 50), line("Delete", 100, 0, 50), line("x", 300, 0, 8)]
    found = [screen_text.text_at(buttons, Point(x, 6)) for x in (25, 55, 70, 125, 330, 600)]
    assert found == ["Cancel", "Cancel", "Delete", "Delete", "", ""]
    items = [
        line("Open with another program", 20, 0, 200),
        line("Delete", 20, 24, 40),
        line("Del", 260, 24, 20),
    ]
    assert [screen_text.item_at(items, Point(210, y)) for y in (6, 30, 90)] == [items[0].text, "Delete", ""]


@pytest.mark.parametrize(
    ("place", "text", "key", "risk"),
    [
        ("is_dialog", ["Erase the disk?", "Yes"], "space", RISKY),
        ("is_dialog", ["Erase the disk?", "Yes"], "f1", SAFE),
        ("is_dialog", ["New name:", "OK"], "return", SAFE),
        ("is_dialog", [], "return", UNKNOWN),
        ("is_menu", ["Copy", "Delete"], "d", RISKY),
        ("is_menu", ["Copy", "Rename"], "return", SAFE),
    ],
)
def test_keys_with_no_tree(place, text, key, risk):
    around = Around(text=text, **{place: True})
    assert rules.judge(blind.pressing_in_popup(parse_chord(key), around)).risk is risk


def test_only_keys_that_may_move_the_focus_are_waited_out():
    box, other = textbox(states=State.MULTILINE), button("Send")
    web = page(box, other)
    for text in ("a", "space", "return", "ctrl+z", "backspace"):
        assert aftermath.after_key(parse_chord(text), web.path(box)) is None
    lag = aftermath.after_key(parse_chord("tab"), web.path(box))
    assert [lag.is_over(focus) for focus in ((), web.path(box), web.path(box)[:-1], web.path(other))] == [
        *(False, False, False),
        True,
    ]
    assert aftermath.after_key(parse_chord("space"), window(other).path(other))


@settings(derandomize=True, deadline=None)
@given(st.text("abcXYZé密码 \n-", min_size=1, max_size=20))
def test_typed_text_is_taken_out_of_an_intent(secret):
    left = without(f"Put {secret} in", [secret]).replace("[typed]", "")
    assert not set(left) & set("abcXYZé密码")


def test_delete_on_a_widget_that_tells_nothing():
    drawn, pane = node(Role.GROUP), node(Role.GROUP, "", button("Refresh"))
    assert window(drawn).key("delete", drawn).risk is Risk.UNKNOWN
    assert not window(pane).key("delete", pane)
