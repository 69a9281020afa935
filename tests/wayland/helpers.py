import subprocess
from pathlib import Path

import numpy as np

from tests.conformance.helpers import TINT
from tests.support.waiting import wait_for


def active(ports, stage):
    return wait_for(lambda: next((w for w in ports.windows.stack() if w.active and w.pid == stage.pid), None))


def write(ports, stage, text):
    with ports.input.typing(active(ports, stage)) as typed:
        for start in range(0, len(text), 200):
            typed(text[start : start + 200])


def chord(ports, *keys):
    ports.input.keys([*((key, True) for key in keys), *((key, False) for key in reversed(keys))])


def leaked(snapshot):
    """How many pixels have the hue of the vault and the note, even faded or blended."""
    red, green, blue = snapshot.pixels.astype(int).transpose(2, 0, 1)
    return int(((red - green > 30) & (blue - green > 30) & (abs(red - blue) < 25)).sum())


def all_tint(snapshot):
    return bool(np.all(snapshot.pixels == TINT))


def open_note(rig, version):
    """See note.py."""
    script = Path(__file__).with_name("note.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    note = rig.desktop.run(["/usr/bin/python3", script, version], **pipes)
    rig.content("Note")
    return note


def consented(server):
    """Returns once the server can see. The rig answers the portal's dialog, which may take a while."""
    wait_for(
        lambda: "is asking" not in (got := server.call("vue_snapshot")).text and got, "consent", 60
    ).expect("ok")
