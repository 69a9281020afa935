"""A private X11 desktop that ends with the process that started it."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from daimon.model.diagnostics import ignoring
from daimon.model.errors import NoDesktop

SHOWN = "shown"


class VirtualDesktop:
    """Xvfb, a session bus, the accessibility bus and a window manager.

    Without `home`, programs get a throwaway one. Every process that is started with `env`, by anyone,
    ends with the desktop.
    """

    env: dict[str, str]
    """The whole environment for a program on this desktop: use it in place of yours, not on top."""

    def __init__(self, size: tuple[int, int] = (1920, 1080), home: Path | None = None) -> None:
        self._arguments = [f"{size[0]}x{size[1]}", str(home.absolute()) if home else ""]
        self._programs: list[subprocess.Popen[Any]] = []

    def __enter__(self) -> Self:
        # Its own session, so that it survives a signal to our process group and cleans up.
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__name__}.keeper", *self._arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._keeper.stdout
        answer = json.loads(self._keeper.stdout.readline() or "{}")
        if "env" not in answer:
            self.__exit__()
            raise NoDesktop(answer.get("error", "The virtual desktop did not start. See standard error."))
        self.env = answer["env"]
        return self

    def __exit__(self, *_: object) -> None:
        self._keeper.communicate()
        for program in self._programs:
            program.poll()

    def run(self, argv: Sequence[str], **options: Any) -> subprocess.Popen[Any]:
        """Starts a program here. It shares none of our streams, unless `options` for `Popen` say so."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        program = subprocess.Popen(argv, **{"env": self.env, "start_new_session": True, **streams, **options})
        self._programs = [other for other in self._programs if other.poll() is None] + [program]
        # Told by number too, as a program may wipe the environment by which the keeper would know it.
        assert self._keeper.stdin
        with ignoring(BrokenPipeError):
            self._keeper.stdin.write(b"%d\n" % program.pid)
        return program

    def watch(self, real_env: Mapping[str, str]) -> None:
        """Opens a view-only window on the display of `real_env`. Closing it leaves the desktop running."""
        if not real_env.get("DISPLAY"):
            raise NoDesktop("Watching needs DISPLAY to name your X11 or XWayland display. Pass it on.")
        authority = real_env.get("XAUTHORITY") or f"{real_env.get('HOME', '')}/.Xauthority"
        argv = [sys.executable, "-P", "-m", f"{__name__}.viewer", real_env["DISPLAY"], authority]
        viewer = self.run(argv, stdout=subprocess.PIPE, stderr=None, encoding="utf-8")
        assert viewer.stdout
        with viewer.stdout:
            answer = viewer.stdout.readline().strip()
        if answer != SHOWN:
            raise NoDesktop(answer or "The window for watching did not open. See standard error.")
