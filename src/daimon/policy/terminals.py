"""In a terminal or a run box, a line that is entered is a command."""

import re

from daimon.model.elements import Lineage, Role
from daimon.model.keys import MODIFIERS, Chord
from daimon.model.roles import is_command, nearest, takes_text
from daimon.model.windows import Window
from daimon.policy import words
from daimon.policy.applications import TERMINALS, belongs_to
from daimon.policy.chords import is_paste
from daimon.policy.verdict import Risk, Verdict

Line = str | None
"""What stands on the command line. None once history, completion or editing has made that unknown."""

_LONGEST_LINE = 100_000
_RISKY = re.compile(
    r"\b(?:rm|rmdir|rd|del|erase|shred|unlink|dd|mkfs|wipefs|format|truncate|sudo|doas|su|pkexec|shutdown"
    r"|reboot|halt|poweroff|logout|kill|pkill|killall|taskkill|push|publish|delete|remove|uninstall|purge"
    r"|prune|drop|destroy|overwrite|discard|send|sendmail|pay|submit|trash|git (?:clean|restore))\b"
    r"|--force\b|--hard\b|(?:^|\s)![!\w-]",  # the last recalls an earlier command
    re.IGNORECASE,
)
_QUOTING = re.compile(r"""['"\\]""")
_ABANDONS = frozenset(Chord(key, frozenset({"ctrl"})) for key in "cu")


def is_terminal(window: Window | None, lineage: Lineage) -> bool:
    """Or a run box. Their buttons and menu items are controls like any other."""
    if nearest(lineage, Role.TERMINAL):
        return True
    element = lineage[-1] if lineage else None
    if window is None or (element is not None and is_command(element)):
        return False
    # A terminal drawn in a web view, as in code editors, is a text box that says so.
    embedded = element is not None and takes_text(element) and element.name.lower().startswith("terminal ")
    return embedded or belongs_to(window, TERMINALS) or words.is_run_box(window.title)


def enters_line(chord: Chord) -> bool:
    """Ctrl+J and Ctrl+M are line ends, and a shell runs the line on Ctrl+O as well."""
    as_control = "ctrl" in chord.modifiers and (chord.key in ("j", "m", "o") or not chord.key.isascii())
    return chord.key == "return" or as_control


def judge_line(line: Line) -> Verdict:
    """A lease covers only a line that is known, and holds no risky word."""
    plain = line is not None and not (_RISKY.search(line) or _RISKY.search(_QUOTING.sub("", line)))
    return Verdict(Risk.IRREVERSIBLE, "it runs a command in a terminal", line or "", leasable=plain)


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
    if chord.key in MODIFIERS or is_paste(chord):  # a paste is judged, as a command, when it is made
        return line
    if chord.printable and not chord.key.startswith("kp"):
        return after_text(line, " " if chord.key == "space" else chord.key)
    return None
