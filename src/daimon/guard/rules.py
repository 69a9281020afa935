"""The table that judges effects. For each effect, the first row that applies decides."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from daimon.guard import commands
from daimon.guard.effects import (
    Activate,
    Destroy,
    Drop,
    Effect,
    EnterCommand,
    Paste,
    Run,
    Send,
    Shortcut,
    Sort,
    Submit,
    Unit,
    Unknown,
)
from daimon.guard.verdict import HARMLESS, Risk, Verdict, worst
from daimon.policy import words

MOST_CHARACTERS = 500
MOST_CELLS = 100

Some = TypeVar("Some", bound=Effect)
SAFE, UNSURE, RISKY = Risk


class Rule(NamedTuple):
    effect: type
    finds: Callable[[Any], object]
    """Something true if the row applies. It stands for `{}` in `why`, and never quotes the screen."""
    risk: Risk
    why: str


def _row(effect: type[Some], finds: Callable[[Some], object], risk: Risk, why: str = "") -> Rule:
    return Rule(effect, finds, risk, why)


def _means(control: Activate) -> str | None:
    """The kind of irreversible thing that its own label says."""
    label = control.label
    if control.sort is Sort.CHOICE:
        return words.choice_risk(label)
    if control.sort is Sort.CONTENT:
        return "delete" if words.listed_risk(label) == "delete" else None
    if control.sort is Sort.TEXT:
        return words.listed_risk(label)
    if len(label) <= 2 and (kind := words.command_risk(control.tooltip)):
        return kind
    # Most links are names, tags and headlines, which mislead the classifier.
    risk = words.listed_risk if control.sort is Sort.LINK else words.command_risk
    kinds = (words.page_risk(label) if control.in_page else None, risk(label))
    return next(filter(None, (*kinds, *map(words.command_risk, control.submenus))), None)


def _opens_a_form(control: Activate) -> bool:
    leads_away = control.sort in (Sort.LINK, Sort.MENU_ITEM, Sort.TEXT)
    return leads_away and "opens_form" in words.meanings("labels", control.label)


def _replaces_text(control: Activate) -> bool:
    """In an editor's menu, find bar or Find and Replace dialog, "Replace" overwrites no file."""
    if words.is_find_and_replace(control.window_title):
        return not control.in_page and words.command_risk(control.label) == "overwrite"
    if control.in_page or control.in_dialog or not words.is_bare_replace(control.label):
        return False
    return control.sort is Sort.MENU_ITEM or not words.question_risk(control.question())


def _runs_code(control: Activate) -> bool:
    if control.sort not in (Sort.BUTTON, Sort.MENU_ITEM):
        return False
    return words.runs_code(control.label if len(control.label) > 1 else control.tooltip)


def _is_answer(control: Activate) -> bool:
    return control.sort in (Sort.BUTTON, Sort.LINK)


def _declines_to_save(control: Activate) -> bool:
    return _is_answer(control) and words.is_denial(control.label) and words.asks_to_save(control.question())


def _agrees_to(control: Activate) -> str | None:
    label = control.label
    by_default = control.is_default and not (words.is_retreat(label) or words.is_denial(label))
    agrees = _is_answer(control) and (by_default or words.is_assent(label))
    return words.question_risk(control.question()) if agrees else None


def _is_foreign(control: Activate) -> bool:
    return control.sort in (Sort.BUTTON, Sort.MENU_ITEM) and words.is_foreign(control.label)


def _erases_most(erasure: Destroy) -> int:
    most = erasure.out_of > MOST_CHARACTERS and 2 * erasure.count > erasure.out_of
    return erasure.count if erasure.unit is Unit.CHARACTERS and most else 0


RULES = (
    _row(Activate, _opens_a_form, SAFE),
    _row(Activate, _replaces_text, SAFE),
    _row(Activate, _runs_code, RISKY, "the target's label means running code"),
    _row(Activate, lambda e: _means(e) == "irreversible", RISKY, "the target's label reads as irreversible"),
    _row(Activate, _means, RISKY, "the target's label means {}"),
    _row(Activate, _declines_to_save, RISKY, "it declines to save changes"),
    _row(Activate, _agrees_to, RISKY, "it agrees to a question that means {}"),
    _row(Activate, _is_foreign, UNSURE, "the label is in a script that the guard has few words for"),
    _row(Submit, lambda e: e.form.takes_payment, RISKY, "it goes on from a form or page that takes payment"),
    _row(Submit, lambda e: e.form.signs_in, SAFE),
    _row(Submit, lambda e: e.form.creates_account, RISKY, "it goes on from a form that creates an account"),
    _row(Submit, lambda e: e.form.changes_credentials, RISKY, "its form changes how somebody signs in"),
    _row(Submit, lambda e: e.form.books, RISKY, "it goes on from a form that makes a booking"),
    _row(Submit, lambda e: e.form.subscribes, RISKY, "it goes on from a form that subscribes"),
    _row(Submit, lambda e: e.form.accepts_terms, RISKY, "it goes on from a form or page that accepts terms"),
    _row(Submit, lambda e: e.form.posts, RISKY, "it goes on from a form that posts a text to others"),
    _row(Submit, lambda e: e.form.chosen_action, RISKY, "it carries out a choice that means {}"),
    _row(Send, bool, RISKY, "Return in a message field sends it"),
    _row(Shortcut, lambda e: f"{e.chord} means {e.meaning}", RISKY, "{}"),
    _row(Run, lambda e: e.what, RISKY, "it runs {}"),
    _row(EnterCommand, bool, RISKY, "it runs a command in a terminal"),
    _row(Destroy, lambda e: e.unit is Unit.ITEMS, RISKY, "it deletes what is selected"),
    _row(Destroy, _erases_most, RISKY, "it erases most of a document, {} characters or more"),
    _row(Destroy, lambda e: e.unit is Unit.SLIDES and e.count > 1, RISKY, "it erases several slides"),
    _row(Destroy, lambda e: e.unit is Unit.CELLS and e.count > MOST_CELLS, RISKY, "it erases over 100 cells"),
    _row(Paste, lambda e: e.into_password, SAFE),
    _row(Paste, lambda e: e.is_protected, RISKY, "it pastes what may be a protected application's"),
    _row(Drop, lambda e: words.is_trash(e.place), RISKY, "it drops on the trash"),
    _row(Unknown, lambda e: e.why, UNSURE, "{}"),
)


def judge(effects: Iterable[Effect]) -> Verdict:
    """The worst of them, with any amount that is at stake."""
    effects = list(effects)
    verdict = worst(*map(_judge, effects))
    if not verdict:
        return verdict
    amounts = (effect.form.amount for effect in effects if isinstance(effect, Submit))
    return replace(verdict, stake=next(filter(None, amounts), ""))


def _judge(effect: Effect) -> Verdict:
    for rule in RULES:
        if isinstance(effect, rule.effect) and (found := rule.finds(effect)):
            if rule.risk is SAFE:
                break
            return _explained(
                Verdict(rule.risk, rule.why.format(found), leasable=rule.risk is UNSURE), effect
            )
    return HARMLESS


def _explained(verdict: Verdict, effect: Effect) -> Verdict:
    """With what the person is shown, and what a later question is compared with."""
    match effect:
        case Activate():
            # The person allows "Delete" for what its dialog names, and for nothing that it names later.
            asked = effect.in_dialog or not _means(effect) or _answers_a_page(effect)
            question = effect.question() if asked and _is_answer(effect) else ""
            kind = "run" if _runs_code(effect) else _means(effect) or ""
            return replace(verdict, seen=effect.label, question=question, kind=kind, control=effect.control)
        case Submit():
            kind = effect.form.chosen_action or ("pay" if effect.form.takes_payment else "")
            chosen = next(filter(words.choice_risk, effect.form.chosen), "")
            return replace(verdict, seen=chosen, kind=kind, control=effect.control)
        case Send():
            return replace(verdict, seen=effect.field, kind="send")
        case Shortcut():
            return replace(verdict, kind=effect.meaning)
        case Run():
            return replace(verdict, seen=effect.code, kind="run")
        case EnterCommand(line=str(line)):
            reads = commands.only_reads(line)
            return replace(verdict, seen=line, leasable=reads or not commands.names_daimon(line), reads=reads)
        case EnterCommand():
            return replace(verdict, seen=effect.pasted)
        case Destroy():
            return replace(verdict, kind="delete")
        case Drop():
            return replace(verdict, seen=effect.place, kind="delete")
    return verdict


def _answers_a_page(control: Activate) -> bool:
    return control.in_page and _is_answer(control) and words.is_question(control.question())
