"""One way to compare labels, wherever they come from."""

import re
import unicodedata

_MNEMONIC = re.compile(r"\([_&~]?[A-Za-z]\)(?=[\s.:]*$)|(?:(?<=\s)|^)[_&~](?=\w)|&(?=\w)")
# Only Latin, Greek and Cyrillic accents: in other scripts a combining mark makes another letter.
_IGNORED = re.compile("[\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2066-\u2069\u00ad\ufeff\ufffc]")


def fold(label: str) -> str:
    """Without case, accents, mnemonic marks, spare spaces, or a trailing colon or ellipsis."""
    if not label.isascii():
        plain = _IGNORED.sub("", unicodedata.normalize("NFKD", label))
        label = unicodedata.normalize("NFC", plain).replace("\u2019", "'").replace("\u2212", "-")
    spaced = " ".join(_MNEMONIC.sub("", label).casefold().split())
    # A label may be nothing but punctuation, as on a calculator.
    return spaced.removesuffix("...").rstrip(": ") or spaced
