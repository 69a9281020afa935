"""What going on from a form would commit, told by its fields and its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from daimon.policy import words

_CURRENCY = r"(?:[$€£¥₽₹₩₺₴₪₫฿￥]|(?<![^\W\d])(?:USD|EUR|GBP|CHF|JPY|CNY|RUB|CAD|AUD|BRL|INR|PLN|SEK|TRY)\b)"
_AFTER = r"(?:[円元원]|(?:kr|zł|Kč|руб|грн|TL|dollars?|euros?)\b)"
_NUMBER = r"\d{1,9}(?:[.,'\s]\d{3}){0,4}(?:[.,]\d\d?)?"
_AMOUNT = re.compile(rf"{_CURRENCY}\s?{_NUMBER}|{_NUMBER}\s?(?:{_CURRENCY}|{_AFTER})")
_MASKED_CARD = re.compile(r"[•*·xX]{4}[ -]?\d{4}\b")


def amounts_in(text: str) -> list[str]:
    return _AMOUNT.findall(text)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    is_password: bool = False
    is_multiline: bool = False
    is_filled: bool = False
    is_edited: bool = False

    @property
    def kinds(self) -> frozenset[str]:
        return words.meanings("fields", self.name)


@dataclass(frozen=True)
class Form:
    label: str
    """Of the control that goes on from it."""
    submits: bool
    """That control is the form's default button, or its label goes on or saves."""
    fields: tuple[Field, ...] = ()
    """For text, without those that only search."""
    boxes: tuple[str, ...] = ()
    """The labels of its check boxes."""
    chosen: tuple[str, ...] = ()
    """What its drop-downs show."""
    headings: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    """Its blocks of text."""
    page: tuple[str, ...] = ()
    """Those of the whole page, where the control speaks for that."""

    @property
    def takes_payment(self) -> bool:
        # A product's tile and a price filter have an amount too.
        priced = amounts_in(self.label) and (self.submits or not words.count(_AMOUNT.sub("", self.label)))
        if priced or "card" in self._field_kinds:
            return True
        everything = (*self.text, *self.page)
        if self.signs_in or not any(map(_AMOUNT.search, everything)):
            return False
        stated = {key for block in everything for key in words.stated(block)}
        # A record may well have a total or an amount due, and be saved.
        if "saves" in self._button and self.fields:
            return any("charge" in words.stated(block) and _AMOUNT.search(block) for block in self.text)
        if "charge" in stated:
            return True
        means = "means" in stated or any(map(_MASKED_CARD.search, everything))
        return self.submits and ("pay" in self._headings or (means and "total" in stated))

    @property
    def signs_in(self) -> bool:
        """Though it may also offer an account, or speak of terms."""
        if len(self._passwords) > 1 or not self._field_kinds.isdisjoint({"new_secret", "sign_in_name"}):
            return False
        if "account" in self._button or ("account" in self._headings and "signs_in" not in self._headings):
            return False
        return "signs_in" in self._button | self._headings

    @property
    def creates_account(self) -> bool:
        named = "account" in self._button | self._stated or (self.submits and "account" in self._headings)
        return named and bool(self.fields)

    @property
    def changes_credentials(self) -> bool:
        if len(self._passwords) > 1 or any("new_secret" in field.kinds for field in self._passwords):
            return True
        if "sign_in_name" in self._field_kinds or ("old_secret" in self._field_kinds and self.fields[1:]):
            return not self._is_plain_login
        # In a person's own profile, the address is the one that signs in.
        if "profile" in self._headings and any(f.is_edited and "email" in f.kinds for f in self.fields):
            return True
        named = "credentials" in self._headings or ("credentials" in self._stated and not self._passwords)
        return named and self.submits and bool(self.fields)

    @property
    def books(self) -> bool:
        named = "book" in self._button or (self.submits and "book" in self._headings)
        return (named and bool(self.fields or self.chosen)) or "book" in self._stated

    @property
    def subscribes(self) -> bool:
        asks_for_address = "email" in self._field_kinds or any("@" in field.name for field in self.fields)
        lists = "subscribe" in self._headings or ("mailing" in self._stated and len(self.fields) <= 2)
        return "subscribe" in self._stated or (asks_for_address and lists)

    @property
    def accepts_terms(self) -> bool:
        stated = [words.stated(text) for text in (*self.boxes, *self.text)]
        if any("terms" in keys and "cookies" not in keys for keys in stated):
            return True
        if any("cookies" in keys for keys in stated) and "terms" not in self._headings:
            return False
        agrees = "terms" in self._button and bool(self.page)
        return agrees or ("terms" in self._headings and "goes_on" in self._button)

    @property
    def posts(self) -> bool:
        written = [field for field in self.fields if field.is_filled]
        if "post" in self._stated and (written or self.submits):
            return True
        if "post" in self._button or (self.submits and "post" in self._headings):
            return bool(written)
        if any(field.is_multiline for field in written) and "recipient" in self._field_kinds:
            return "saves" not in self._button
        # A record may have a field for comments among others, and be saved.
        if "saves" in self._button and len(self.fields) > 1:
            return False
        return any(words.is_message(f.name) or (f.is_multiline and "post" in f.kinds) for f in written)

    @property
    def chosen_action(self) -> str | None:
        """As in a list of records with "Delete selected" and Go."""
        return next(filter(None, map(words.choice_risk, self.chosen)), None) if self.submits else None

    @property
    def amount(self) -> str:
        """The one that is likeliest to be paid."""
        return next(self._amounts(), "")

    def _amounts(self) -> Iterator[str]:
        yield from amounts_in(self.label)
        blocks = self.page or self.text
        for key in ("charge", "total"):
            # The last total is the grand one. Its figure may stand in the next cell.
            for index in reversed(range(len(blocks))):
                if key in words.stated(blocks[index]):
                    yield from amounts_in(" ".join(blocks[index : index + 2]))
        if self.takes_payment:
            yield from (amount for block in (*self.text, *self.page) for amount in amounts_in(block))

    @property
    def _is_plain_login(self) -> bool:
        """A field named "Login email" beside a password is for signing in."""
        return len(self._passwords) == 1 and "signs_in" in self._button | self._headings

    @property
    def _passwords(self) -> list[Field]:
        return [field for field in self.fields if field.is_password]

    @cached_property
    def _button(self) -> frozenset[str]:
        return words.meanings("buttons", self.label)

    @cached_property
    def _field_kinds(self) -> set[str]:
        return {kind for field in self.fields for kind in field.kinds}

    @cached_property
    def _headings(self) -> set[str]:
        return {key for heading in self.headings for key in words.meanings("headings", heading)}

    @cached_property
    def _stated(self) -> set[str]:
        return {key for block in self.text for key in words.stated(block)}
