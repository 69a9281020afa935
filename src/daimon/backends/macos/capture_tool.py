"""Captures with the system's `screencapture` program, when ScreenCaptureKit would not answer.

Of two processes that run the same Python, the framework answers only the first to use it, until that ends.
"""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from PIL import Image

from daimon.model.diagnostics import ignoring
from daimon.model.errors import CaptureFailed
from daimon.model.geometry import Rect

PROGRAM = "/usr/sbin/screencapture"
_SECONDS = 5


@cache
def _lock() -> FileLock:
    # Not the temporary folder, whose name some clients withhold.
    return FileLock(Path.home() / "Library/Caches/Daimon/capture.lock", blocking=False, thread_local=False)


def has_the_framework() -> bool:
    """Takes it if no other Daimon has it, and keeps it until this process ends."""
    if not _lock().is_locked:
        with ignoring(OSError):  # a time-out is one too
            _lock().acquire()
    return _lock().is_locked


def capture(area: Rect, size: tuple[int, int]) -> NDArray[np.uint8]:
    """The program writes only to a file, which lies in a private folder until it has been read."""
    try:
        with tempfile.TemporaryDirectory(prefix="daimon-") as folder:
            file = Path(folder, "screen.png")
            command = [PROGRAM, "-x", "-t", "png", "-R" + ",".join(map(str, area)), str(file)]
            subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=True
            )
            with Image.open(file) as image:
                if image.size != size:
                    raise CaptureFailed("macOS gave a picture of another size than was asked. Try again.")
                data = bytearray(image.convert("RGBA").tobytes("raw", "BGRA"))
    except (OSError, subprocess.SubprocessError) as error:
        raise CaptureFailed("macOS gave no picture of the screen. Try again.") from error
    return np.frombuffer(data, np.uint8).reshape(size[1], size[0], 4)
