"""The short messages of real applications, each in English and in its translations."""

import html
import io
import json
import re
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from collections import defaultdict
from pathlib import Path

from translate.storage import mo, po, qm

HERE = Path(__file__).parent
CACHE = HERE.parent / ".cache" / "training"

_READERS = {"mo": mo.mofile, "po": po.pofile, "qm": qm.qmfile}
_LANGUAGE = re.compile(
    r"[/_.-]((?:fr|de|es|it|pt|nl|ru|ja|zh|ko|pl|tr|sv|cs|uk)(?:[_-](?:[A-Z]{2}|Han[st]))?)(?=/|\.\w\w$)"
)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\)|\d\$)?l*[sdu]|%L?[\dn]|\$?\{+ ?\w* ?\}+")
_PROSE = re.compile(r"[?\n]|[^.]\.$|:$")
_MOST_WORDS = 7


def messages(package):
    """A list of {language: text}."""
    extracted = CACHE / f"{package}.json"
    if not extracted.exists():
        extracted.write_text(json.dumps(_extract(_download(package))))
    return json.loads(extracted.read_text())


def packages():
    listed = tomllib.loads((HERE / "packages.toml").read_text())
    return [package for group in listed.values() for package in group.split()]


def _download(package):
    folder = CACHE / "packages"
    folder.mkdir(parents=True, exist_ok=True)
    name, _, version = package.partition("==")
    if version:
        pattern = f"{name.replace('-', '_')}-{version}-*.whl"
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", package]
    else:
        pattern, command = f"{name}_*.deb", ["apt-get", "download", name]
    if not any(folder.glob(pattern)):
        subprocess.run(command, cwd=folder, check=True)
    return next(folder.glob(pattern))


def _files(archive):
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            yield from ((name, wheel.open(name)) for name in wheel.namelist())
    else:
        unpacked = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", archive])
        with tarfile.open(fileobj=io.BytesIO(unpacked)) as tar:
            yield from ((member.name, tar.extractfile(member)) for member in tar if member.isfile())


def _extract(archive):
    found = defaultdict(dict)
    for name, file in _files(archive):
        reader, languages = _READERS.get(name.rpartition(".")[2]), _LANGUAGE.findall(name)
        if not reader or not languages:
            continue
        try:
            units = reader.parsestring(file.read()).units
        except Exception as error:  # noqa: BLE001 - each reader fails in its own way on a damaged file
            print(f"Skipped {name}: {error!r}")
            continue
        for unit in units:
            english = _plain(unit.source or "")
            if unit.istranslated() and 0 < len(english.split()) <= _MOST_WORDS and not _PROSE.search(english):
                found[english].setdefault(languages[-1], _plain(unit.target))
    return [{"en": english, **translations} for english, translations in found.items()]


def _plain(text):
    text = _PLACEHOLDER.sub("Alpha", _MARKUP.sub("", str(text))).strip()
    return html.unescape(text) if ";" in text else text
