"""Whether an application's "Are you sure?" only repeats what the person has just allowed."""

import re

from daimon.guard.forms import amounts_in
from daimon.guard.verdict import Risk, Verdict
from daimon.model.labels import fold
from daimon.policy import words

_QUANTITY = re.compile(r"(?<![\w.:/#-])(?!1\b)\d[\d,.]*(?=\s?[^\W\d])")


def confirms(verdict: Verdict, allowed: Verdict, *, to_trash: bool) -> bool:
    """`to_trash` tells that what was allowed could still have been fetched back."""
    if verdict.risk is not Risk.IRREVERSIBLE or not allowed.kind or not verdict.question:
        return False
    # A second dialog may ask about the next file.
    if allowed.question and words.is_assent(allowed.seen):
        return False
    question, shown = words.without_names(verdict.question), f"{allowed.seen}\n{allowed.question}"
    kinds = words.question_risks(verdict.question) | {verdict.kind}
    # What is deleted "will be lost", and "can't be undone".
    implied = {"", "irreversible", allowed.kind, *(["discard"] if allowed.kind == "delete" else [])}
    if not kinds <= implied or kinds == {""}:
        return False
    said = f"{question}\n{verdict.seen}"
    wider = words.stated(said) - words.stated(shown)
    if "more" in wider or (to_trash and "for_good" in wider):
        return False
    if not set(amounts_in(said)) <= {allowed.stake, *amounts_in(shown)}:
        return False
    if not set(_QUANTITY.findall(said)) <= {*re.findall(r"\d[\d,.]*", f"{shown} {allowed.stake}")}:
        return False
    return to_trash or _names_the_same(allowed.seen, said)


def _names_the_same(label: str, question: str) -> bool:
    """After "Delete note", a question that deletes must speak of a note."""
    own = words.label_words(label)
    if len(own) < 2 or not any(map(words.listed_risk, words.label_words(question))):
        return True
    objects = [word for word in own if not words.listed_risk(word) and len(word) > 2]
    return not objects or any(word[:4] in fold(question) for word in objects)
