"""The environment of an application that Daimon starts."""

import os

_OF_THE_CLIENT = ("ELECTRON_RUN_AS_NODE", "ELECTRON_NO_ATTACH_CONSOLE", "CHROME_CRASHPAD_PIPE_NAME")
"""A client that is built on Electron leaves these. With the first, no Electron application opens a window."""


def inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _OF_THE_CLIENT}
