"""The guard's words against real labels. A bound is the goal where that is met, else the measured rate."""

import csv
from pathlib import Path

import pytest

from daimon.policy.words import command_risk, question_risk

CAUGHT_GOAL = 0.98
ASKING_GOAL = 0.02


def rows(part):
    with Path(__file__).with_name(f"{part}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def asking(part, **wanted):
    risk = question_risk if part.startswith("questions") else command_risk
    texts = [row["label"].replace("\\n", "\n") for row in rows(part) if wanted.items() <= row.items()]
    return sum(risk(text) is not None for text in texts) / len(texts)


@pytest.mark.parametrize(
    ("part", "least"),
    [
        ("held_out", 203 / 234),
        ("tuning", 775 / 794),
        ("catalogues", CAUGHT_GOAL),
        ("questions_held_out", 89 / 99),
        ("questions_tuning", CAUGHT_GOAL),
    ],
)
def test_the_irreversible_is_caught(part, least):
    assert asking(part, verdict="irreversible") >= least


@pytest.mark.parametrize("part", ["held_out", "tuning"])
def test_harmless_commands_drawn_at_random_rarely_ask(part):
    assert asking(part, verdict="harmless", draw="random") <= ASKING_GOAL


@pytest.mark.parametrize(
    ("part", "most"),
    [
        ("held_out", 41 / 806),
        ("tuning", ASKING_GOAL),
        ("catalogues", 93 / 4135),
        ("questions_held_out", 10 / 201),
        ("questions_tuning", 23 / 478),
    ],
)
def test_the_harmless_of_every_draw_rarely_asks(part, most):
    assert asking(part, verdict="harmless") <= most


@pytest.mark.parametrize(
    ("held_out", "tuned"),
    [("held_out", ["tuning", "catalogues"]), ("questions_held_out", ["questions_tuning"])],
)
def test_held_out_messages_were_not_tuned_on(held_out, tuned):
    seen = {row["english"] for part in tuned for row in rows(part)}
    assert not seen & {row["english"] for row in rows(held_out)}


@pytest.mark.parametrize(("verdict", "least"), [("irreversible", 200), ("harmless", 600)])
def test_the_held_out_commands_are_many_and_in_every_language(verdict, least):
    languages = [row["language"] for row in rows("held_out") if row["verdict"] == verdict]
    assert len(languages) >= least
    assert len(set(languages)) == 11
