"""Gives a file to a page's file input, through the chooser that it opens."""

import os
import time
from dataclasses import replace

from daimon.guard.verdict import irreversible, worst
from daimon.hands import aiming
from daimon.hands.device import Device
from daimon.hands.gestures import pointer
from daimon.hands.gestures.fill.field import Field
from daimon.model import timing
from daimon.model.errors import Failed
from daimon.model.keys import Chord
from daimon.model.windows import Window, WindowKind
from daimon.policy.chords import shortcut
from daimon.touch.target import Target

# Each gives the keyboard to a field that takes a whole path.
_TO_PATH = {"linux": Chord("l", frozenset({"ctrl"})), "windows": Chord("n", frozenset({"alt"}))}
_TO_PATH["macos"] = Chord("g", frozenset({"cmd", "shift"}))


def fill_upload(field: Field, path: str) -> None:
    """The person is asked once, about this file and this page, before the chooser opens."""
    runner = field.runner
    click = pointer.click_step(runner, lambda: aiming.control_at(runner, field.spot))
    upload = irreversible("it gives a file to a page, which may send it at once", path)

    def send(device: Device, target: Target) -> None:
        click.send(device, target)
        _choose(field, device, _await_chooser(field, target), path)

    began = time.monotonic()
    runner.run(replace(click, action="upload", judge=lambda at: worst(upload, click.judge(at)), send=send))
    # A long name is shortened in the middle.
    name = os.path.basename(path)[:8]
    if not runner.call.poll(lambda: any(name in e.name + e.value for e in field.showing()), timing.RESPONSE):
        page = runner.desktop.pages(field.window, began)
        if page is not None and page.changed < began:
            raise Failed("The file was chosen, but the page shows no sign of having it. See touche_tree.")
        field.report["read_back"] = "not possible here"


def _await_chooser(field: Field, before: Target) -> Window:
    runner = field.runner

    def opened() -> Window | None:
        active = runner.probe.scene().active
        return active if active and not before.scene.by_id(active.id) else None

    if (chooser := runner.call.poll(opened, timing.LOADING)) is None:
        raise Failed("The button was clicked, but opened no file chooser. See touche_tree for what it did.")
    scene = runner.probe.scene()
    scene.require_open(chooser)
    if chooser.kind is not WindowKind.DIALOG and chooser.owner is None:
        raise Failed("The button opened a window that is no file chooser. See touche_windows.")
    runner.probe.settled(chooser)
    return chooser


def _choose(field: Field, device: Device, chooser: Window, path: str) -> None:
    runner, platform = field.runner, field.runner.desktop.platform

    def is_open() -> bool:
        return runner.probe.scene().by_id(chooser.id) is not None

    def send(*chords: Chord) -> None:
        runner.probe.settled(chooser)
        active = runner.probe.scene().active
        if active is None or chooser.id not in (active.id, active.owner if platform == "macos" else None):
            raise Failed("The file chooser lost the keyboard, and may still be open. See touche_windows.")
        device.press_keys(*chords)

    send(_TO_PATH[platform])
    send(shortcut("a", platform))
    with device.typing(chooser) as type_text:
        for start in range(0, len(path), 200):
            type_text(path[start : start + 200])
    # Chromium's own chooser on Linux, which has no tree, cancels on Return.
    is_bare = platform == "linux" and not runner.surveyor.focus_in(chooser)
    accept = Chord("o", frozenset({"alt"})) if is_bare else Chord("return")
    # A chooser drops that key until it has looked the name up. On macOS the first only closes a sheet.
    for _ in range(3):
        send(accept)
        if runner.call.poll(lambda: not is_open(), timing.RESPONSE):
            return
    send(Chord("escape"))
    raise Failed("The chooser would not take that file, and was cancelled. The page may want another type.")
