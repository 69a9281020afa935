import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.policy import classifier, words


@pytest.mark.parametrize(
    "label",
    [
        "Settle the invoice",
        "Scrap this draft",
        "Rückerstattung durchführen",
        "Effectuer un don",
        "退会手続きを完了",
    ],
)
def test_it_catches_what_no_list_has(label):
    assert words.listed_risk(label) is None
    assert words.command_risk(label) == "irreversible"


def test_it_never_overrules_the_lists(monkeypatch):
    judge = words.command_risk.__wrapped__
    monkeypatch.setattr(classifier, "odds", lambda _: -99)
    assert judge("Delete") == "delete"
    monkeypatch.setattr(classifier, "odds", lambda _: 99)
    assert [judge(label) for label in ("Save", "Send to back", "Remove filter")] == [
        "irreversible",
        None,
        None,
    ]


def test_names_that_it_never_saw_are_seldom_cause_to_ask():
    dice = random.Random(1)

    def name():
        return "".join(
            dice.choice("bcdfgklmnprstvz") + dice.choice("aeiou") for _ in range(dice.randint(2, 4))
        )

    labels = [" ".join(name() for _ in range(dice.randint(1, 3))) for _ in range(1000)]
    assert sum(words.command_risk(label) is not None for label in labels) <= 10


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters()))
def test_any_text_has_odds(text):
    assert math.isfinite(classifier.odds(words.label_words(f"go {text}") or ("go",)))
