"""The logic around Windows.Media.Ocr, against a stand-in: Wine has no such engine."""

import contextlib
from types import SimpleNamespace as Fields

import numpy as np
import pytest
from winrt.windows.graphics import imaging
from winrt.windows.media import ocr as real

from daimon.backends.windows import ocr
from daimon.model.errors import OcrUnavailable
from daimon.model.geometry import Rect

SCRIPTS = {"en-US": "Latn", "fr-FR": "Latn", "ru": "Cyrl", "ja": "Jpan", "zh-Hans": "Hans"}
PIXELS = np.full((100, 300, 4), (1, 2, 3, 0), np.uint8)


class Engines:
    max_image_dimension = 10_000

    def __init__(self):
        self.installed, self.lines, self.angle, self.runs = ["en-US"], [], None, []

    @property
    def available_recognizer_languages(self):
        return [Fields(language_tag=tag, script=SCRIPTS[tag]) for tag in sorted(self.installed)]

    def try_create_from_user_profile_languages(self):
        return (
            self.try_create_from_language(Fields(language_tag=self.installed[0])) if self.installed else None
        )

    def try_create_from_language(self, language):
        def recognize_async(bitmap):
            self.runs.append((language.language_tag, bitmap))
            lines = [Fields(words=[self.word(*word) for word in line]) for line in self.lines]
            return Fields(get=lambda: Fields(lines=lines, text_angle=self.angle))

        return Fields(recognizer_language=language, recognize_async=recognize_async)

    def word(self, text, x, y, width, height):
        return Fields(text=text, bounding_rect=Fields(x=x, y=y, width=width, height=height))


@pytest.fixture
def engines(monkeypatch):
    def create_copy_from_buffer(data, kind, width, height):
        assert (kind, len(data)) == (imaging.BitmapPixelFormat.BGRA8, width * height * 4)
        return contextlib.nullcontext((data[:4], width, height))

    runtime = Fields(
        OcrEngine=Engines(),
        SoftwareBitmap=Fields(create_copy_from_buffer=create_copy_from_buffer),
        BitmapPixelFormat=imaging.BitmapPixelFormat,
    )
    monkeypatch.setattr(ocr, "_runtime", lambda _: runtime)
    return runtime.OcrEngine


def test_the_stand_in_has_the_names_of_the_binding():
    names = {
        type(real.OcrEngine): "max_image_dimension available_recognizer_languages try_create_from_language "
        "try_create_from_user_profile_languages",
        real.OcrEngine: "recognize_async recognizer_language",
        real.OcrResult: "lines text_angle",
        real.OcrLine: "words",
        real.OcrWord: "text bounding_rect",
        type(imaging.SoftwareBitmap): "create_copy_from_buffer",
        imaging.SoftwareBitmap: "__enter__",
    }
    assert [name for owner, used in names.items() for name in used.split() if name not in dir(owner)] == []


def test_a_line_is_split_into_labels_in_the_callers_pixels(engines):
    engines.lines = [[("File", 20, 20, 50, 24), ("Save", 100, 20, 60, 24), ("As", 168, 20, 30, 24)]]
    lines = ocr.Ocr().read(PIXELS, 1)
    assert [(line.text, line.bounds) for line in lines] == [
        ("File", Rect(10, 10, 25, 12)),
        ("Save As", Rect(50, 10, 49, 12)),
    ]
    assert engines.runs == [("en-US", (b"\1\2\3\xff", 600, 200))]


def test_chinese_takes_no_spaces(engines):
    engines.installed = ["zh-Hans"]
    engines.lines = [[("保", 0, 0, 24, 24), ("存", 26, 0, 24, 24), ("PDF", 56, 0, 40, 24)]]
    assert [line.text for line in ocr.Ocr().read(PIXELS, 1)] == ["保存 PDF"]


def test_a_straightened_image_is_turned_back(engines):
    engines.lines, engines.angle = [[("right", 340, 90, 20, 20)]], 90
    assert ocr.Ocr().read(PIXELS, 1)[0].bounds.centre == (150, 75)


def test_an_image_is_kept_within_the_engines_limit(engines):
    engines.max_image_dimension = 450
    ocr.Ocr().read(PIXELS, 1)
    assert engines.runs[0][1][1:] == (450, 150)


@pytest.mark.parametrize(
    ("wanted", "used"),
    [
        ("", ["ru"]),
        ("Save 2", ["en-US"]),
        ("Сохранить PDF", ["ru"]),
        ("保存", ["ja", "zh-Hans"]),
        ("開く", ["ja"]),
    ],
)
def test_the_language_follows_the_text(engines, wanted, used):
    engines.installed = ["ru", "en-US", "ja", "zh-Hans"]
    ocr.Ocr().read(PIXELS, 1, wanted)
    assert [tag for tag, _ in engines.runs] == used


@pytest.mark.parametrize(("installed", "wanted"), [([], ""), (["fr-FR"], "Сохранить"), (["ja"], "저장")])
def test_a_missing_language_is_an_error(engines, installed, wanted):
    engines.installed = installed
    with pytest.raises(OcrUnavailable, match="Settings"):
        ocr.Ocr().read(PIXELS, 1, wanted)


def test_an_unchanged_picture_is_read_once(engines):
    reader = ocr.Ocr()
    for pixels in (PIXELS, PIXELS.copy(), PIXELS + 1):
        reader.read(pixels, 1)
    assert len(engines.runs) == 2


def test_a_thin_crop_is_padded_and_its_words_stay_in_place(engines):
    engines.lines = [[("OK", 4, 2, 30, 20)]]
    assert ocr.Ocr().read(PIXELS[:14], 1)[0].bounds == Rect(2, 1, 15, 10)
    assert engines.runs == [("en-US", (b"\1\2\3\xff", 600, 128))]
