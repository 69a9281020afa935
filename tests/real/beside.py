"""A scripted person writes a letter in an editor that covers the screen, while Daimon does a task."""

import contextlib
import itertools
import threading

from tests.support.waiting import wait_for

_WORDS = ("the ", "quick ", "brown ", "fox ", "jumps ", "over ", "a ", "lazy ", "dog ")
_WAITING = "waits for the person to pause"


class Writer:
    def __init__(self, bench, path):
        self._bench, self._rig, self._path = bench, bench.rig, path
        self._words, self._paused = itertools.cycle(_WORDS), threading.Event()
        self.typed = ""
        self.pointer_moved = False

    def go_on(self):
        self._bench.l2.ok("main_activate", title=self._path.name)
        self._pointer, length = self._rig.pointer(), len(self.typed)
        self._paused.clear()
        self._thread = threading.Thread(target=self._write)
        self._thread.start()
        wait_for(lambda: len(self.typed) > length, "the person to type")

    def pause(self):
        if not self._paused.is_set():
            self.pointer_moved |= self._rig.pointer() != self._pointer
            self._paused.set()
            self._thread.join()

    def attend(self, step):
        """The step's reply. The person pauses only if the step waits for that."""
        server = self._bench.l2
        log = server.data / "logs" / "daimon.log"

        def waits():
            return log.read_text().count(_WAITING) if log.exists() else 0

        before, call = waits(), self._bench.start(server, step)
        wait_for(lambda: call.done() or waits() > before, "the step", 60)
        if not call.done():
            self.pause()
            call.result(60)
            self.go_on()
        return call.result()

    def saved(self):
        self.pause()
        self._rig.press("ctrl+s")
        with contextlib.suppress(AssertionError):
            wait_for(lambda: self._path.read_text().rstrip("\n") == self.typed)
        return self._path.read_text().rstrip("\n")

    def _write(self):
        while not self._paused.is_set():
            self._rig.type_as_person(word := next(self._words))
            self.typed += word


@contextlib.contextmanager
def writing(bench, home):
    (path := home / "letter.txt").write_text("")
    with bench.running("mousepad", "--disable-server", path, title=path.name):
        bench.l2.call("main_window_place", title=path.name, maximize=True)
        writer = Writer(bench, path)
        writer.go_on()
        try:
            yield writer
        finally:
            writer.pause()
