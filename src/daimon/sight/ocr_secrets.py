"""The secrets among words that were read from pixels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from daimon.model.geometry import Rect
from daimon.model.secrets import BLANKS, Secret, Span
from daimon.model.text import TextLine, Word
from daimon.policy.layout import gap_after
from daimon.policy.secrets.layout import in_pieces
from daimon.sight.exposure import Pixels
from daimon.touch.withholding import Withholding

_CONTRAST, _FEWEST_EDGES, _LOWEST_LINE = 48, 36, 4


def secret_words(lines: Sequence[TextLine], secrets: Withholding) -> dict[Word, Secret]:
    words: list[Word] = []
    joints: list[str] = []
    last: TextLine | None = None
    for row in _rows(lines):
        for line in row:
            joints += ["\t" if last in row else "\n", *" " * len(line.words)][: len(line.words)]
            words += line.words
            last = line

    def find(text: str) -> list[Span]:
        return secrets.find(text, by_ocr=True)

    found = in_pieces([word.text for word in words], joints, find)
    return {words[index]: spans[0].kind for index, spans in found.items()}


def without_secrets(lines: Sequence[TextLine], secrets: Withholding) -> list[TextLine]:
    secret = secret_words(lines, secrets)

    def shown(line: TextLine) -> TextLine:
        if secret.keys().isdisjoint(line.words):
            return line
        words = tuple(replace(w, text=BLANKS[secret[w]]) if w in secret else w for w in line.words)
        return replace(line, text=" ".join(word.text for word in words), words=words)

    return [shown(line) for line in lines]


def unread_lines(pixels: Pixels, lines: Sequence[TextLine]) -> list[Rect]:
    """Long lines of letters that OCR gave up on, as it does on random ones."""
    edges = np.abs(np.diff(pixels[..., 1].astype(np.int16), axis=1)) > _CONTRAST
    for box in (word.bounds.grown(2) for line in lines for word in line.words):
        edges[max(box.y, 0) : box.bottom, max(box.x, 0) : box.right] = False
    lettered = np.concatenate([[False], np.count_nonzero(edges, axis=1) >= _FEWEST_EDGES, [False]])
    found = []
    for top, bottom in np.flatnonzero(np.diff(lettered)).reshape(-1, 2).tolist():
        if bottom - top >= _LOWEST_LINE:
            columns = np.flatnonzero(edges[top:bottom].any(axis=0)).tolist()
            found.append(Rect.between(columns[0], top, columns[-1], bottom).grown(2))
    return found


def _rows(lines: Sequence[TextLine]) -> list[list[TextLine]]:
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.bounds.centre.y):
        first = rows[-1][0].bounds if rows else None
        if first and gap_after(first._replace(x=0, width=0), line.bounds._replace(x=0)) is not None:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.bounds.x) for row in rows]
