"""Finds a label among lines read by OCR. It forgives what an engine misreads, never another word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.text import TextLine, Word

# What each departure from the exact, whole label multiplies the score by.
_SPACING = 0.98
_PUNCTUATION = 0.97
_TWIN = 0.95
_PART = 0.8
_SLIP = 0.85
_OTHER_WORD = 0.55
"""Below the default `min_score`: only a caller who lowers it gets a word that is merely similar."""

_NEAREST = 5
_SLIP_WORD = 7
"""In a shorter word, one changed letter too often spells another word: Lock and Look."""
_TYPO_WORD = 10

_EDGES = ".,:;!?'\"‘“”«»()[]|_。、「」"
_UNSPACED = "\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff"
_PIECE = re.compile(f"[{_UNSPACED}]|[^{_UNSPACED}]+")
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_SAME_SHAPE = str.maketrans("авекмнорстухі—–“”‘×∶ー一∕⁄∗∑σ➞➔⟶", 'abekmhopctyxi--""\'x:--//*σσ→→→')


def _pairs(groups: str) -> frozenset[tuple[str, str]]:
    shapes = [group.split("/") for group in groups.split()]
    return frozenset((one, other) for group in shapes for one in group for other in group)


_TWINS = _pairs("l/1/|/] i/|/! o/0 s/$ ./,")
_SLIPS = _pairs("i/l/t/j c/e/o a/o a/e n/h n/r t/f v/y u/v g/q s/5 b/8 m/rn w/vv d/cl h/li i/ l/ ./ '/")


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    """The matched words, as they were read."""
    score: float
    bounds: Rect
    """Around just the matched words."""


@dataclass(frozen=True, slots=True)
class Matches:
    hits: list[Hit]
    """The best first, then only those that are equally good."""
    nearest: list[str]
    """The closest labels, closest first."""


def match(lines: Sequence[TextLine], wanted: str, min_score: float) -> Matches:
    target = " ".join(fold(word) for word in fold(wanted).split()).translate(_SAME_SHAPE)
    found = [(hit, line) for line in lines for hit in _hits(line, target, min_score)]
    found = found or list(_wrapped_hits(lines, target, min_score))
    best = max((hit.score for hit, _ in found), default=0)
    # Among parts of labels, the shortest label is the likeliest; the sort keeps reading order otherwise.
    found.sort(key=lambda pair: len(pair[1].text) - len(pair[0].text))
    if len(target) == 1:
        # A close button looks like ×, and a calculator's display shows 0, but keys are among other digits.
        digits = [
            line.bounds
            for line in lines
            if len(line.text) == 1 and line.text.isdigit() and line.text != target
        ]
        found.sort(
            key=lambda pair: min((box.distance_to(pair[0].bounds.centre) for box in digits), default=0)
        )
        if target.isalpha() and (letter := wanted.strip().lower()) != "×":
            # Folded, x is also x̄ and ×.
            found.sort(key=lambda pair: pair[0].text.lower() != letter)
    labels = dict.fromkeys(line.text for line in lines)
    nearest = sorted(labels, key=lambda label: -_closeness(target, fold(label).translate(_SAME_SHAPE)))
    return Matches([hit for hit, _ in found if hit.score == best], nearest[:_NEAREST])


def _closeness(target: str, label: str) -> float:
    return fuzz.ratio(target, label) + (fuzz.partial_ratio if len(label) > len(target) else fuzz.ratio)(
        target, label
    )


def _hits(line: TextLine, target: str, min_score: float) -> Iterator[Hit]:
    """Every run of whole words that scores enough."""
    words = line.words or (Word(line.text, line.bounds),)
    pieces = [(piece, index) for index, word in enumerate(words) for piece in _pieces(word)]
    folded = [fold(piece.text).translate(_SAME_SHAPE) for piece, _ in pieces]
    # An icon, an arrow or a border is often read as punctuation beside the label.
    worded = [index for index, text in enumerate(folded) if any(map(str.isalnum, text))]
    worded = worded or [0, len(pieces) - 1]
    packed = target.replace(" ", "")
    slack = 3 + len(packed) // 4
    for first in range(len(pieces)):
        run = ""
        for last in range(first, len(pieces)):
            run += folded[last]
            if len(run) > len(packed) + slack:
                break
            if not packed or Levenshtein.distance(packed, run, score_cutoff=slack) > slack:
                continue
            span = pieces[first : last + 1]
            text = "".join(
                f" {piece.text}" if at and word != span[at - 1][1] else piece.text
                for at, (piece, word) in enumerate(span)
            )
            score = _likeness(target, " ".join(folded[first : last + 1]), text)
            whole = first <= worded[0] and last >= worded[-1]
            # Two words of a sentence don't make one: the tab Sheet1 is not in "Sheet 1 of 3".
            if not whole and text.count(" ") > target.count(" ") and not re.search(f"[{_UNSPACED}]", text):
                score *= _OTHER_WORD
            score = round(score if whole else score * _PART, 3)
            if score > 0 and score >= min_score:
                yield Hit(text, score, reduce(Rect.hull, (piece.bounds for piece, _ in span)))


def _wrapped_hits(lines: Sequence[TextLine], target: str, min_score: float) -> Iterator[tuple[Hit, TextLine]]:
    """A whole label that runs on to a second line. The hit is its first line."""
    for first in lines:
        if (
            not 0 < len(first.text) < len(target)
            or fuzz.ratio(fold(first.text), target[: len(first.text)]) < 75
        ):
            continue
        for second in (line for line in lines if _continues(first.bounds, line.bounds)):
            text = f"{first.text} {second.text}"
            score = round(_SPACING * _likeness(target, fold(text).translate(_SAME_SHAPE), text), 3)
            if score >= max(min_score, _SLIP * _TWIN):
                yield Hit(text, score, first.bounds), first


def _continues(upper: Rect, lower: Rect) -> bool:
    height = max(upper.height, lower.height)
    aligned = min(abs(upper.x - lower.x), abs(upper.centre.x - lower.centre.x)) <= 0.3 * height
    return aligned and -2 <= lower.y - upper.bottom <= 0.8 * height


def _pieces(word: Word) -> Iterator[Word]:
    """The word itself or, in a script written without spaces, each of its characters."""
    x, y, width, height = word.bounds
    for piece in _PIECE.finditer(word.text):
        left, right = (width * at // len(word.text) for at in piece.span())
        yield Word(piece.group(), Rect(x + left, y, right - left, height))


def _likeness(target: str, seen: str, as_read: str) -> float:
    if seen == target:
        return 1.0
    score = _spelling(target, seen, as_read)
    # Without its punctuation, `.5` would be 5 and `x!` would be x.
    bare = seen.strip(_EDGES + " ")
    if bare != seen and (len(bare) > 1 or seen.rstrip(".,") == bare) and not re.match(r"[.,]\d", seen):
        score = max(score, _PUNCTUATION * _spelling(target.rstrip(".") or target, bare, as_read))
    return score


def _spelling(target: str, seen: str, as_read: str) -> float:
    if seen == target:
        return 1.0
    packed, seen = _IDLE_SPACE.sub("", target), _IDLE_SPACE.sub("", seen)
    if seen == packed:
        # Between characters of a script without spaces, the spaces are only the engine's.
        return 1.0 if re.search(f"[{_UNSPACED}]", packed) else _SPACING
    other_word = _OTHER_WORD * Levenshtein.normalized_similarity(packed, seen)
    # With so little around it, a look-alike is as likely to be meant: row 11 is not cell I1.
    if len(packed) == 1 or seen.isdigit() or (packed.isdigit() and seen.isalpha()):
        return other_word
    places = [at for at, char in enumerate(target) if char != " " or not _IDLE_SPACE.match(target, at)]
    score = 1.0
    for start, meant, got in _differences(packed, seen):
        at = places[min(start, len(places) - 1)]
        before, after = target[:at].rpartition(" ")[2], target[at:].partition(" ")[0]
        length = len(before + after)
        inside = bool(before) and len(after) > len(meant) and start < len(packed)
        # A capital I and a small l are one glyph in most interface fonts.
        same_glyph = (meant, got) == ("l", "i") and "I" in as_read
        same_glyph |= (meant, got) == ("i", "l") and (not before or _in_capitals(before + after, as_read))
        # Ctrl is read as Ctri, and no word differs from another in that way.
        same_glyph |= (meant, got) == ("l", "i") and before[-1:] == "r" and not after[1:2].isalpha()
        # One 1 may be read twice, as l1.
        same_glyph |= (meant, got) == ("", "l") and after[:1] == "1" and start < len(packed)
        typo = inside and length >= _TYPO_WORD and len(meant) <= 1 and len(got) <= 1
        if same_glyph or (meant, got) in _TWINS:
            score *= _TWIN
        elif (before + after).isalpha() and (typo or ((meant, got) in _SLIPS and length >= _SLIP_WORD)):
            score *= _SLIP
        else:
            return other_word
    return score if score >= _SLIP**2 and (score >= _SLIP * _TWIN or len(packed) >= 20) else other_word


def _in_capitals(word: str, as_read: str) -> bool:
    return word.upper() in as_read.replace("l", "I")


def _differences(packed: str, seen: str) -> Iterator[tuple[int, str, str]]:
    """Where `seen` departs from `packed`, what was meant there, and what was read."""
    ends = (0, 0)
    for block in Levenshtein.opcodes(packed, seen).as_matching_blocks():
        meant, got = packed[ends[0] : block.a], seen[ends[1] : block.b]
        if len(meant) == len(got):
            yield from ((ends[0] + at, *pair) for at, pair in enumerate(zip(meant, got, strict=True)))
        else:
            yield ends[0], meant, got
        ends = (block.a + block.size, block.b + block.size)
