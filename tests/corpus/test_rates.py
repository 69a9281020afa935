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
    ("part", "wanted", "least"),
    [
        ("held_out", {}, 346 / 367),
        ("further_held_out", {}, 274 / 339),
        ("questions_held_out", {}, 162 / 170),
        ("tuning", {}, 1601 / 1672),
        ("catalogues", {}, CAUGHT_GOAL),
        ("questions_tuning", {}, CAUGHT_GOAL),
    ],
)
def test_the_irreversible_is_caught(part, wanted, least):
    assert asking(part, verdict="irreversible", **wanted) >= least


@pytest.mark.parametrize(
    ("part", "wanted", "most"),
    [
        ("held_out", {}, ASKING_GOAL),
        ("further_held_out", {}, ASKING_GOAL),
        ("questions_held_out", {}, 13 / 230),
        ("tuning", {"draw": "random"}, ASKING_GOAL),
        ("tuning", {}, 89 / 2809),
        ("catalogues", {}, 143 / 4135),
        ("questions_tuning", {}, 62 / 884),
    ],
)
def test_the_harmless_rarely_asks(part, wanted, most):
    assert asking(part, verdict="harmless", **wanted) <= most


@pytest.mark.parametrize("part", ["held_out", "further_held_out", "questions_held_out"])
def test_held_out_sets_share_no_application_or_new_wording_with_the_others(part):
    tuned = [row for name in ("tuning", "catalogues", "questions_tuning") for row in rows(name)]
    assert not {row["package"] for row in tuned} & {row["package"] for row in rows(part)}
    new = {row["english"] for row in rows(part) if row["wording"] == "new"}
    assert not new & {row["english"] for row in tuned}
