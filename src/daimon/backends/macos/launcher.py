"""Installed applications, started through Launch Services."""

import plistlib
from collections.abc import Iterator
from pathlib import Path
from xml.parsers.expat import ExpatError

import AppKit

from daimon.backends.macos import session
from daimon.backends.macos.applications import is_chromium
from daimon.backends.macos.cocoa import Completion, pool
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, NotAnswering
from daimon.model.system import Application

FOLDERS = (
    *("~/Applications", "/Applications", "/System/Applications"),
    *("/System/Library/CoreServices/Applications", "/System/Library/CoreServices/Finder.app"),
)
_DEPTH = 2
_NAMES = ("CFBundleIdentifier", "CFBundleName", "CFBundleDisplayName", "CFBundleExecutable")
_SECONDS = 2.0


class Launcher:
    @pool()
    def applications(self) -> list[Application]:
        return [_describe(path) for folder in FOLDERS for path in _bundles(Path(folder).expanduser(), _DEPTH)]

    @pool()
    def launch(self, application: Application, document: str) -> int:
        session.require_on_screen()
        settings = AppKit.NSWorkspaceOpenConfiguration.configuration()
        if is_chromium(application.id):
            settings.setArguments_(["--force-renderer-accessibility"])
        workspace, program = (
            AppKit.NSWorkspace.sharedWorkspace(),
            AppKit.NSURL.fileURLWithPath_(application.id),
        )
        started = Completion("Launch Services")
        if not document:
            workspace.openApplicationAtURL_configuration_completionHandler_(
                program, settings, started.handler
            )
        else:
            is_file = document.startswith("/")
            address = (
                AppKit.NSURL.fileURLWithPath_(document) if is_file else AppKit.NSURL.URLWithString_(document)
            )
            if address is None:
                raise Failed("macOS takes that for no web address. Check it.")
            workspace.openURLs_withApplicationAtURL_configuration_completionHandler_(
                [address], program, settings, started.handler
            )
        try:
            running, code = started.wait(_SECONDS)
        except NotAnswering:
            swallowed()
            return 0  # still starting
        if running is None:
            raise Failed(f"macOS would not start the application (error {code}). Ask the person to open it.")
        return int(running.processIdentifier())


def _bundles(path: Path, depth: int) -> Iterator[Path]:
    if path.suffix == ".app":
        yield path
    elif depth:
        with ignoring(OSError):
            for child in sorted(path.iterdir()):
                yield from _bundles(child, depth - 1)


def _describe(path: Path) -> Application:
    names = [str(AppKit.NSFileManager.defaultManager().displayNameAtPath_(str(path))).removesuffix(".app")]
    changed = 0.0
    with ignoring(OSError, ValueError, ExpatError):
        # Script Editor and Automator save any script as an application. Moving one sets this time too.
        changed = path.stat().st_ctime
        info = plistlib.loads((path / "Contents" / "Info.plist").read_bytes())
        names += [str(info[key]) for key in _NAMES if key in info]
    return Application(str(path), path.stem, tuple(dict.fromkeys([*names, str(path)])), changed, str(path))
