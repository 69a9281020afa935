"""How the programs in this folder, which run on the system's Python, talk to a test."""

import json
import os
import sys

QUESTION = "Delete 3 files permanently?"


def say(effect):
    print(json.dumps(effect), flush=True)


def obey(names):
    """Runs one line of input."""
    line = sys.stdin.readline()
    if not line:
        os._exit(0)
    exec(line, names)
    say(None)
    return True
