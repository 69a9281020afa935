"""The login session, and the permissions without which macOS drops input and hides windows silently."""

import os
from functools import cache
from pathlib import PurePosixPath

import ApplicationServices
import psutil
import Quartz

from daimon.backends.macos import native
from daimon.backends.macos.cocoa import pool
from daimon.model.diagnostics import swallowed
from daimon.model.errors import NoDesktop, PermissionDenied


@pool()
def require_on_screen() -> None:
    session = Quartz.CGSessionCopyCurrentDictionary()
    if session is None:
        raise NoDesktop("Daimon runs outside the desktop, as over SSH. Start it in the person's login.")
    if session.get("CGSSessionScreenIsLocked") or not session.get(Quartz.kCGSessionOnConsoleKey):
        raise PermissionDenied("The screen is locked, or another user has it. Ask the person to unlock it.")


@pool()
def require_screen_recording() -> None:
    """Windows have no titles without it either, so no rule could protect one by its title."""
    if not Quartz.CGPreflightScreenCaptureAccess():
        _prompt_for_screen_recording()
        raise missing("Screen Recording")


@pool()
def has_accessibility() -> bool:
    return bool(ApplicationServices.AXIsProcessTrusted())


@pool()
def require_accessibility() -> None:
    if not has_accessibility():
        _prompt_for_accessibility()
        raise missing("Accessibility")


# Once a process. The server itself must ask: some clients leave it to answer for its own permissions, and
# asking is what puts a program on the list in System Settings.
@cache
def _prompt_for_screen_recording() -> None:
    Quartz.CGRequestScreenCaptureAccess()


@cache
def _prompt_for_accessibility() -> None:
    ApplicationServices.AXIsProcessTrustedWithOptions({ApplicationServices.kAXTrustedCheckOptionPrompt: True})


def missing(permission: str) -> PermissionDenied:
    return PermissionDenied(
        f"{responsible()} lacks the {permission} permission. Ask the person to allow it in System Settings > "
        f"Privacy & Security > {permission}, then to quit and reopen the MCP client."
    )


@cache
def responsible() -> str:
    """The application whose permissions count: usually the one that started Daimon."""
    pid = native.call("responsibility_get_pid_responsible_for_pid", os.getpid())
    try:
        program = PurePosixPath(psutil.Process(pid if pid > 0 else None).exe())
    except psutil.Error:
        swallowed()
        return "The application that started Daimon"
    return str(next((folder for folder in reversed(program.parents) if folder.suffix == ".app"), program))
