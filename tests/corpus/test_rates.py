"""The guard's words against real labels. The bounds are the measured counts; README.md has the goals."""

import csv
from pathlib import Path

import pytest

from daimon.policy.words import command_risk


def rows(part):
    with Path(__file__).with_name(f"{part}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def asking(part, **wanted):
    labels = [row["label"] for row in rows(part) if wanted.items() <= row.items()]
    return sum(command_risk(label) is not None for label in labels) / len(labels)


@pytest.mark.parametrize(("part", "least"), [("tuning", 1402 / 1451), ("held_out", 113 / 117)])
def test_irreversible_labels_are_caught(part, least):
    assert asking(part, verdict="irreversible") >= least


@pytest.mark.parametrize(("part", "most"), [("tuning", 118 / 3758), ("held_out", 22 / 377)])
def test_harmless_labels_rarely_ask(part, most):
    assert asking(part, verdict="harmless") <= most
    assert asking(part, verdict="harmless", draw="plain") <= 0.005


def test_the_parts_share_no_message_and_cover_every_language():
    tuning, held_out = rows("tuning"), rows("held_out")
    assert not {row["english"] for row in tuning} & {row["english"] for row in held_out}
    for part in (tuning, held_out):
        assert len({row["language"] for row in part if row["verdict"] == "irreversible"}) == 11
