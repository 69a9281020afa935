"""The dialog, the sign, the flags and the Credential Manager."""

import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import win32cred
import win32gui

from daimon.model import sign
from daimon.model.places import Site
from daimon.model.prompts import DIALOG_TITLE, Answer, Question
from daimon.store.keystore import KeyStore, Stored
from daimon.store.lock import Flag
from tests.support.waiting import wait_for


def test_a_question_takes_no_key_from_the_person(rig, ports, stage):
    question = Question((("Target", "R&D"),), "", 40, person_at=time.monotonic(), elsewhere=True)
    typed, abandoned = [], []

    def write():
        rig.press("x")
        typed.append("x")

    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ports.prompt.ask, question, lambda: bool(abandoned))
        try:
            wait_for(
                lambda: write() or any(w.title == DIALOG_TITLE for w in ports.windows.stack()), seconds=40
            )
            write()
            wait_for(rig.asking, "the dialog to take the keyboard in the pause")
            texts = []
            win32gui.EnumChildWindows(
                win32gui.GetForegroundWindow(),
                lambda hwnd, _: texts.append(win32gui.GetWindowText(hwnd)),
                None,
            )
            assert {"Target: R&D.", "Allow (Alt+A)"} <= set(texts)
            write()
            stage.wait_value("name", "".join(typed))
            wait_for(rig.asking, "the dialog to take the keyboard again")
            rig.press("alt+a")
            assert answer.result(15) is Answer.ALLOWED
        finally:
            abandoned.append(True)


def test_the_sign_shows_and_is_in_nobodys_way(ports, stage):
    display = ports.screen.displays()[0]
    place, before = sign.place_on(display), [window.id for window in ports.windows.stack()]

    def is_up():
        return tuple(ports.screen.capture(display, place).pixels[2, 2, 2::-1]) == sign.COLOUR

    ports.sign.show(display, place, "Acting")
    try:
        wait_for(is_up, "the sign")
        assert [window.id for window in ports.windows.stack()] == before
        assert win32gui.GetClassName(win32gui.WindowFromPoint(tuple(place.centre))) != sign.NAME
        stage.wait_active()
    finally:
        ports.sign.hide()
    wait_for(lambda: not is_up(), "the sign to go")


def test_a_flag():
    name = secrets.token_hex()
    ours, theirs = Flag("test", name), Flag("test", name)
    assert (theirs.is_up(), ours.take(), theirs.is_up(), theirs.take()) == (False, True, True, False)
    ours.drop()
    assert not theirs.is_up()


def test_a_replaced_secret_leaves_no_copy():
    store, name = KeyStore(), f"test-{secrets.token_hex(4)}"
    try:
        for value in ("first", "secönd"):
            store.set(name, Stored(Site("bank.example"), value))
        assert store.get(name) == Stored(Site("bank.example"), "secönd")
        assert len([item for item in win32cred.CredEnumerate() if name in item["TargetName"]]) == 1
    finally:
        assert store.remove(name)
