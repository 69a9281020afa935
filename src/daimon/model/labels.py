"""One way to compare labels, wherever they come from."""

import re
import unicodedata

_MNEMONIC = re.compile(r"\([_&~]?[A-Za-z]\)(?=[\s.:]*$)|(?:(?<=\s)|^)[_&~](?=\w)|&(?=\w)")
# Only Latin, Greek and Cyrillic accents: in other scripts a combining mark makes another letter.
_IGNORED = re.compile("[\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2066-\u2069\u00ad\ufeff\ufffc]")
_AS_TYPED = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2012\u2013\u2014\u2212", "''\"\"-----")
_MEANINGFUL = "+-#%@&$€£¥()"


def fold(label: str) -> str:
    """Without case, accents, mnemonic marks, spare spaces, or a trailing colon or ellipsis."""
    spaced = " ".join(_MNEMONIC.sub("", _plain(label)).casefold().split())
    # A label may be nothing but punctuation, as on a calculator.
    return spaced.removesuffix("...").rstrip(": ") or spaced


def as_typed(text: str) -> str:
    """Without case, accents, spare spaces or a typesetter's punctuation."""
    return " ".join(_plain(text).casefold().split())


def _plain(text: str) -> str:
    if text.isascii():
        return text
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", plain).translate(_AS_TYPED)


def unadorned(folded: str) -> str:
    """Without the bullet, arrow, icon or required-field star at either end.

    Nor the spaces that a browser puts around a styled word, as in "( reload needed )".
    """
    folded = folded.replace(" ,", ",").replace(" )", ")").replace("( ", "(").replace(" .", ".")
    start, end = 2 if folded.startswith("+ ") and folded[2:3].isalpha() else 0, len(folded)
    while start < end and _is_ornament(folded[start]):
        start += 1
    while start < end and _is_ornament(folded[end - 1]):
        end -= 1
    return folded[start:end] or folded


def _is_ornament(character: str) -> bool:
    is_selector = character == "\ufe0f"  # it asks for an emoji's colours
    return is_selector or (character not in _MEANINGFUL and unicodedata.category(character)[0] in "PSZC")
