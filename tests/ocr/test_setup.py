"""Loading the engine, and choosing its languages."""

import subprocess
import sys
from pathlib import Path

import pytest

from daimon.backends.linux.ocr import Tesseract
from daimon.backends.linux.ocr.languages import Languages
from daimon.model.errors import OcrUnavailable
from tests.ocr.drawing import Picture


@pytest.fixture
def pixels():
    picture = Picture()
    picture.buttons(["Save"])
    return picture.pixels


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Starts with English alone."""
    system = Path(Languages.installed().folder)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))

    def install(name):
        (tmp_path / f"{name}.traineddata").symlink_to(system / f"{name}.traineddata")

    install("eng")
    return install


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_nothing_loads_before_the_first_use_and_signal_handlers_survive_it():
    done = python("""
import signal, sys, threading
from daimon.backends.linux.ocr import Tesseract
ocr = Tesseract()
assert not {"tesserocr", "numpy", "PIL"} & set(sys.modules) and threading.active_count() == 1
caught = []
for number in (signal.SIGTERM, signal.SIGINT):
    signal.signal(number, lambda number, _: caught.append(number))
thread = threading.Thread(target=lambda: caught.append(ocr.checks()[0].ok))
thread.start()
thread.join()
signal.raise_signal(signal.SIGTERM)
signal.raise_signal(signal.SIGINT)
assert caught == [True, signal.SIGTERM, signal.SIGINT], caught
""")
    assert done.stdout == ""


def test_a_missing_engine_names_its_package():
    done = python("""
import sys
sys.modules["tesserocr"] = None
from daimon.backends.linux.ocr import Tesseract
(check,) = Tesseract().checks()
print(check.ok, check.remedy)
""")
    assert done.stdout.startswith("False Install the Python package tesserocr")


@pytest.mark.parametrize(
    ("wanted", "package"),
    [("保存", "chi-sim"), ("保存する", "jpn"), ("Сохранить", "rus"), ("저장", "kor"), ("Größe", "deu")],
)
@pytest.mark.usefixtures("install")
def test_a_missing_language_names_its_package(ocr, pixels, wanted, package):
    with pytest.raises(OcrUnavailable, match=f"tesseract-ocr-{package} "):
        ocr.read(pixels, 1, wanted)


@pytest.mark.usefixtures("install")
def test_a_lone_greek_letter_is_found_without_greek_but_never_denied(ocr, pixels):
    picture = Picture()
    picture.buttons(["π"])
    assert [line.text for line in ocr.read(picture.pixels, 1, "π")] == ["π"]
    with pytest.raises(OcrUnavailable, match="tesseract-ocr-ell"):
        ocr.read(pixels, 1, "π")


def test_digits_are_read_without_fontconfig():
    done = python("""
import os
from daimon.backends.linux.ocr import Tesseract
from tests.ocr.drawing import Picture
picture = Picture()
picture.buttons("0123456789", 5, 4)
os.environ["PATH"] = os.devnull
print(*(line.text for line in Tesseract().read(picture.pixels, 1)), sep="")
""")
    assert done.stdout == "0123456789\n"


def test_the_users_missing_language_is_an_error_until_it_is_installed(ocr, pixels, install, monkeypatch):
    monkeypatch.setenv("LANG", "ru_RU.UTF-8")
    with pytest.raises(OcrUnavailable, match="tesseract-ocr-rus"):
        ocr.read(pixels, 1)
    assert [line.text for line in ocr.read(pixels, 1, "Save")] == ["Save"]
    install("rus")
    assert [line.text for line in ocr.read(pixels, 1)] == ["Save"]
    assert ocr.checks()[0].ok


@pytest.mark.usefixtures("install")
def test_english_stands_in_for_a_latin_script_and_the_doctor_says_so(ocr, pixels, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "es_MX:en")
    assert [line.text for line in ocr.read(pixels, 1)] == ["Save"]
    (check,) = ocr.checks()
    assert not check.ok
    assert "tesseract-ocr-spa" in check.remedy


def test_an_empty_or_damaged_data_folder_is_an_error(pixels, tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(OcrUnavailable, match="TESSDATA_PREFIX"):
        Tesseract().read(pixels, 1)
    (tmp_path / "eng.traineddata").write_text("not a model")
    with pytest.raises(OcrUnavailable, match="Reinstall"):
        Tesseract().read(pixels, 1)
