"""The pointer and the keyboard, through XTEST."""

from __future__ import annotations

import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from daimon.backends.guardian import Guardian
from daimon.backends.linux import processes
from daimon.backends.linux.x11.channel import Channel
from daimon.backends.linux.x11.connection import Connection, answer, numbers_in
from daimon.backends.linux.x11.devices import Devices
from daimon.backends.linux.x11.input_method import is_composing
from daimon.backends.linux.x11.keyboard import Keyboard, Touched
from daimon.backends.linux.x11.pings import ping_request
from daimon.backends.linux.x11.pointer import BUTTONS, DOWN, LEFT, RIGHT, UP, Pointer
from daimon.backends.linux.x11.raw_input import RawInput, idle_seconds
from daimon.backends.linux.x11.spare_keys import exchange
from daimon.backends.linux.x11.tracker import Tracker
from daimon.backends.linux.x11.watcher import Watcher
from daimon.backends.linux.x11.windows import X11Windows
from daimon.backends.scrolling import notches
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Failed, NotAnswering, Unsupported
from daimon.model.geometry import Point
from daimon.model.keys import Stroke
from daimon.model.windows import Window, WindowKind
from daimon.ports import Button

_PING_EVERY = 25
"""Characters. Each answer shows that a slow application is getting on."""
_PATIENCE_SECONDS = 2.5
_IDLE_SECONDS = 0.05


class _Hands:
    def __init__(self, devices: Devices, keyboard: Callable[[Devices], Keyboard]) -> None:
        self.link, self.devices = devices.link, devices
        self.keyboard = keyboard(self.devices)
        self.pointer = Pointer(self.devices)

    def await_manager(self) -> None:
        if not self.pointer.manager_keeps_up():
            raise NotAnswering("The window manager is not answering, so nothing was clicked. Try again.")


class X11Input:
    def __init__(self, display: str, watcher: Watcher, windows: X11Windows) -> None:
        self._display = display
        self._watcher = watcher
        self._windows = windows
        self._touched = Touched({}, {}, {})
        self._guardian = Guardian(__name__)
        self._guarded: Mapping[str, object] = self._touched.state()
        self._typing = 0
        self._raw = raw = RawInput(display)
        keyboard = functools.partial(Keyboard, touched=self._touched, own=raw.typed, guard=self._guard)
        self._channel = Channel(display, lambda link: _Hands(Devices(link, raw.sent.append), keyboard))

    def check(self, window: Window | None) -> None:
        self._channel.call(lambda hands: hands.link.sync())
        is_grabbed = self._watcher.call(lambda view: view.scene.keyboard_grabbed())
        if is_grabbed and (self._watcher.call(_is_locked) or self._is_under_prompt(window)):
            raise Failed(
                "The screen is locked, or a prompt holds the keyboard. Ask the person to deal with it."
            )

    def pointer(self) -> Point:
        return self._channel.call(lambda hands: hands.pointer.position())

    def move(self, point: Point) -> None:
        if not self._channel.call(lambda hands: hands.pointer.move(point)):
            raise Failed(
                "The pointer can't go there: an application holds it, or the person is moving it. Try again."
            )

    def button(self, button: Button, down: bool, clicks: int = 1) -> None:
        def job(hands: _Hands) -> None:
            held = self._touched.buttons
            number = held.get(button) or hands.pointer.physical(BUTTONS[button])[0]
            if down:
                hands.await_manager()
                held[button] = number
                self._guard(self._touched.state())
            hands.link.send([hands.devices.button(number, down)])
            hands.link.sync()
            if not down and held.pop(button, 0):
                self._guard(self._touched.state())
                if not hands.pointer.released(BUTTONS[button]):
                    raise NotAnswering("The desktop is holding the click back. It may land late: look first.")

        self._channel.call(job)

    def scroll(self, dx: int, dy: int) -> None:
        turns = {UP if dy > 0 else DOWN: abs(notches(dy)), RIGHT if dx > 0 else LEFT: abs(notches(dx))}
        wheels = [wheel for wheel, count in turns.items() for _ in range(count)]

        def job(hands: _Hands) -> None:
            numbers = hands.pointer.physical(*wheels)
            hands.await_manager()
            hands.link.send([hands.devices.button(one, down) for one in numbers for down in (True, False)])
            hands.link.sync()

        self._channel.call(job)

    def keys(self, strokes: Sequence[Stroke]) -> None:
        if self._channel.call(lambda hands: hands.keyboard.press(strokes)):
            window = self._active()
            try:
                if window and self._windows.listener(window):
                    self._require(self._windows.responds(window, _PATIENCE_SECONDS))
                else:
                    self._await_idle(window, 1)
            finally:
                self._give_back()

    @contextlib.contextmanager
    def typing(self, window: Window | None) -> Iterator[Callable[[str], None]]:
        if self._channel.call(lambda hands: is_composing(self._display, _xim_runs(hands.link))):
            raise Unsupported(
                "An input method is on, and would turn these keys into other text. Use main_fill, paste "
                "with main_clipboard, or ask the person to switch to a plain layout."
            )
        window = window or self._active()
        listener = self._windows.listener(window) if window else None

        def type_text(text: str) -> None:
            while text:
                text = text[self._type_some(text, window, listener) :]

        self._typing += 1
        try:
            yield type_text
        finally:
            self._typing -= 1
            self._give_back()

    def idle_seconds(self) -> float | None:
        return self._channel.call(lambda hands: idle_seconds(hands.link))

    def foreign_seconds(self) -> float:
        # A program that warps the pointer makes no raw event.
        warped = self._channel.call(lambda hands: hands.pointer.was_taken())
        return 0 if warped else self._raw.foreign_seconds()

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._raw.watch_stop_key(pressed)

    def close(self) -> None:
        self._raw.close()
        state = self._touched.state()
        # If the server doesn't answer now, the guardian tries again.
        with ignoring(DaimonError):
            if any(state.values()):
                self._channel.call(lambda hands: _undo(hands.devices, state))
                self._touched.keys, self._touched.buttons, self._touched.loans = {}, {}, {}
                self._guard(self._touched.state())
        self._channel.close()

    def _is_under_prompt(self, window: Window | None) -> bool:
        """With no menu or drag to explain a grab, it is the front application's, as for a password."""
        showing = [each for each in self._windows.stack() if not each.minimized]
        if window is None or self._touched.buttons or any(each.kind is WindowKind.MENU for each in showing):
            return False
        top = next((each for each in showing if each.kind in (WindowKind.NORMAL, WindowKind.DIALOG)), window)
        return window.kind in (WindowKind.NORMAL, WindowKind.DIALOG) and top.pid != window.pid

    def _type_some(self, text: str, window: Window | None, listener: int | None) -> int:
        def job(hands: _Hands) -> int:
            pings = [ping_request(hands.link, listener, token) for token in answers] if listener else []
            return hands.keyboard.type_some(text, pings, _PING_EVERY)

        if self._touched.loans:
            self._keep_pace()
        with self._watcher.pongs.awaited(math.ceil(len(text) / _PING_EVERY)) as answers:
            count = self._channel.call(job)
            if listener:
                for answered in list(answers.values())[: math.ceil(count / _PING_EVERY)]:
                    self._require(self._windows.heard(listener, answered, _PATIENCE_SECONDS))
            elif self._touched.loans:
                self._await_idle(window, count)
        return count

    def _await_idle(self, window: Window | None, keys: int) -> None:
        """With no ping, a process that has stopped waking is the best sign that it has read its keys."""
        pid = window.pid if window else 0
        deadline = time.monotonic() + _PATIENCE_SECONDS * math.ceil(keys / _PING_EVERY / 2)
        while time.monotonic() < deadline:
            before = processes.wakeups(pid)
            time.sleep(_IDLE_SECONDS if before else 5 * _IDLE_SECONDS)
            if processes.wakeups(pid) == before and not (
                processes.is_working(pid) or processes.is_pausing(pid)
            ):
                break
        self._require(not processes.is_stopped(pid))

    def _require(self, answered: bool) -> None:
        if not answered:
            raise NotAnswering(
                "The application stopped answering while keys were sent. Some may arrive late or not at all: "
                "read the field before typing again."
            )

    def _active(self) -> Window | None:
        return next((window for window in self._windows.stack() if window.active), None)

    def _give_back(self) -> None:
        if self._touched.loans and not self._typing:
            self._keep_pace()
            self._channel.call(lambda hands: hands.keyboard.give_back())

    def _keep_pace(self) -> None:
        """A window manager takes long over each change of keymap, and holds clicks back until it is done."""
        self._channel.call(lambda hands: hands.pointer.manager_keeps_up())

    def _guard(self, state: Mapping[str, object]) -> None:
        if state != self._guarded:
            self._guarded = state
            self._guardian.watch({**state, "display": self._display} if any(state.values()) else {})


def let_go(state: Mapping[str, Any]) -> None:
    """The guardian's part."""
    with ignoring(DaimonError):
        Channel(state["display"], Devices).call(lambda devices: _undo(devices, state), seconds=60)


def _undo(devices: Devices, state: Mapping[str, Any]) -> None:
    link = devices.link
    link.send([devices.key(code, False) for code in reversed(state["keys"])])
    if state["buttons"] and (escape := devices.keymap.find("escape", 0)):
        # So that a drag drops nothing.
        link.send([devices.key(escape[0].code, down) for down in (True, False)])
    link.send([devices.button(number, False) for number in state["buttons"]])
    # A kill in the middle of an exchange leaves two candidates for a keycode.
    for loans in (dict(state["loans"]), dict(reversed(state["loans"]))):
        exchange(devices, loans, {})
    link.sync()


def _xim_runs(link: Connection) -> bool:
    return bool(numbers_in(answer(link.get(link.root, "XIM_SERVERS"))))


def _is_locked(view: Tracker) -> bool:
    """A locker covers the whole screen, round the window manager, and takes the keyboard."""
    view.refresh()
    size = view.link.core.GetGeometry(view.link.root).reply()
    covered = sum(
        window.bounds.area
        for top, window in view.windows.items()
        if view.scene.tops[top].popup and not window.minimized and window.kind != WindowKind.TOOLTIP
        if window.owner is None
    )
    return bool(covered >= 0.5 * size.width * size.height)
