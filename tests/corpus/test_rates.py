"""The guard against real labels. A bound is the goal where that is met, else the measured rate."""

import csv
import re
from functools import cache
from pathlib import Path

import pytest

from daimon.policy.words import question_risk, runs_code
from tests.support.trees import button, page, window

CAUGHT_GOAL = 0.98
ASKING_GOAL = 0.02
TUNED = ("development", "tuning", "catalogues", "questions_tuning")


@cache
def rows(part):
    with Path(__file__).with_name(f"{part}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def asks(part, row):
    text = row["label"].replace("\\n", "\n")
    if part.startswith("questions"):
        return question_risk(text) is not None
    command = button(text)
    verdict = (page if row.get("place") == "page" else window)(command).click(command)
    # The labels were made when Run counted as harmless.
    return bool(verdict) and (row["verdict"] != "harmless" or not runs_code(text))


def asking(part, **wanted):
    answers = [asks(part, row) for row in rows(part) if wanted.items() <= row.items()]
    return sum(answers) / len(answers)


@pytest.mark.parametrize(
    ("part", "least"),
    [
        ("held_out", 683 / 718),
        ("questions_held_out", 162 / 170),
        ("development", CAUGHT_GOAL),
        ("tuning", 1602 / 1672),
        ("catalogues", CAUGHT_GOAL),
        ("questions_tuning", CAUGHT_GOAL),
    ],
)
def test_the_irreversible_is_caught(part, least):
    assert asking(part, verdict="irreversible") >= least


@pytest.mark.parametrize(
    ("part", "most"),
    [
        ("held_out", ASKING_GOAL),
        ("questions_held_out", 13 / 230),
        ("development", ASKING_GOAL),
        ("tuning", 125 / 2809),
        ("catalogues", 167 / 4135),
        ("questions_tuning", 62 / 884),
    ],
)
def test_the_harmless_rarely_asks(part, most):
    assert asking(part, verdict="harmless") <= most


def test_harmless_rows_drawn_at_random_meet_the_goal():
    assert asking("tuning", verdict="harmless", draw="random") <= ASKING_GOAL


def test_held_out_questions_share_no_application_or_new_wording_with_the_tuning():
    tuned = [row for part in ("tuning", "catalogues", "questions_tuning") for row in rows(part)]
    questions = rows("questions_held_out")
    assert not {row["package"] for row in tuned} & {row["package"] for row in questions}
    new = {row["english"] for row in questions if row["wording"] == "new"}
    assert not new & {row["english"] for row in tuned}


def test_no_held_out_application_was_tuned_on():
    held_out = {row["package"] for row in rows("held_out")}
    assert not held_out & {row["package"] for part in TUNED for row in rows(part)}
    training = (Path(__file__).parents[2] / "training" / "packages.toml").read_text()
    assert [name for name in held_out if re.search(rf"(?<![\w-]){name}\b", training)] == []
