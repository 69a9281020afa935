"""The person at the desktop, who answers the confirmation dialog."""

import contextlib
import threading
from functools import partial

from tests.support.waiting import wait_for


class Typist:
    def __init__(self, press):
        self.count = 0
        self._paused = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[press])
        self._thread.start()

    def go_on(self, keys):
        goal = self.count + keys
        wait_for(lambda: self.count >= goal, "the person to type")

    def pause(self):
        self._paused.set()
        self._thread.join()

    def _run(self, press):
        while not self._paused.wait(0.06):
            press()
            self.count += 1


class Person:
    def __init__(self, rig):
        self.rig = rig
        self.press = partial(self._do, rig.press)
        self.click = partial(self._do, rig.click)

    def _do(self, act, *arguments, **named):
        self.rig.as_person = True
        try:
            act(*arguments, **named)
        finally:
            self.rig.as_person = False

    @contextlib.contextmanager
    def typing(self, key):
        """Presses one key again and again, until the block ends."""
        typist = Typist(partial(self.press, key))
        try:
            typist.go_on(1)
            yield typist
        finally:
            typist.pause()

    def wait_asked(self, call):
        """`call` is a call in flight, from `Server.start`."""
        wait_for(lambda: call.done() or self.rig.asking(), "the confirmation dialog")
        assert not call.done(), f"Nobody was asked: {call.result()}"

    def allow(self, call):
        """Returns the call's reply."""
        # The dialog ignores this for its first half second.
        return self._answer(call, "cmd+a" if self.rig.platform == "macos" else "alt+a")

    def deny(self, call, key="escape"):
        # It works at once. A second press, as a slow dialog closes, would reach the application.
        return self._answer(call, key, 10)

    def _answer(self, call, chord, patience=0.6):
        self.wait_asked(call)
        for _ in range(int(30 / patience)):
            self.rig.press(chord)
            if self._closes_within(patience):
                return call.result(60)
        raise AssertionError(f"The dialog ignores {chord}")

    def _closes_within(self, seconds):
        try:
            return wait_for(lambda: not self.rig.asking(), seconds=seconds)
        except AssertionError:
            return False
