"""Starts installed applications from their desktop entries, never through a shell."""

import itertools
import os
import re
import shutil
import subprocess
import threading
from functools import cache
from pathlib import Path

from daimon.backends.linux.entries import Entry, installed_entries
from daimon.backends.linux.environment import login_environment
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.system import Application

_ACCESSIBILITY = {
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "SAL_USE_VCLPLUGIN": "gtk3",
}
_CHROMIUM = re.compile(
    r"(chromium|(google-)?chrome|brave|microsoft-edge|vivaldi|opera|electron\d*|code|codium)(-.+)?"
    r"|org\.chromium\.Chromium|com\.(google\.Chrome|brave\.Browser|microsoft\.Edge|visualstudio\.code)"
)
_DOCUMENT_CODES = re.compile("%[fFuU]")


class XdgLauncher:
    def __init__(self) -> None:
        self._login = cache(login_environment)

    def applications(self) -> list[Application]:
        return [entry.application for entry in installed_entries(self._login()).values()]

    def launch(self, application: Application, document: str) -> int:
        entry = installed_entries(self._login()).get(application.id)
        if entry is None:
            raise Failed("That application is no longer installed. Name another.")
        words, environment = command_line(entry, document), self._login()
        # A program that only this process's PATH leads to was listed, so it must start too.
        words[0] = shutil.which(words[0], path=environment.get("PATH")) or shutil.which(words[0]) or words[0]
        try:
            child = subprocess.Popen(
                words,
                cwd=entry.folder or Path.home(),
                env=environment | _ACCESSIBILITY,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise Failed(f"{application.name} did not start: {error.strerror}. Reinstall it.") from None
        threading.Thread(target=child.wait, daemon=True).start()
        return child.pid


def command_line(entry: Entry, document: str) -> list[str]:
    if document:
        _check_document(entry, document)
    words = [word for template in entry.command for word in _expand(template, entry, document)]
    if _is_chromium(entry):
        switches = ["--force-renderer-accessibility"]
        # Chromium refuses to start as root with its sandbox on.
        switches += ["--no-sandbox"] if os.geteuid() == 0 else []
        # Behind a wrapper such as `env` or `flatpak run`, and ahead of the document.
        ends = (index for index, word in enumerate(words) if index and word in ("--", "@@u", "@@", document))
        place = next(ends, len(words))
        words[place:place] = switches
    return words


def _check_document(entry: Entry, document: str) -> None:
    name = entry.application.name
    # Neither form can begin with a dash, so neither can be read as an option.
    if "\0" in document or not re.match(r"/|https?://", document, re.IGNORECASE):
        raise InvalidArguments("Open an absolute path, or an address that starts with http:// or https://.")
    takers = [word for word in entry.command if _DOCUMENT_CODES.search(word.replace("%%", ""))]
    if not takers:
        raise InvalidArguments(f"{name} takes no document when it starts. Launch it, then use its menu.")
    # As in `sh -c "edit %f"`, where a file's name would run as a command.
    scripts = [word for flag, word in itertools.pairwise(entry.command) if re.fullmatch("-[a-z]*c", flag)]
    if any(len(word.split()) > 1 or (word in scripts and entry.program.endswith("sh")) for word in takers):
        raise InvalidArguments(f"{name} hands its document to a shell. Launch it, then use its menu.")
    if not document.startswith("/") and not any("%u" in word.lower() for word in takers):
        raise InvalidArguments(f"{name} opens files, not web addresses. Give a path, or use a browser.")


def _expand(template: str, entry: Entry, document: str) -> list[str]:
    if template == "%i":
        return ["--icon", entry.icon] if entry.icon else []
    if not document and _DOCUMENT_CODES.search(template.replace("%%", "")) and " " not in template:
        return []
    values = {"%": "%", "c": entry.application.name, "k": str(entry.file)} | dict.fromkeys("fFuU", document)
    word = re.sub("%(.)", lambda code: values.get(code[1], ""), template)
    return [word] if word or not template else []


def _is_chromium(entry: Entry) -> bool:
    """Electron applications go by any name, but ship Chromium's resources beside their executable."""
    if any(_CHROMIUM.fullmatch(name) for name in (Path(entry.program).name, entry.application.id)):
        return True
    folder = Path(shutil.which(entry.program) or entry.program).resolve().parent
    return any((place / "chrome_100_percent.pak").exists() for place in (folder, folder.parent))
