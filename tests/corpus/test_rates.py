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
    [("tuning", 1601 / 1672), ("catalogues", CAUGHT_GOAL), ("questions_tuning", CAUGHT_GOAL)],
)
def test_the_irreversible_is_caught(part, least):
    assert asking(part, verdict="irreversible") >= least


def test_harmless_commands_drawn_at_random_rarely_ask():
    assert asking("tuning", verdict="harmless", draw="random") <= ASKING_GOAL


@pytest.mark.parametrize(
    ("part", "most"), [("tuning", 89 / 2809), ("catalogues", 143 / 4135), ("questions_tuning", 62 / 884)]
)
def test_the_harmless_of_every_draw_rarely_asks(part, most):
    assert asking(part, verdict="harmless") <= most
