"""The `daimon` command, on the fake desktop."""

import contextlib
import functools
import importlib
import os
import threading
import time
from multiprocessing.connection import Client

import numpy as np

import daimon.backends
from daimon.model.errors import OcrUnavailable
from daimon.model.prompts import Answer
from daimon.model.system import Check
from daimon.model.windows import Frame
from daimon.ports import Desktop

_POLL_SECONDS = 0.01


class Remote:
    """Whatever a port doesn't define is the method of that name in the test process."""

    part = "world"
    lock = threading.Lock()

    def __init__(self, connection):
        self.connection = connection

    def __getattr__(self, method):
        return functools.partial(self.call, method)

    def call(self, method, *arguments, **named):
        with self.lock:
            self.connection.send((self.part, method, (*arguments, *named.values())))
            answer = self.connection.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer


class Screen(Remote):
    def capture(self, display, area):
        stack, shapes = self.scene()
        scale = int(display.scale)
        pixels = np.zeros((area.height * scale, area.width * scale), np.uint32)
        for rect, (red, green, blue) in shapes:
            if seen := rect.overlap(area):
                x, y, width, height = (value * scale for value in seen.moved(-area.x, -area.y))
                pixels[y : y + height, x : x + width] = red << 16 | green << 8 | blue
        return Frame(pixels.view(np.uint8).reshape(*pixels.shape, 4), tuple(stack))


class Input(Remote):
    def __init__(self, connection):
        super().__init__(connection)
        self.down = {}

    def keys(self, strokes):
        self.call("keys", strokes)
        for key, down in strokes:
            self.down[key] = down and ("keys", [(key, False)])

    def button(self, button, down, clicks=1):
        self.call("button", button, down, clicks)
        self.down[button, "button"] = down and ("button", button, False, 1)

    def let_go(self):
        for release in filter(None, self.down.values()):
            self.call(*release)

    @contextlib.contextmanager
    def typing(self, window):
        def type_text(text):
            self.call("type_text", text)
            time.sleep(_POLL_SECONDS)  # as a real desktop takes, so that typing can be interrupted

        yield type_text

    def watch_stop_key(self, pressed):
        def watch(seen):
            with contextlib.suppress(EOFError, ConnectionError):
                while True:
                    time.sleep(5 * _POLL_SECONDS)
                    if (count := self.stop_presses()) != seen:
                        seen = count
                        pressed()

        threading.Thread(target=watch, args=(self.stop_presses(),), daemon=True).start()


class Accessibility(Remote):
    part = "accessibility"

    def areas(self, window, element, words=""):
        return []

    def out_of_view(self, window, accept, seconds):
        return [element for element in self.offscreen(window) if accept(element.name)]

    def secret_fields(self, windows, wanted, seconds):
        def secrets(elements):
            return [e.bounds for e in elements if e.role == "password" or (wanted and wanted(e))]

        return {key: found and secrets(found) for key, found in self.showing(windows).items()}


class Ocr:
    def read(self, pixels, scale, wanted=""):
        raise OcrUnavailable("The fake desktop draws no letters. Use touche_find.")


class Clipboard(Remote):
    def origin(self):
        return self.clipboard_origin(os.getpid())

    def read(self):
        return self.clipboard_text()

    def write(self, text):
        self.swap_clipboard((text, os.getpid()))

    @contextlib.contextmanager
    def borrowed(self, text):
        before = self.swap_clipboard((text, os.getpid()))
        try:
            yield
        finally:
            self.swap_clipboard(before)


class Prompt(Remote):
    def ask(self, question, abandoned):
        deadline = time.monotonic() + question.seconds
        self.open_dialog()
        while not (self.dialog_answer() or abandoned() or time.monotonic() > deadline):
            time.sleep(_POLL_SECONDS)
        return self.close_dialog() or (Answer.DENIED if abandoned() else Answer.TIMED_OUT)


def open_desktop():
    link = Client(os.environ["FAKE_WORLD"], authkey=os.environ["FAKE_KEY"].encode())
    hands = Input(link)
    return Desktop(
        platform="linux",
        name=os.environ["FAKE_WORLD"],
        screen=Screen(link),
        windows=Remote(link),
        input=hands,
        accessibility=Accessibility(link),
        ocr=Ocr(),
        clipboard=Clipboard(link),
        launcher=Remote(link),
        prompt=Prompt(link),
        checks=lambda: [Check("desktop", True, "In memory")],
        close=hands.let_go,
    )


if __name__ == "__main__":
    daimon.backends.open_desktop = open_desktop
    importlib.import_module("daimon.cli").main()
