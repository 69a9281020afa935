"""The person at the desktop, who answers the confirmation dialog."""

from functools import partial

from tests.support.waiting import wait_for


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

    def wait_asked(self, call):
        """`call` is a call in flight, from `Server.start`."""
        wait_for(lambda: call.done() or self.rig.asking(), "the confirmation dialog")
        assert not call.done(), f"Nobody was asked: {call.result()}"

    def allow(self, call):
        """Returns the call's reply."""
        # The dialog ignores this for its first half second.
        return self._answer(call, "cmd+a" if self.rig.platform == "macos" else "alt+a")

    def deny(self, call, key="escape"):
        return self._answer(call, key)

    def _answer(self, call, chord):
        self.wait_asked(call)
        for _ in range(50):
            self.rig.press(chord)
            if self._closes_within(0.6):
                return call.result(60)
        raise AssertionError(f"The dialog ignores {chord}")

    def _closes_within(self, seconds):
        try:
            return wait_for(lambda: not self.rig.asking(), seconds=seconds)
        except AssertionError:
            return False
