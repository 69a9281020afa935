"""Starts what the Start menu and App Paths list. No shell reads the command line."""

import sys

assert sys.platform == "win32"

import contextlib
import ctypes
import json
import ntpath
import os
import re
import subprocess
import winreg
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import comtypes.client
from comtypes.persist import IPersistFile
from comtypes.shelllink import IShellLinkW, ShellLink

from daimon.backends import environment
from daimon.backends.windows import api, com, processes
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import InvalidArguments, PermissionDenied, Unsupported
from daimon.model.system import Application

_APP_PATHS = r"Software\Microsoft\Windows\CurrentVersion\App Paths"
_EXPLORER_ID = "Microsoft.Windows.Explorer"
_INTERPRETERS = re.compile(
    r"cmd|powershell(_ise)?|pwsh|wt|conhost|[cw]script|mshta|hh|mmc|rundll32|regsvr32|regedit|control|msiexec"
    r"|wsl|(git-)?bash|git-cmd|mintty|py(thon)?w?[\d.]*|node|javaw?|perl|rubyw?|wish\d*|autohotkey\w*",
    re.IGNORECASE,
)
"""To these, a document is a program."""
_UNQUOTABLE = re.compile('["\x00-\x1f\uff02\u02ba\u030e\u2033\u3003\u201c-\u201e\u301d\u301e]')
"""A quote, or what a code page turns into one for a program that reads its arguments as bytes."""


class _Command(NamedTuple):
    program: str = ""
    arguments: str = ""
    folder: str = ""
    package: str = ""
    """A Store application's model id."""


class Launcher:
    def applications(self) -> list[Application]:
        return com.bounded(_applications, 15)

    @reported("start the application")
    def launch(self, application: Application, document: str) -> int:
        command = _Command(*json.loads(application.id))
        if command.program:
            return _start(command_line(command.program, command.arguments, document), command)
        if document:
            raise Unsupported("This Store application takes no file. Start it, then open the file from it.")
        explorer = _explorer()
        _start(f'"{explorer}" "shell:AppsFolder\\{command.package}"', _Command(explorer))
        return 0


def command_line(program: str, arguments: str, document: str) -> str:
    words = [f'"{program}"', arguments]
    # Chromium and Electron keep this file beside the program, or in a folder named after the version.
    folder = Path(program).parent
    if (folder / "resources.pak").exists() or any(folder.glob("[0-9]*/resources.pak")):
        words.append("--force-renderer-accessibility")
    if document:
        _check_document(Path(program).stem, document)
        # Doubled, or a last backslash would escape the closing quote.
        words.append('"' + re.sub(r"(\\+)$", r"\1\1", document) + '"')
    return " ".join(filter(None, words))


def _check_document(program: str, document: str) -> None:
    """Not a network share: Windows would offer it the person's credentials."""
    web = re.match(r"https?://", document, re.IGNORECASE)
    if _UNQUOTABLE.search(document) or not (web or re.match(r"[A-Za-z]:[\\/]", document)):
        raise InvalidArguments("`open` must be a path on a drive or a web address, with no quotation mark.")
    # Explorer runs any file that it is given, and takes a comma for the start of another argument.
    explorer_runs = program.lower() == "explorer" and ("," in document or not os.path.isdir(document))
    if _INTERPRETERS.fullmatch(program) or explorer_runs:
        raise InvalidArguments("This application would run `open` as a program. Start it without `open`.")


def _start(line: str, command: _Command) -> int:
    folder = command.folder if os.path.isdir(command.folder) else ntpath.dirname(command.program)
    variables = environment.inherited()
    with ignoring(OSError):  # clients pass few variables, empty some, and cut PATHEXT down
        own = {name: value for name, value in variables.items() if value and name != "PATHEXT"}
        variables = processes.login_environment() | own

    def spawn(flags: int) -> int:
        # With its own console it inherits none of our streams, which carry the protocol.
        flags |= subprocess.CREATE_NEW_CONSOLE
        return subprocess.Popen(
            line, executable=command.program, cwd=folder, env=variables, creationflags=flags
        ).pid

    try:
        # A client's job object would end it with the server. Not every job lets a process leave.
        with ignoring(PermissionError):
            return spawn(subprocess.CREATE_BREAKAWAY_FROM_JOB)
        return spawn(0)
    except OSError as error:
        if error.winerror == c.ERROR_ELEVATION_REQUIRED:
            raise PermissionDenied("This application needs elevation. Ask the person to start it.") from None
        raise


def _applications() -> list[Application]:
    shortcuts = list(_shortcuts())
    changed = {command: when for _, command, when in shortcuts}
    listed = [*_packages(), *((name, command) for name, command, _ in shortcuts)]
    # Its shortcut names no program.
    if _Command(_explorer()) not in (command for _, command in listed):
        listed.append(("File Explorer", _Command(_explorer())))
    found = {name.casefold(): (name, command) for name, command in listed}
    programs = {command.program.casefold() for _, command in found.values()}
    for name, command in _app_paths():
        shown, known = found.get(name.casefold(), (name, _Command()))
        # Where a Store application also has a program, that one can be given a file.
        if not known.program and command.program.casefold() not in programs:
            found[name.casefold()] = (shown, command)
    return [
        Application(
            json.dumps(command),
            name,
            _names(command),
            changed=changed.get(command, 0),
            command=f"{command.program} {command.arguments}".strip(),
        )
        for name, command in found.values()
    ]


def _names(command: _Command) -> tuple[str, ...]:
    if command.package:
        family = command.package.partition("!")[0]
        return family, family.partition("_")[0]
    return Path(command.program).name, Path(command.program).stem


def _shortcuts() -> Iterator[tuple[str, _Command, float]]:
    """With when each was written or copied there. The person's own come last, and so win."""
    for folder in filter(None, map(_folder, (c.CSIDL_COMMON_PROGRAMS, c.CSIDL_PROGRAMS))):
        for link in sorted(Path(folder).rglob("*.lnk")):
            with ignoring(OSError, com.COMError):  # one broken shortcut spoils no other
                file = link.stat()
                command = _read_shortcut(str(link), file.st_mtime_ns)
                if _is_application(command.program):
                    yield link.stem, command, max(file.st_mtime, file.st_ctime)


@lru_cache(maxsize=4096)
def _read_shortcut(path: str, _modified: int) -> _Command:
    link = comtypes.client.CreateObject(ShellLink, interface=IShellLinkW)
    link.QueryInterface(IPersistFile).Load(path, c.STGM_READ)
    parts = (link.GetPath(c.SLGP_RAWPATH), link.GetArguments(), link.GetWorkingDirectory())
    return _Command(*map(winreg.ExpandEnvironmentStrings, parts))


def _app_paths() -> Iterator[tuple[str, _Command]]:
    for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
        with contextlib.suppress(FileNotFoundError), winreg.OpenKey(hive, _APP_PATHS) as key:
            for index in range(winreg.QueryInfoKey(key)[0]):
                with ignoring(OSError):
                    name = winreg.EnumKey(key, index)
                    program = winreg.ExpandEnvironmentStrings(winreg.QueryValue(key, name)).strip('"')
                    if _is_application(program):
                        yield Path(name).stem, _Command(program)


def _packages() -> list[tuple[str, _Command]]:
    """Store applications have no shortcut: only the shell's own folder lists them."""
    try:
        folder = comtypes.client.CreateObject("Shell.Application", dynamic=True).NameSpace("shell:AppsFolder")
        items = folder.Items() if folder else None
        listed = [items.Item(index) for index in range(items.Count)] if items is not None else []
        return [
            (item.Name, _Command(_explorer()) if item.Path == _EXPLORER_ID else _Command(package=item.Path))
            for item in listed
            if item.Path == _EXPLORER_ID or re.fullmatch(r"[\w.-]+![\w.-]+", item.Path)
        ]
    except (OSError, com.COMError):
        swallowed()
        return []  # Windows Server Core has no such folder


def _is_application(program: str) -> bool:
    """Not a batch file, which cmd.exe would read, nor an uninstaller, nor an installer's stored icon."""
    path = Path(program.lower())
    if path.suffix != ".exe" or path.stem.startswith(("unins", "msiexec")) or not path.is_absolute():
        return False
    return path.parent.parent.name != "installer" and os.path.lexists(program)


def _explorer() -> str:
    return ntpath.join(_folder(c.CSIDL_WINDOWS), "explorer.exe")


def _folder(which: int) -> str:
    """Asked of the shell, since a client may pass no APPDATA."""
    path = ctypes.create_unicode_buffer(c.MAX_PATH)
    api.SHGetFolderPathW(None, which, None, 0, path)
    return path.value
