"""Draws the dialog. Lengths are pixels at 96 dpi until `_px` scales them."""

import io
import sys
from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image, ImageDraw

from daimon.backends.dialog.decision import CHORDS, Box, Decision
from daimon.backends.dialog.lettering import Pen, plain
from daimon.backends.dialog.surface import Transcript
from daimon.model.prompts import Answer, Question

_MARGIN = 24
_HEADER = 76
_FOOTER = 80
_HEADING_COLUMN = 112
_WINDOW_FRAME = 72
"""Left free on the display, for a title bar and panels."""
# Lines for a fact, lines for the intent and the picture's height: the first that fits is used.
_BUDGETS = ((8, 8, 300), (8, 4, 300), (6, 4, 220), (4, 3, 220), (4, 3, 160), (2, 2, 120))
_SMOOTHING = 3

_PAPER, _PANEL, _RULE = "#ffffff", "#f3f5f8", "#d3d9e2"
_INK, _FAINT_INK, _DISABLED_INK = "#161c27", "#566174", "#a3abb9"
_NAVY, _PALE, _ACCENT = "#1b2a4a", "#c3cee6", "#2f5fd0"
_CLAIM, _CLAIM_RULE, _CLAIM_INK = "#fff8e8", "#ecd9a8", "#7a5500"
# At rest, under the pointer and pressed.
_STRESSED_FILLS = (_NAVY, "#2c4070", "#101a30")
_PLAIN_FILLS = (_PAPER, "#e9effc", "#d3dff8")

_MODIFIER = "Cmd" if sys.platform == "darwin" else "Alt"
_BUTTON_WIDTHS = {Answer.DENIED: 112, Answer.LEASED: 160, Answer.ALLOWED: 112}


class _Form(NamedTuple):
    width: int
    heading: str
    situation: str
    claim: str
    captions: Mapping[Answer, str]
    refusing_keys: str
    expiry: str
    stressed: Answer


_CONFIRMATION = _Form(
    600,
    "Allow this action?",
    "An AI assistant wants to act on your desktop. Daimon is holding it back.",
    "The assistant's claim, not checked",
    {Answer.DENIED: "Deny", Answer.LEASED: "Allow for 10 min", Answer.ALLOWED: "Allow"},
    "Enter or Esc",
    "Denied in",
    Answer.DENIED,
)
_HAND_OVER = _Form(
    460,
    "Your turn",
    "No assistant sees or acts until you answer here.",
    "The assistant's words, not checked",
    {Answer.DENIED: "Cancel", Answer.ALLOWED: "Done"},
    "Esc",
    "Cancelled in",
    Answer.ALLOWED,
)


class Card:
    def __init__(self, question: Question, scale: float, room: tuple[int, int]) -> None:
        self._question = question
        self._form = _HAND_OVER if question.hand_over else _CONFIRMATION
        self._width, self._inner = self._form.width, self._form.width - 2 * _MARGIN
        self._above_facts = 42 if question.facts else 12
        self._picture = Image.open(io.BytesIO(question.picture)).convert("RGB") if question.picture else None
        self._scale = min(scale, room[0] / self._width)
        while not self._lay_out(room[1]):
            self._scale *= 0.9
        self._page = Image.new("RGB", (self._px(self._width), self._height), _PAPER)
        self._draw_header()
        self._draw_lease(self._draw_claim(self._draw_picture(self._draw_facts(self._px(_HEADER)))))
        self._footer = self._height - self._px(_FOOTER)
        self._page.paste(_PANEL, (0, self._footer, *self._page.size))
        self.buttons = self._place_buttons()

    def draw(self, decision: Decision, seconds_left: int) -> Image.Image:
        image = self._page.copy()
        px, top = self._px, self._footer
        share = min(1, seconds_left / max(1, self._question.seconds))
        image.paste(_RULE, (0, top, image.width, top + px(3)))
        image.paste(_ACCENT, (0, top, round(image.width * share), top + px(3)))
        self._small.write(image, px(_MARGIN), top + px(23), self._form.expiry, _FAINT_INK)
        self._strong.write(image, px(_MARGIN), top + px(39), _duration(seconds_left), _INK)
        for answer in self.buttons:
            self._draw_button(image, answer, decision)
        return image

    def transcript(self) -> Transcript:
        question, form = self._question, self._form
        lines = [
            form.heading,
            form.situation,
            *(f"{heading}: {value}" for heading, value in question.facts),
            f"{form.claim}: {question.intent or '(nothing)'}",
            *([self._offer()] if question.lease else []),
            f"{form.expiry} {_duration(round(question.seconds))}"
            + (". Shift restarts the clock" if question.limit > question.seconds else ""),
        ]
        buttons = (f"{form.captions[answer]} ({self._keys(answer)})" for answer in reversed(self.buttons))
        sentences = (plain(line) + "." * (not line.endswith((".", "?", "!"))) for line in lines)
        return Transcript(tuple(sentences), tuple(buttons))

    def _offer(self) -> str:
        return f"“{_CONFIRMATION.captions[Answer.LEASED]}” stops {self._question.lease}"

    def _keys(self, answer: Answer) -> str:
        return f"{_MODIFIER}+{CHORDS[answer].upper()}" if answer in CHORDS else self._form.refusing_keys

    def _px(self, length: float) -> int:
        return round(length * self._scale)

    def _lay_out(self, room: int) -> bool:
        """Breaks the text into lines and sizes the picture. False if the card is too tall even so."""
        px, question = self._px, self._question
        self._body, self._strong = Pen(14 * self._scale), Pen(14 * self._scale, bold=True)
        self._small, self._label = Pen(12 * self._scale), Pen(11 * self._scale, bold=True)
        self._lease = self._small.wrap(self._offer(), px(self._inner), 3) if question.lease else []
        for fact_lines, intent_lines, picture_height in _BUDGETS:
            self._facts = [
                (
                    self._body.wrap(heading, px(_HEADING_COLUMN - 8), 2),
                    self._strong.wrap(value, px(self._inner - _HEADING_COLUMN), fact_lines),
                )
                for heading, value in question.facts
            ]
            self._claim = self._body.wrap(question.intent, px(self._inner - 28), intent_lines) or [
                "(nothing)"
            ]
            self._picture_height = 0
            if self._picture:
                natural = self._picture.height * min(self._inner / self._picture.width, 1)
                self._picture_height = px(min(picture_height, natural + 16))
            self._height = (
                px(_HEADER) + px(self._above_facts) + sum(map(self._fact_height, self._facts))
                + (self._picture_height + px(20) if self._picture else px(6))
                + self._claim_height() + self._lease_height() + px(18) + px(_FOOTER)
            )  # fmt: skip
            if self._height + px(_WINDOW_FRAME) <= room:
                return True
        return self._scale < 0.3

    def _fact_height(self, fact: tuple[list[str], list[str]]) -> int:
        return max(map(len, fact)) * self._body.line_height + self._px(6)

    def _claim_height(self) -> int:
        return self._px(44) + len(self._claim) * self._body.line_height

    def _lease_height(self) -> int:
        return self._px(12) + len(self._lease) * self._small.line_height if self._lease else 0

    def _draw_header(self) -> None:
        px, page = self._px, self._page
        page.paste(_NAVY, (0, 0, page.width, px(_HEADER)))
        page.paste(_PAPER, (px(_MARGIN), px(18)), _shield(px(40)))
        Pen(19 * self._scale, bold=True).write(page, px(76), px(13), self._form.heading, _PAPER)
        self._small.write(page, px(76), px(42), self._form.situation, _PALE)

    def _draw_facts(self, top: int) -> int:
        px = self._px
        if self._facts:
            self._label.write(self._page, px(_MARGIN), top + px(18), "WHAT DAIMON SEES", _ACCENT)
        top += px(self._above_facts)
        for fact in self._facts:
            self._write(self._body, _MARGIN, top, fact[0], _FAINT_INK)
            self._write(self._strong, _MARGIN + _HEADING_COLUMN, top, fact[1], _INK)
            top += self._fact_height(fact)
        return top

    def _draw_picture(self, top: int) -> int:
        px = self._px
        top += px(6)
        if not self._picture:
            return top
        self._panel(self._page, self._across(top, self._picture_height), _PANEL, _RULE)
        width, height = self._picture.size
        zoom = min(px(self._inner - 16) / width, (self._picture_height - px(16)) / height)
        size = (max(1, round(width * zoom)), max(1, round(height * zoom)))
        corner = ((self._page.width - size[0]) // 2, top + (self._picture_height - size[1]) // 2)
        self._page.paste(self._picture.resize(size, Image.Resampling.HAMMING), corner)
        return top + self._picture_height + px(20) - px(6)

    def _draw_claim(self, top: int) -> int:
        px = self._px
        self._panel(self._page, self._across(top, self._claim_height()), _CLAIM, _CLAIM_RULE)
        heading = self._form.claim.upper()
        self._label.write(self._page, px(_MARGIN + 14), top + px(12), heading, _CLAIM_INK)
        self._write(self._body, _MARGIN + 14, top + px(32), self._claim, _INK)
        return top + self._claim_height()

    def _draw_lease(self, top: int) -> None:
        self._write(self._small, _MARGIN, top + self._px(12), self._lease, _FAINT_INK)

    def _place_buttons(self) -> dict[Answer, Box]:
        px, right, buttons = self._px, self._width - _MARGIN, {}
        for answer in reversed(list(self._form.captions)):
            if answer is not Answer.LEASED or self._question.lease:
                left = right - _BUTTON_WIDTHS[answer]
                buttons[answer] = (px(left), self._footer + px(18), px(right), self._footer + px(64))
                right = left - 10
        return buttons

    def _draw_button(self, image: Image.Image, answer: Answer, decision: Decision) -> None:
        box = self.buttons[answer]
        touch = (decision.hovered is answer) * (1 + (decision.pressed is answer))
        if answer is self._form.stressed and decision.offers(answer):
            fill, edge, ink, hint_ink = _STRESSED_FILLS[touch], _NAVY, _PAPER, _PALE
        elif decision.offers(answer):
            fill, edge, ink, hint_ink = _PLAIN_FILLS[touch], _FAINT_INK, _INK, _FAINT_INK
        else:
            fill, edge, ink, hint_ink = _PANEL, _RULE, _DISABLED_INK, _DISABLED_INK
        self._panel(image, box, fill, edge)
        for pen, text, top, colour in (
            (self._strong, self._form.captions[answer], 5, ink),
            (self._small, self._keys(answer), 24, hint_ink),
        ):
            pen.write(image, (box[0] + box[2] - pen.width(text)) / 2, box[1] + self._px(top), text, colour)

    def _across(self, top: int, height: int) -> Box:
        return self._px(_MARGIN), top, self._px(self._width - _MARGIN), top + height

    def _write(self, pen: Pen, left: int, top: int, lines: list[str], colour: str) -> None:
        for row, line in enumerate(lines):
            pen.write(self._page, self._px(left), top + row * pen.line_height, line, colour)

    def _panel(self, image: Image.Image, box: Box, fill: str, edge: str) -> None:
        for colour, inset in ((edge, 0), (fill, max(1, self._px(1)))):
            size = (box[2] - box[0] - 2 * inset, box[3] - box[1] - 2 * inset)
            image.paste(colour, (box[0] + inset, box[1] + inset), _rounded(size, self._px(8) - inset))


def _duration(seconds: int) -> str:
    return f"{seconds} s" if seconds <= 60 else f"{-(-seconds // 60)} min"


def _rounded(size: tuple[int, int], radius: int) -> Image.Image:
    """A stencil with smooth corners, which Pillow's own shapes lack."""
    disc = Image.new("L", (2 * radius * _SMOOTHING,) * 2)
    ImageDraw.Draw(disc).ellipse((0, 0, disc.width - 1, disc.height - 1), fill=255)
    disc = disc.reduce(_SMOOTHING)
    stencil = Image.new("L", size, 255)
    for x, left in ((0, 0), (radius, size[0] - radius)):
        for y, top in ((0, 0), (radius, size[1] - radius)):
            stencil.paste(disc.crop((x, y, x + radius, y + radius)), (left, top))
    return stencil


def _shield(size: int) -> Image.Image:
    """A stencil of a shield with a pause sign."""
    stencil = Image.new("L", (size * _SMOOTHING,) * 2)
    draw, unit = ImageDraw.Draw(stencil), stencil.width / 40
    half = ((0, 1), (8, 4.6), (16, 6.5), (16, 19), (15.2, 24), (13, 28.6), (9.6, 32.6), (5.2, 36.2), (0, 39))
    outline = [*half, *((-x, y) for x, y in reversed(half))]
    draw.polygon([((20 + x) * unit, y * unit) for x, y in outline], fill=255)
    for left in (14, 22):
        draw.rounded_rectangle((left * unit, 12 * unit, (left + 4) * unit, 26 * unit), unit, fill=0)
    return stencil.reduce(_SMOOTHING)
