import pytest

from daimon.backends.linux.ocr import Tesseract


@pytest.fixture(scope="package")
def ocr():
    return Tesseract()


@pytest.fixture(autouse=True)
def english(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
