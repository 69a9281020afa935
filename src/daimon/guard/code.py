"""Places outside a terminal where a key or a click runs code."""

import os
import re
from pathlib import Path, PurePath

from daimon.guard.effects import Effects, Run
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Lineage, Role
from daimon.model.keys import Chord
from daimon.policy import words

# A browser skips spaces before the scheme, and tabs and line ends inside it.
_SCRIPT_ADDRESS = re.compile(r"\s*(?:(?:java|vb)script:|data:[^,]*(?:html|xml|svg))", re.IGNORECASE)
_NOTEBOOK = re.compile(r"\.ipynb\b|\bjupyter|\bcolab\b|\bcode cell\b", re.IGNORECASE)
_PROGRAMS = frozenset(
    """.sh .bash .zsh .run .bin .appimage .desktop .jar .py .pl .exe .com .bat .cmd .ps1 .vbs .msi .scr .lnk
    .hta .app .command .pkg""".split()  # noqa: SIM905
)
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def opening(address: str) -> Effects:
    if _SCRIPT_ADDRESS.match(re.sub(r"[\t\r\n]", "", address)):
        yield Run("a script address", address)


def executing(file: str) -> Effects:
    """For a file that the desktop, and not an editor, is asked to open."""
    if PurePath(file.strip()).suffix.lower() in _PROGRAMS:
        yield Run("a program's file", file)


def executing_file(file: Path) -> Effects:
    """By its mode and its first bytes too: on some disks every file is marked as executable."""
    yield from executing(str(file))
    with ignoring(OSError):
        if file.is_file() and os.access(file, os.X_OK):
            with file.open("rb") as content:
                if not file.suffix or content.read(4).startswith(_PROGRAM_STARTS):
                    yield Run("a program's file", str(file))


def entering(chord: Chord, focus: Lineage, title: str, line: str) -> Effects:
    """Return, with any modifiers. `line` is what will have been typed into the field by then."""
    field = focus[-1]
    places = [title, *(e.name for e in focus if e is field or e.role in (Role.DOCUMENT, Role.DIALOG))]
    in_tools = any(e.address.startswith(("devtools:", "chrome://devtools", "about:devtools")) for e in focus)
    if chord.modifiers and any(map(_NOTEBOOK.search, places)):
        yield Run("a notebook's cell", field.value)
    elif (in_tools or any(map(is_console, places))) and not words.is_search(field.name):
        yield Run("a line in a console", field.value + line)
    # Typing replaces an address that is selected, and adds to one that is not.
    for address in dict.fromkeys((field.value + line, line)):
        yield from opening(address)


def is_console(name: str) -> bool:
    return "console" in words.meanings("labels", name)
