"""Which of Tesseract's language data is installed, and which of it a reading needs."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from daimon.model.errors import OcrUnavailable

_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    f"{sys.base_prefix}/share/tessdata",
)

_SCRIPTS = {
    "LATIN": "en:eng fr:fra de:deu es:spa it:ita pt:por nl:nld pl:pol cs:ces sk:slk sv:swe da:dan nb:nor "
    "nn:nor fi:fin hu:hun ro:ron tr:tur hr:hrv sl:slv lt:lit lv:lav et:est ca:cat is:isl id:ind vi:vie",
    "CYRILLIC": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz",
    "CJK": "zh:chi_sim zh_TW:chi_tra zh_HK:chi_tra ja:jpn",
    "HIRAGANA": "ja:jpn",
    "KATAKANA": "ja:jpn",
    "HANGUL": "ko:kor",
    "GREEK": "el:ell",
    "ARABIC": "ar:ara fa:fas ur:urd",
    "HEBREW": "he:heb",
    "DEVANAGARI": "hi:hin mr:mar ne:nep",
    "BENGALI": "bn:ben",
    "GUJARATI": "gu:guj",
    "GURMUKHI": "pa:pan",
    "KANNADA": "kn:kan",
    "MALAYALAM": "ml:mal",
    "TAMIL": "ta:tam",
    "TELUGU": "te:tel",
    "SINHALA": "si:sin",
    "THAI": "th:tha",
    "LAO": "lo:lao",
    "KHMER": "km:khm",
    "MYANMAR": "my:mya",
    "ARMENIAN": "hy:hye",
    "GEORGIAN": "ka:kat",
    "ETHIOPIC": "am:amh",
}
"""By the first word of a letter's Unicode name: locales, and Tesseract's names for their languages."""
_BY_LOCALE = dict(pair.split(":") for pairs in _SCRIPTS.values() for pair in pairs.split())
_BY_SCRIPT = {script: re.findall(r":(\w+)", pairs) for script, pairs in _SCRIPTS.items()}

_LETTERS = {
    "fra": "àâçéèêëîïôùûœ",
    "deu": "äöüß",
    "spa": "áéíñóúü",
    "ita": "àèéìòù",
    "por": "áàâãçéêíóôõú",
    "swe": "åäö",
    "dan": "åæø",
    "nor": "åæø",
    "fin": "äö",
    "pol": "ąćęłńóśźż",
    "ces": "áčďéěíňóřšťúůýž",
    "hun": "áéíóöőúüű",
    "ron": "ăâîșț",
    "tur": "çğıöşü",
    "ukr": "ґєії",
    "srp": "ђјљњћџ",
}
"""Letters that English, or Russian, may misread."""
_ENGLISH = {"é"}
"""The one accented letter in the data for English."""

_LONE_GREEK = re.compile("(?<![Ά-ώ])[Ά-ώ](?![Ά-ώ])")


class Model(NamedTuple):
    folder: str
    languages: str
    """Joined by +, the likeliest first."""


@dataclass(frozen=True, slots=True)
class Languages:
    folder: str
    names: frozenset[str]
    own: tuple[str, ...]
    """The user's, installed or not."""

    @classmethod
    def installed(cls) -> Languages:
        prefix = os.environ.get("TESSDATA_PREFIX")
        for folder in (prefix, f"{prefix}/tessdata") if prefix else _FOLDERS:
            if names := frozenset(path.stem for path in Path(folder).glob("*.traineddata")) - {"osd"}:
                return cls(folder, names, _own_languages())
        if prefix:
            raise OcrUnavailable(
                "TESSDATA_PREFIX names a folder without language data. "
                "Correct it, or unset it and install the package tesseract-ocr-eng."
            )
        raise _missing("eng")

    def models_for(self, wanted: str) -> Iterator[Model]:
        """What to read with, in turn, until `wanted` is seen."""
        # A lone Greek letter, such as π on a key, is told by its outline with no Greek installed.
        if _LONE_GREEK.search(wanted):
            yield from self._models_for(_LONE_GREEK.sub("x", wanted))
        yield from self._models_for(wanted)

    def _models_for(self, wanted: str) -> list[Model]:
        letters = _letters(wanted)
        scripts = {_script(letter) for letter in letters}
        usual = [name for name in self.own if name in self.names]
        if not wanted:
            # English makes a passable job of any Latin script, and nonsense of the others.
            for name in self.own[:1]:
                self._among([name] if name not in _BY_SCRIPT["LATIN"] else ["eng"])
            return [self._model(usual)]
        latin = [name for name in usual if name in _BY_SCRIPT["LATIN"]]
        spellers = self._ranked(
            [name for name in _LETTERS if (letters - _ENGLISH) & set(_LETTERS[name])], letters
        )
        foreign = sorted(scripts - {"LATIN"} - ({"CJK"} if scripts & {"HIRAGANA", "KATAKANA"} else set()))
        if not foreign:
            extra = [name for name in spellers if name in self.names][:1]
            return [self._model([*extra, *latin])]
        if unknown := [script for script in foreign if script not in _BY_SCRIPT]:
            raise OcrUnavailable(
                f"Daimon knows no OCR language for the {unknown[0].title()} script. "
                "Use touche_find, or look at a snapshot."
            )
        first, *others = (self._among(self._ranked(_BY_SCRIPT[script], letters)) for script in foreign)
        return [self._model([name, *(names[0] for names in others)]) for name in first[:3]]

    def require_letters(self, wanted: str) -> None:
        """After a miss: "not there" can't be said of letters that no installed language reads."""
        letters = _letters(wanted) - _ENGLISH
        for letter in sorted(letters):
            if spellers := [name for name in _LETTERS if letter in _LETTERS[name]]:
                self._among(self._ranked(spellers, letters))

    def require_own(self) -> None:
        for name in self.own:
            self._among([name])

    def _ranked(self, names: Sequence[str], letters: set[str]) -> list[str]:
        return sorted(
            dict.fromkeys(names),
            key=lambda name: (-len(letters & set(_LETTERS.get(name, ""))), name not in self.own),
        )

    def _among(self, names: Sequence[str]) -> list[str]:
        if present := [name for name in names if name in self.names]:
            return present
        raise _missing(names[0])

    def _model(self, names: Sequence[str]) -> Model:
        # The data for these holds Latin letters too, and English would only win their glyphs as nonsense.
        english = [] if names and names[0] in _BY_SCRIPT["CJK"] else self._among(["eng"])
        return Model(self.folder, "+".join(dict.fromkeys([*names, *english])))


def _own_languages() -> tuple[str, ...]:
    locales = ":".join(os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    found = re.findall(r"(?:^|:)(([a-z]+)(?:_[A-Z]+)?)", locales)
    names = (_BY_LOCALE.get(locale) or _BY_LOCALE.get(language) for locale, language in found)
    return tuple(dict.fromkeys(name for name in names if name))[:3]


def _letters(text: str) -> set[str]:
    plain = unicodedata.normalize("NFKC", text.replace("µ", "")).lower()
    return {char for char in plain if unicodedata.category(char) in ("Ll", "Lo")}


def _script(letter: str) -> str:
    return unicodedata.name(letter, "unnamed").split()[0]


def _missing(name: str) -> OcrUnavailable:
    return OcrUnavailable(
        f"Tesseract's language data {name!r} is not installed. "
        f"Install the package tesseract-ocr-{name.replace('_', '-')} (Debian, Ubuntu), "
        f"tesseract-langpack-{name} (Fedora) or tesseract-data-{name} (Arch)."
    )
