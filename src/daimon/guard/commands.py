"""Which command lines are known only to read. Anything that this can't parse is not."""

import re
import shlex

from daimon.model.diagnostics import swallowed

_READERS = frozenset(
    """cd pwd ls dir cat head tail wc grep egrep fgrep stat du df echo whoami id uname which type basename
    dirname realpath readlink cut tr nl tac rev cmp diff comm md5sum sha1sum sha256sum free uptime ps
    clear true""".split()  # noqa: SIM905
)
_WRITING_OPTIONS = {
    "find": r"-(?:exec|ok|delete|fprint|fls).*",
    "sort": r"-[^-]*[oT].*|--(?:o|com|te).*",
    "tree": r"-[^-]*[oR].*",
    "file": r"-[^-]*C.*|--co.*",
    "git": r"--(?:ou|ext|textc|op).*|-[^-]*O.*",
    "date": r"[^+].*",
}
"""These read, unless an argument is one of theirs that writes or runs something."""
_GIT_READERS = frozenset({"status", "log", "diff", "show", "blame", "ls-files", "rev-parse"})
# Substitution, redirection, grouping, history, escapes and comments, in POSIX shells, cmd and PowerShell.
_SHELL_SYNTAX = re.compile(r"[$`<>(){}!\\^%#@\x00-\x09\x0b-\x1f‘-„]|(?<!&)&(?!&)")
_SEPARATOR = re.compile(r"&&|\|\|?|[;\n]")
_GLOB = re.compile(r"[*?\[]")


def only_reads(line: str) -> bool:
    if _SHELL_SYNTAX.search(line):
        return False
    # A separator inside quotes leaves its part with an open quote, and the line unknown.
    return all(map(_reads, _SEPARATOR.split(line)))


def names_daimon(line: str) -> bool:
    """Its commands raise the ceiling and lift a stop, and its files hold the settings."""
    return "daimon" in re.sub(r"""['"\\^`]""", "", line).casefold()


def _reads(command: str) -> bool:
    try:
        name, *arguments = shlex.split(command) or ["true"]
    except ValueError:
        swallowed()
        return False
    if name not in _WRITING_OPTIONS:
        return name in _READERS
    if name == "git" and _GIT_READERS.isdisjoint(arguments[:1]):
        return False
    # A pattern outside quotes may expand to a file that is named like an option.
    expands = _GLOB.search(re.sub(r"'[^']*'|\"[^\"]*\"", "", command))
    return not expands and not any(re.fullmatch(_WRITING_OPTIONS[name], word) for word in arguments)
