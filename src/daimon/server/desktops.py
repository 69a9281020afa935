"""The desktops that `serve` can use besides the one in its environment. Linux only."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from daimon import backends
from daimon.backends.dialog import Dialog
from daimon.backends.linux import display_server
from daimon.backends.linux.login import find_desktop
from daimon.backends.linux.virtual import VirtualDesktop
from daimon.backends.linux.x11 import mend_authority
from daimon.model.diagnostics import ignoring
from daimon.model.errors import InvalidArguments, NoDesktop
from daimon.ports import Desktop


def open_found() -> Desktop:
    _adopt_login()
    return backends.open_desktop()


@contextlib.contextmanager
def virtual(
    size: tuple[int, int], program: Sequence[str], *, watch: bool, find: bool
) -> Iterator[Callable[[], Desktop]]:
    """Moves this process to a private desktop. Its questions still go to the person's own display."""
    if find:
        with ignoring(NoDesktop):  # questions are then refused
            _adopt_login()
    mend_authority()
    real = dict(os.environ)
    prompt = Dialog(f"{display_server()}.surface", real)
    with VirtualDesktop(size) as desktop:
        if watch:
            desktop.watch(real)
        try:
            if program:
                desktop.run(program)
        except OSError as error:
            raise InvalidArguments(f"--run could not start {program[0]!r}: {error.strerror}.") from None
        os.environ.clear()
        os.environ.update(desktop.env)
        yield lambda: replace(backends.open_desktop(), prompt=prompt, sign=None, login=real)


def _adopt_login() -> None:
    if not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
        os.environ.update(find_desktop())
