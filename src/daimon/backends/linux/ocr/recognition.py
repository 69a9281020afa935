"""Reads one line's pixels, and parts it into labels."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

from daimon.backends.linux.ocr.bitmaps import read_exactly
from daimon.backends.linux.ocr.components import Numbers
from daimon.backends.linux.ocr.crops import Crop, icon_width
from daimon.backends.linux.ocr.engine import Reading
from daimon.backends.linux.ocr.glyphs import CHARACTERS
from daimon.backends.linux.ocr.layout import Grey, find_boldest_lines, with_margin
from daimon.backends.linux.ocr.spelling import CLOSE, Glyph, glyphs_of, spelt
from daimon.model.geometry import Rect
from daimon.model.text import EXACT, TextLine, Word

Recognise = Callable[[Image.Image], list[Reading]]

_MARGIN = 12
_SURE = 88
_TRUSTED = 80
"""Cyrillic that is read as Latin stays below this."""
_LEGIBLE = 45
"""Below this confidence, it is an icon, a picture or another script."""
_LEGIBLE_SHORT = 60
_LONGEST = 16_000
"""Tesseract refuses an image much wider than this."""


def read_line(grey: Grey, recognise: Recognise) -> list[TextLine]:
    """`grey` has a margin of one pixel."""
    lines = read_exactly(grey) or _read(grey, recognise)
    if not lines and min(grey.shape) >= 14:
        for box, part in (with_margin(grey, box) for box in find_boldest_lines(grey)):
            if 7 <= box.height <= len(grey) - 3 and box.width > 1.4 * box.height:
                lines += [moved(line, box) for line in _read(part, recognise)]
    return lines


def read_quickly(grey: Grey, recognise: Recognise) -> str:
    """A line's first letter for sure, or else its first three roughly, for a fraction of a reading's cost."""
    left = icon_width(grey[:, : 8 * len(grey)])
    crop = Crop.cut(grey[:, left : left + round(2.2 * len(grey))])
    if crop is None:
        return ""
    first = Glyph.of(crop.columns(crop.starts[0], crop.ends[0]))
    # Not a letter that a digit, an icon or two touching letters may pass for.
    if first.distance <= CLOSE / 2 and first.likest.isalpha() and first.likest not in "IlOoXxm":
        return first.likest
    # Tesseract's time goes with the width.
    words = _enlarged(crop, 28, lambda page: recognise(page.resize((page.width * 4 // 5, page.height))))
    return text if len(text := _text(words)) > 1 else ""


def moved(line: TextLine, to: Rect) -> TextLine:
    words = tuple(Word(word.text, word.bounds.moved(to.x, to.y), word.confidence) for word in line.words)
    return TextLine(line.text, line.bounds.moved(to.x, to.y), words, line.sure)


def _read(grey: Grey, recognise: Recognise) -> list[TextLine]:
    left = icon_width(grey)
    if left and (icon := Crop.cut(grey[:, : left + 1])) and _is_text(icon, recognise):
        left = 0
    crop = Crop.cut(grey[:, left:], left)
    return [line for part in (crop.between_icons() if crop else []) for line in _read_crop(part, recognise)]


def _read_crop(crop: Crop, recognise: Recognise) -> list[TextLine]:
    _, _, width, height = crop.bounds
    lone = width <= 1.25 * height or height < 5 or (height < 7 and len(crop.starts) == 1)
    if crop.plain < (0.75 if lone or height < 7 else 0.4):
        return []
    if lone or crop.symbol() is not None:
        words = _lone(crop, recognise)
    else:
        words = _checked(crop, _words(crop, recognise))
    return list(_labels(crop, words))


def _is_text(square: Crop, recognise: Recognise) -> bool:
    """Whether what stands before a label like an icon is a letter or a word after all."""
    glyph = Glyph.of(square.ink)
    if glyph.distance <= CLOSE / 2 and glyph.likest.isupper() and glyph.likest not in "ODX":
        return True
    words = _enlarged(square, 32, recognise)
    return _confidence(words) >= 75 and _is_word(words[0].text)


def _lone(crop: Crop, recognise: Recognise) -> list[Reading]:
    """One glyph, or two narrow ones."""
    _, _, width, height = crop.bounds
    symbol, solid = crop.symbol(), crop.solid
    if not solid and width <= 7 * height:
        whole = Glyph.of(crop.ink)
        if _is_plain(crop, whole, CLOSE if symbol is None else CLOSE / 2):
            words = spelt([whole], _text(_character(crop, recognise)) if whole.ambiguous else "")
            return [] if _is_icon(crop, whole, _text(words)) else words
        if symbol is None and height >= 5:
            return _unclear(crop, whole, recognise)
        if symbol is None and whole.likest in "-.":
            symbol = whole.likest
    return [Reading(symbol, 0, width, 100)] if symbol and crop.plain == 1 else []


def _is_icon(crop: Crop, whole: Glyph, text: str) -> bool:
    """A magnifier is much like a Q, and a mouse like a 0: what has an icon's size must fit closely."""
    _, _, width, height = crop.bounds
    if height < 12 or text not in CHARACTERS or not (text.isalnum() or text in "&€£¥"):
        return False
    if text in "Oo" and width >= height:
        return True
    broken = text not in "ij0" and crop.pieces > 1
    return broken or not whole.may_be(text, (0.04 if width >= 0.75 * height else 0.1) - whole.distance)


def _is_plain(crop: Crop, whole: Glyph, within: float) -> bool:
    """Whether the outline alone tells that all the ink is one character."""
    # A caret and a radio button have these shapes too, and a speck in a picture has any.
    doubtful = "lI|oO-." + "°" * (crop.bounds.height > 7) + "," * (crop.plain < 1)
    if whole.distance > within or whole.likest in doubtful:
        return False
    return len(glyphs := glyphs_of(crop.ink)) == 1 or not spelt(glyphs, within=whole.distance)


def _unclear(crop: Crop, whole: Glyph, recognise: Recognise) -> list[Reading]:
    glyphs = glyphs_of(crop.ink)
    ringed = [each for each in glyphs if whole.box.grown(-3).overlap(each.box) == each.box]
    if len(ringed) == len(glyphs) - 1 > 0:
        # A number in a badge is text; another sign in a ring is an icon.
        words = spelt(ringed)
        return words if _text(words).isdigit() else []
    words = _character(crop, recognise)
    text = _text(words)
    if len(glyphs) > 1 and (better := _respelt(glyphs, text)):
        return better
    # Tesseract gives the nearest letter that it knows, and overlooks a bar or a superscript.
    slack = 0.04 if whole.distance < 1.5 * CLOSE else 0.17 - whole.distance
    # No character differs as much between fonts as 1.
    like = whole.may_be(text, slack) or (text == "1" and whole.likest in "Il]")
    return words if text not in CHARACTERS or (like and not _is_icon(crop, whole, text)) else []


def _checked(crop: Crop, words: list[Reading]) -> list[Reading]:
    """A short reading, corrected by the outlines of its glyphs."""
    text = _text(words)
    sure = text.isalnum() and len(text) > 3 and min(word.confidence for word in words) >= _SURE
    if sure or any(char.isalpha() and not char.isascii() for char in text):
        return words
    short = len(text) <= 5 and crop.bounds.width <= 3.5 * crop.bounds.height
    if short and (better := _respelt(glyphs_of(crop.ink), text)):
        return [word._replace(confidence=_SURE) for word in words] if _text(better) == text else better
    if len(words) < 2 or not any(map(_is_doubtful_sign, words)):
        return words
    return [_sign(crop, word, box) for word, box in zip(words, _boxes(crop, words), strict=True)]


def _is_doubtful_sign(word: Reading) -> bool:
    bracketed = re.fullmatch(r"\(..?\)", word.text) is not None
    return bracketed or (len(word.text) == 1 and word.text.isascii() and word.confidence < _SURE)


def _sign(crop: Crop, word: Reading, box: Rect) -> Reading:
    """A sign among words, such as (÷), by its outline."""
    if not _is_doubtful_sign(word):
        return word
    left = box.x - crop.bounds.x
    better = _respelt(glyphs_of(crop.columns(left, left + box.width)), word.text)
    return word._replace(text=better[0].text) if len(better) == 1 else word


def _respelt(glyphs: list[Glyph], text: str) -> list[Reading]:
    # Tesseract reads a superscript as a quotation mark, and is then not worth heeding.
    words = spelt(glyphs, text, 1.8 * CLOSE if text[1:].endswith(tuple("’”'\"?®")) else CLOSE)
    # A row of dots and strokes is a grip or a ruler.
    return words if _text(words).strip(".,-:lI|") else []


def _text(words: list[Reading]) -> str:
    return "".join(word.text for word in words)


def _is_word(text: str) -> bool:
    return sum(map(str.isalnum, text)) >= 2 or text >= "\u3000"


def _confidence(words: list[Reading]) -> float:
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(w.text) for w in words), 1)


def _picture(ink: np.ndarray, zoom: float) -> Image.Image:
    image = Image.fromarray((255 - 255 * ink).astype(np.uint8))
    size = (max(round(image.width * zoom), 1), max(round(image.height * zoom), 1))
    return image.resize(size, Image.Resampling.BICUBIC)


def _enlarged(crop: Crop, height: int, recognise: Recognise, spaced: bool = False) -> list[Reading]:
    """`spaced` widens the gaps between words, without which `Page 1` may be read as `Pagel`."""
    repeats = np.ones(crop.ink.shape[1], np.intp)
    if spaced:
        repeats[crop.ends[:-1][crop.gaps >= max(4, 0.3 * crop.bounds.height)] + 2] += crop.bounds.height // 3
    columns = np.repeat(np.arange(len(repeats)), repeats)
    zoom = min(height / crop.bounds.height, 4, _LONGEST / len(columns))
    line = _picture(crop.ink[:, columns], zoom)
    page = Image.new("L", (line.width + 2 * _MARGIN, line.height + 2 * _MARGIN), 255)
    page.paste(line, (_MARGIN, _MARGIN))

    def column(x: float) -> int:
        return int(columns[min(max(round((x - _MARGIN) / zoom), 0), len(columns) - 1)]) - 1

    return [word._replace(left=column(word.left), right=column(word.right)) for word in recognise(page)]


def _words(crop: Crop, recognise: Recognise) -> list[Reading]:
    """A doubtful reading gets a second one, at another size."""
    words = _enlarged(crop, 36, recognise)
    if (
        not words
        or min(word.confidence for word in words) >= _SURE
        or crop.bounds.width > 25 * crop.bounds.height
    ):
        return words
    again = _enlarged(crop, 27, recognise, spaced=True)
    if max(_confidence(words), _confidence(again)) >= _LEGIBLE_SHORT:
        return max(words, again, key=_confidence)
    # Icons are not read alike twice; a shortcut or a code is, however unlike a word it looks.
    first, second = ("".join(word.text for word in each).lower() for each in (words, again))
    if len(first) > 3 and Levenshtein.distance(first, second) <= len(first) // 5:
        return [word._replace(confidence=max(word.confidence, _LEGIBLE_SHORT)) for word in words]
    return max(words, again, key=_confidence)


def _character(crop: Crop, recognise: Recognise) -> list[Reading]:
    """Alone, a glyph gives no clue to its size, and Tesseract may answer anything: so it votes."""
    _, _, width, height = crop.bounds
    views: list[Callable[[], list[Reading]]] = [
        lambda: _enlarged(crop, 26, recognise),
        lambda: _between_words(crop, recognise),
        lambda: _enlarged(crop, 36, recognise),
        lambda: _enlarged(crop, 19, recognise),
    ]
    votes: dict[str, list[Reading]] = {}
    for view in views:
        words = view()
        text, confidence = "".join(word.text for word in words), _confidence(words)
        if (
            len(crop.starts) == 1
            and len(text) == 2
            and (text[0] == text[1].upper() != text[1] or text[0] == "*")
        ):
            text, confidence = text[0], max(confidence, _LEGIBLE_SHORT)
        # A round icon passes for a digit in all but its width.
        if text in ("", "@", "©", "®", "|") or (
            text in set("0123456789()?") and width > max(0.92 * height, 10)
        ):
            continue
        same = votes.setdefault(text.lower(), [])
        same.append(Reading(text, 0, width, confidence))
        if confidence >= 92 or sum(vote.confidence for vote in same) >= 130:
            return [same[0]._replace(confidence=_SURE)]
    return []


def _between_words(crop: Crop, recognise: Recognise) -> list[Reading]:
    glyph = _picture(crop.ink, 26 / crop.bounds.height)
    page = Image.new("L", (glyph.width + 120, 66), 255)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(36)
    draw.text((10, 46), "No", 0, font, "ls")
    draw.text((glyph.width + 88, 46), "4", 0, font, "ls")
    page.paste(glyph, (72, 33 - glyph.height // 2))
    words = recognise(page)
    return words[1:-1] if words and (words[0].text, words[-1].text) == ("No", "4") else []


def _labels(crop: Crop, words: list[Reading]) -> Iterator[TextLine]:
    """Parts the line at gaps that are wider than a space, as between the titles of a menu bar."""
    if not words:
        return
    placed = list(zip(words, _boxes(crop, words), strict=True))
    letter = sum(box.width for _, box in placed) / sum(len(word.text) for word in words)
    space = (2.1 if _monospaced(placed, letter) else 1.35) * min(letter, 0.8 * crop.bounds.height)
    gaps = [
        max(b.x - a.right, a.x - b.right) - (0.5 * letter if word.text[-1] in ",." else 0)
        for (word, a), (_, b) in pairwise(placed)
    ]
    breaks = [0, *(at + 1 for at, gap in enumerate(gaps) if gap > space), len(words)]
    for first, last in pairwise(breaks):
        short = sum(len(word.text) for word in words[first:last]) <= 3
        if _confidence(words[first:last]) >= (_LEGIBLE_SHORT if short else _LEGIBLE):
            label = tuple(
                Word(word.text, box, min(word.confidence, EXACT - 1)) for word, box in placed[first:last]
            )
            bounds = reduce(Rect.hull, (word.bounds for word in label))
            yield TextLine(_sentence(label), bounds, label, _confidence(words[first:last]) >= _TRUSTED)


def _monospaced(placed: list[tuple[Reading, Rect]], letter: float) -> bool:
    """Whether the words sit on a grid of equal cells, where a space is as wide as any letter."""
    cells = np.cumsum([0, *(len(word.text) + 1 for word, _ in placed)])
    middles = np.array([box.x + box.width / 2 for _, box in placed])
    if len(placed) < 2:
        return False
    at = (cells[:-1] + cells[1:]) / 2
    pitch = (middles[-1] - middles[0]) / (at[-1] - at[0])
    widths = np.array([box.width - pitch * len(word.text) for word, box in placed])
    on_grid = np.abs(middles - middles[0] - pitch * (at - at[0])).max() < 0.4 * letter
    return bool(on_grid and widths.max() <= 0.15 * pitch and np.median(widths) > -0.45 * pitch)


def _sentence(words: tuple[Word, ...]) -> str:
    text = words[0].text
    for word in words[1:]:
        unspaced = all("\u3000" <= char <= "\u9fff" for char in (text[-1], word.text[0]))
        text += word.text if unspaced else f" {word.text}"
    return text


def _boxes(crop: Crop, words: list[Reading]) -> list[Rect]:
    """Tesseract's own boxes stray, so each word ends at the widest gap near where it says."""
    order = sorted(range(len(words)), key=lambda at: words[at].left + words[at].right)
    # In a script that runs from the left, its order is surer than its boxes.
    if not any("\u0590" <= word.text[0] <= "\u06ff" for word in words):
        order.sort()
    x, y, width, height = crop.bounds
    edges = [0]
    for one, two in pairwise(words[at] for at in order):
        free: Numbers = np.flatnonzero(crop.ends[:-1] > edges[-1])
        low, high = sorted((one.right, two.left))
        away = np.maximum(np.maximum(low - crop.starts[free + 1], crop.ends[free] - high), 0)
        if len(free) and away.min() <= height:
            gap = free[np.argmax(crop.gaps[free] - 0.4 * away)]
            edges += [int(crop.ends[gap]), int(crop.starts[gap + 1])]
        else:
            edges += [min(max(round((low + high) / 2), edges[-1]), width - 1)] * 2
    edges.append(width)
    spans = dict(zip(order, zip(edges[::2], edges[1::2], strict=True), strict=True))
    return [Rect(x + left, y, max(right - left, 1), height) for _, (left, right) in sorted(spans.items())]
