"""A path that a model gives, checked without touching anything but the local disk."""

import os
import re
import sys

from daimon.model.errors import InvalidArguments


def existing_path(text: str, wants: str, *, folder: bool = True) -> str:
    """`wants` begins the error's sentence."""
    path = os.path.expanduser(text)
    # Windows offers the person's credentials to a share as soon as it is asked whether a file exists.
    local = os.path.isabs(path) and (sys.platform != "win32" or re.match(r"[A-Za-z]:[\\/]", path))
    if not (local and path.isprintable() and (os.path.exists if folder else os.path.isfile)(path)):
        raise InvalidArguments(
            f"{wants} the absolute path of a file that exists, and not on a network share."
        )
    return path
