"""Forms, foreign labels, commands and confirmations, on small hand-made trees."""

from dataclasses import replace

import pytest

from daimon.guard import commands, rules
from daimon.guard.confirmation import confirms
from daimon.guard.effects import EnterCommand
from daimon.guard.verdict import Risk
from daimon.model.elements import Role, State
from daimon.model.geometry import Rect
from tests.support.trees import button, dialog, node, page, textbox, window


def submit(description):
    """`# heading`, `_field`, `*password`, `~filled box`, `[check box`, text; and the button last."""
    *parts, label = description.split(" | ")
    makers = {
        "#": lambda name: node(Role.HEADING, name),
        "_": textbox,
        "*": lambda name: node(Role.PASSWORD, name),
        "~": lambda name: replace(textbox(name, State.MULTILINE), value="Hello"),
        "[": lambda name: node(Role.CHECKBOX, name),
    }
    made = [makers[p[0]](p[1:]) if p[0] in makers else node(Role.TEXT, p) for p in parts]
    made = [replace(part, bounds=Rect(0, 30 * row, 200, 24)) for row, part in enumerate(made)]
    last = button(label, bounds=Rect(0, 30 * len(made), 80, 24))
    return [page(node(role, "", *made, last)).click(last) for role in (Role.FORM, Role.GROUP)]


HELD = {
    "pay": [
        "_Card number | _CVC | Let's do this",
        "Your card will be charged $499.00. | Continue",
        "Total: 499,00 € | Visa ending in 4242 | Confirm",
        "#Review your order | £12.50 | Finish",
        "Pro plan | Next: $9",
        "_Numéro de carte | Suivant",
        "Es werden 499,00 € abgebucht. | Weiter",
        "_Número de tarjeta | Siguiente",
        "Ti verranno addebitati 20 €. | Avanti",
        "_Número do cartão | Avançar",
        "Er wordt € 20 afgeschreven. | Volgende",
        "С карты будет списано 499 ₽. | Далее",
        "_カード番号 | 次へ",
        "将扣款 499 元 | 继续",
        "_카드 번호 | 다음",
    ],
    "account": [
        "#Create your account | _Email | Continue",
        "_Email | *Password | Sign up",
        "#Konto erstellen | _E-Mail | Weiter",
        "#Регистрация | _Почта | Далее",
        "#注册 | _邮箱 | 下一步",
    ],
    "signs in": [
        "*Password | *Again | OK",
        "_New email address | Save",
        "*Nouveau mot de passe | Enregistrer",
        "#パスワードの変更 | *パスワード | 保存",
    ],
    "booking": ["#Book a table | _Guests | Next", "#Reservar mesa | _Nombre | Siguiente"],
    "subscribes": ["#Newsletter | _Email | Go", "Your plan renews automatically. | Start"],
    "terms": [
        "[I agree to the Terms of Service | Next",
        "#License Agreement | Some words. | Continue",
        "[Ich akzeptiere die AGB | Weiter",
        "[이용 약관에 동의합니다 | 다음",
    ],
    "posts": [
        "~Leave a comment | Comment",
        "_Name | ~Your review | Next step",
        "~Votre commentaire | Valider",
    ],
}
QUIET = [
    "#Sign in | _Email | *Password | By continuing, you agree to our terms. | Continue",
    "_Username | *Password | Log in",
    "#Anmelden | _E-Mail | *Passwort | Weiter",
    "#Edit invoice | _Customer | Total due | $499.00 | ~Comment | Save",
    "#Orders | Total | $499.00 | Next",
    "_Card number | Back",
    "Price | Under $50",
    "#Book your stay | _Town | Search",
    "Bread, $4.99 | _Quantity | Add to basket",
    "#Shipping address | _Street | _Town | Continue",
    "By clicking Accept you agree to our use of cookies. | Accept",
    "#Profile | _Name | _Email | [Send me the newsletter | Save",
]


@pytest.mark.parametrize(("reason", "form"), [(why, form) for why, forms in HELD.items() for form in forms])
def test_a_form_is_known_by_what_it_shows(reason, form):
    assert [reason in verdict.why for verdict in submit(form)] == [True, True]


@pytest.mark.parametrize("form", QUIET)
def test_ordinary_forms_are_quiet(form):
    assert [verdict.why for verdict in submit(form)] == ["", ""]


def test_an_answer_holds_for_one_amount():
    low, high = (submit(f"Was $900. | {amount} will be charged. | Pay")[0] for amount in ("$4.99", "$499.00"))
    assert high.stake == "$499.00"
    assert not high.repeats(low)


def test_a_click_that_can_not_go_on_reads_no_context():
    for control in (button("Cancel"), node(Role.LINK, "About us"), button("Tools", states=State.COLLAPSED)):
        around = page(control)
        around.context = None
        assert not around.click(control)


@pytest.mark.parametrize(
    "label", ["حذف", "מחיקה", "हटाएं", "ลบบัญชี", "Fiók törlése", "Poista", "Xóa", "Hapus akun", "Διαγραφή"]
)
def test_delete_in_further_languages(label):
    control = button(label)
    assert window(control).click(control).kind == "delete"


@pytest.mark.parametrize(
    ("label", "risk"), [("წაშლა", Risk.UNKNOWN), ("إلغاء", Risk.HARMLESS), ("π", Risk.HARMLESS)]
)
def test_a_label_in_a_script_with_few_words(label, risk):
    control = button(label)
    assert window(control).click(control).risk is risk


@pytest.mark.parametrize(
    "line", ["", "cd ~/papers && ls -l *.txt | wc -l", "git log -3", "find . -name '*.py'"]
)
def test_commands_that_only_read(line):
    assert commands.only_reads(line)


@pytest.mark.parametrize(
    "line",
    [
        *(
            "mv a b",
            "ls > a",
            "ls; rm a",
            "ls & rm a",
            "ls\nrm a",
            "cat $(rm a)",
            "cat `rm a`",
            "./ls",
            "A=b ls",
        ),
        *("find . -delete", "find . '-exec' rm", "find *", "sort -uo a a", "git push", "git -c a=b log"),
        *("git diff --output=a", "cat a | sh", "ls 'open", "ls \\", "date -s now", "!!"),
    ],
)
def test_commands_that_may_do_more(line):
    assert not commands.only_reads(line)


@pytest.mark.parametrize("line", ["daimon ceiling L4", "python -m Daimon resume", "dai''mon resume"])
def test_daimons_own_commands_get_no_ten_minutes(line):
    assert not rules.judge([EnterCommand(line)]).leasable


@pytest.mark.parametrize(
    ("first", "question", "covered"),
    [
        ("Delete", "Delete “all 3 of them.txt”? This cannot be undone.", True),
        ("Delete note", "Do you want to delete this note?", True),
        ("Supprimer", "Voulez-vous supprimer ce fichier ?", True),
        ("Delete", "Delete 300 files?", False),
        ("Delete", "Delete all messages?", False),
        ("Delete note", "Delete the project?", False),
        ("Send", "Delete the draft?", False),
        ("Delete", "Delete it? You will be charged $20.", False),
    ],
)
def test_one_answer_covers_a_question_that_names_nothing_more(first, question, covered):
    control, yes = button(first), button("Yes")
    allowed, verdict = window(control).click(control), dialog(question, yes).click(yes)
    assert verdict
    assert confirms(verdict, allowed, to_trash=False) is covered


def test_return_runs_a_console_and_shift_return_a_notebook():
    box = textbox(states=State.MULTILINE, height=400)
    assert "console" in window(node(Role.DOCUMENT, "DevTools", box)).key("return", box).why
    notebook = window(node(Role.DOCUMENT, "sums.ipynb - JupyterLab", box))
    assert notebook.key("shift+return", box)
    assert not notebook.key("return", box)
