"""What stands on the command line of a terminal or a run box, and what keys do there."""

import os
import re
import sys
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import psutil

from daimon.guard.effects import Effects, Unknown
from daimon.guard.surroundings import Surroundings
from daimon.model.diagnostics import ignoring
from daimon.model.keys import MODIFIERS, Chord
from daimon.model.text import TextLine
from daimon.model.windows import Window

Line = str | None
"""None once history, completion, a paste or editing has made it unknown."""

_LONGEST_LINE = 100_000
_ABANDONS = frozenset(Chord(key, frozenset({"ctrl"})) for key in "cu")
_AFTER_PROMPT = re.compile(r"[$#%>❯➜]\s+(\S.+)$")
_PROMPT = re.compile(r"(?:[$#>❯➜]|(?<!\d)%|\]:)(?:\s|$)|^\S+@\S+:")
_SHELLS = frozenset({"sh", "bash", "dash", "zsh", "fish", "ksh", "tcsh", "nu", "pwsh", "login"})
_ASKS = re.compile(r"[\[(]\s*[yjos]\w{0,2}\s*/\s*n\w{0,3}\b|\bany key\b", re.IGNORECASE)
_FULL_SCREEN = re.compile(
    r"(?:^|[\s(\[])(?:n?vim?|emacs|mc|ranger|nnn|vifm|yazi|[hb]?top|(?:neo)?mutt|aerc|tig|lazygit|k9s|ncdu)"
    r"(?:$|[\s:)\]])",
    re.IGNORECASE,
)


def enters_line(chord: Chord) -> bool:
    """Ctrl+J and Ctrl+M are line ends, and a shell runs the line on Ctrl+O as well."""
    as_control = "ctrl" in chord.modifiers and (chord.key in ("j", "m", "o") or not chord.key.isascii())
    return chord.key == "return" or as_control


def single_keys(around: Surroundings, window: Window | None, may_answer: bool) -> Effects:
    """A program other than the shell may act on a key with no Return. With `window`, its programs count."""
    if (
        _FULL_SCREEN.search(around.title)
        or (may_answer and _ASKS.search(last_row(around.lines())))
        or (window and (readers := _key_readers(window.pid)) and not _shows_prompt(around.lines(), readers))
    ):
        yield Unknown("a program in the terminal may act on a single key")


def _key_readers(pid: int) -> set[str]:
    """The names of the terminal's programs, shells aside, that take each key as it comes."""
    found: set[str] = set()
    with ignoring(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True) if pid else ():
            with ignoring(psutil.Error, OSError):
                if (name := process.name().lower()) not in _SHELLS and _takes_keys(process):
                    found.add(name)
    return found


def _takes_keys(process: psutil.Process) -> bool:
    if sys.platform == "win32":
        return bool(_FULL_SCREEN.search(process.name().removesuffix(".exe")))
    import termios

    if sys.platform == "linux":
        # psutil lists the terminals once, and so misses those that are opened later.
        facts = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()
        is_in_front = facts[2] == facts[5]
        device = os.readlink(f"/proc/{process.pid}/fd/0") if is_in_front else None
    else:
        device = process.terminal()
    if not (device and device.startswith(("/dev/pts/", "/dev/ttys"))):
        return False
    descriptor = os.open(device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        with ignoring(termios.error):
            return not termios.tcgetattr(descriptor)[3] & termios.ICANON
        return False
    finally:
        os.close(descriptor)


def _shows_prompt(lines: Sequence[TextLine], readers: set[str]) -> bool:
    """As under ssh, in a REPL, or with the program in another tab. A multiplexer's last row is its own."""
    rows = [last_row(lines)]
    if any(name.startswith(("tmux", "screen", "zellij")) for name in readers):
        bottom = max((line.bounds.centre.y for line in lines), default=0)
        rows.append(last_row([line for line in lines if line.bounds.bottom <= bottom]))
    return any(map(_PROMPT.search, rows))


def last_row(lines: Sequence[TextLine]) -> str:
    bottom = max((line.bounds.centre.y for line in lines), default=0)
    row = (line for line in lines if line.bounds.bottom > bottom)
    return " ".join(line.text for line in sorted(row, key=lambda line: line.bounds.x))


def shows_other_text(row: str, line: str) -> bool:
    """Whether something that Daimon did not type stands after the prompt. OCR may misread either."""
    found = _AFTER_PROMPT.search(row)
    return found is not None and len(found[1]) > len(line) + 1 and not _is_like(found[1], line)


def _is_like(read: str, line: str) -> bool:
    return SequenceMatcher(None, read, line).ratio() > 0.9


def after_text(line: Line, text: str) -> Line:
    return None if line is None or len(line) + len(text) > _LONGEST_LINE else line + text


def after_key(line: Line, chord: Chord) -> Line:
    if chord.key == "return" or (enters_line(chord) and chord.key in ("j", "m")):
        return ""
    if chord in _ABANDONS:
        # Ctrl+U erases only what is left of the cursor, and the cursor of an unknown line may be anywhere.
        return None if line is None and chord.key == "u" else ""
    if chord == Chord("backspace"):
        return line and line[:-1]
    if chord.key in MODIFIERS:
        return line
    if chord.printable and not chord.key.startswith("kp"):
        return after_text(line, " " if chord.key == "space" else chord.key)
    return None
