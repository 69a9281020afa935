"""The clipboard's contents would end with the server, so a small process keeps them until the next copy."""

import base64
import json
import os
import subprocess
import sys
from collections.abc import Sequence

import xcffib

from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.selection import Offer, Selection
from daimon.model.diagnostics import ignoring


def hand_over(display: str, selection: Selection, names: Sequence[str]) -> None:
    """`names` are those of the application whose copy it was."""
    offers = {
        target: (*offer[:2], base64.b64encode(offer.data).decode())
        for target, offer in selection.contents.items()
    }
    with ignoring(OSError, subprocess.TimeoutExpired):
        clipboard_keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, display, str(selection.window)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        )
        clipboard_keeper.communicate(json.dumps([offers, names]).encode(), timeout=5)


def _keep(display: str, previous_owner: int) -> None:
    offers, names = json.load(sys.stdin.buffer)
    selection = Selection(Connection(display))
    with selection.link.grabbed():
        if selection.owner() != previous_owner:
            return
        contents = {
            target: Offer(kind, bits, base64.b64decode(data)) for target, (kind, bits, data) in offers.items()
        }
        selection.hold(contents, names)
    # The parent's exit tells the server that it may go, and leaves it no zombie.
    if os.fork():
        os._exit(0)
    os.close(sys.stdout.fileno())
    with ignoring(xcffib.ConnectionException):
        selection.serve()
        while selection.contents:
            selection.link.wait(None)
            selection.serve()


if __name__ == "__main__":
    _keep(sys.argv[1], int(sys.argv[2]))
