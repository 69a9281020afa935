"""What the classifier learns from: each distinct label, how often it is irreversible, and its English."""

import csv
import math
import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from daimon.policy.wordmatch import is_syllable
from daimon.policy.words import label_words, listed_risk
from training import catalogues

HERE = catalogues.HERE
CORPUS = HERE.parent / "tests" / "corpus"

# Written examples lean to the rare and the irreversible, so one counts for less than a real label.
_WRITTEN = 0.7
_CORPUS = 2
_SCRAMBLED = 100_000


@dataclass
class Lesson:
    harmless: float = 0
    irreversible: float = 0
    english: tuple[str, ...] = ()
    is_judged: bool = False
    """The others are harmless by default, and far more numerous."""

    @property
    def chance(self):
        return self.irreversible / (self.harmless + self.irreversible or 1)

    @property
    def weight(self):
        return math.log1p(self.harmless + self.irreversible)

    def count(self, verdict, times):
        self.harmless += times * (verdict == "harmless")
        self.irreversible += times * (verdict == "irreversible")


def gather(packages, corpus_parts):
    """{words: Lesson}"""
    lessons = defaultdict(Lesson)
    verdicts = {label_words(text): verdict for verdict, text in _sections(HERE / "english.txt")}

    def learn(english, texts, times):
        original = label_words(english)
        verdict = verdicts.get(original) or ("unclear" if listed_risk(english) else "harmless")
        for words in set(map(label_words, texts)):
            lesson = lessons[words]
            lesson.count(verdict, times)
            lesson.english = lesson.english or original
            lesson.is_judged |= original in verdicts

    for package in packages:
        for message in catalogues.messages(package):
            learn(message["en"], message.values(), 1)
    for part in corpus_parts:
        with (CORPUS / f"{part}.tsv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                learn(row["english"], [row["label"]], _CORPUS)
    for file in [HERE / "english.txt", *sorted((HERE / "examples").iterdir())]:
        for verdict, text in _sections(file):
            lesson = lessons[label_words(text)]
            lesson.count(verdict, _WRITTEN)
            lesson.is_judged = True
    lessons.pop((), None)
    return {**dict.fromkeys(_scrambled(lessons), Lesson(harmless=1, is_judged=True)), **lessons}


def _scrambled(lessons):
    """Nonsense, so that a word that it never saw, such as a name, is no cause to ask."""
    dice = random.Random(0)
    for words in dice.sample(list(lessons), _SCRAMBLED):
        letters = iter(dice.sample(text := "".join(words), len(text)))
        if is_syllable(max(words)):
            yield tuple(chr(ord(letter) + dice.randrange(8, 40)) for letter in letters)
        else:
            yield tuple("".join(islice(letters, len(word))) for word in words)


def _sections(file):
    """Labels between bars, under headings that give their verdict."""
    verdict = None
    for line in file.read_text("utf-8").splitlines():
        if line.startswith("# "):
            verdict = line[2:]
        else:
            yield from ((verdict, text) for text in line.split(" | "))
