"""The pointer and keyboard of a RemoteDesktop session."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from daimon.backends.guardian import Guardian
from daimon.backends.linux.wayland.outputs import Output, Outputs
from daimon.backends.linux.wayland.parts import BIND_SECONDS, Keyboard, Manager, seat_is_complete
from daimon.backends.linux.wayland.portal import bus, keyboard
from daimon.backends.linux.wayland.portal.camera import source_of
from daimon.backends.linux.wayland.portal.keyboard import Event, Layouts
from daimon.backends.linux.wayland.portal.session import KEYBOARD_AND_POINTER, Consent, Session
from daimon.backends.linux.wayland.wire import Wire
from daimon.backends.linux.xkb import Keymap
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError, Failed, Unsupported
from daimon.model.geometry import Point
from daimon.model.keys import MODIFIERS, Stroke
from daimon.model.polling import poll

Call = tuple[str, str, *tuple[Any, ...]]
"""A method, the signature of its own arguments, and those."""

_BATCH = 32
_SHORT_TEXT = 32
"""Up to here, real keys come first. Each takes milliseconds through the portal."""
_OVERTAKE_SECONDS = 0.05
"""Keys may take a detour through the input method, which a commit doesn't."""
_ARRIVE_SECONDS = 1.0
_UNUSED_KEY = 240
_LOCKS = ("capslock", "numlock")


class PortalDevices:
    def __init__(self, wire: Wire, outputs: Outputs, consent: Consent, manager: Manager) -> None:
        self._wire = wire
        self._outputs = outputs
        self._consent = consent
        self._manager = manager
        self._session: Session | None = None
        self._layouts: Layouts | None = None
        self._held: dict[str, list[Event]] = {}
        self._buttons: set[int] = set()
        self._keyed_at = 0.0
        self._guardian = Guardian(f"{__package__}.release")
        self._down: dict[Call, None] = {}
        """The releases that are owed, in the order of pressing."""

    def prepare(self) -> None:
        session = self._consent.session()
        self._wire.sync()
        if session is self._session:
            return
        if session.devices & KEYBOARD_AND_POINTER != KEYBOARD_AND_POINTER:
            raise self._consent.give_up("The screen was shared without remote interaction.")
        self._session, self._held, self._buttons = session, {}, set()
        self.send([*reversed(self._down)])
        if not seat_is_complete(self._wire):
            # The compositor makes each device when it is first used.
            tap = [_call(Event(_UNUSED_KEY, down)) for down in (True, False)]
            self.send([("NotifyPointerMotion", "dd", 0.0, 0.0), *tap])
            time.sleep(BIND_SECONDS)
        self._layouts = Layouts(self._wire)

    def move(self, output: Output, point: Point) -> None:
        self._jump(output, point)
        if self._arrives(point, _ARRIVE_SECONDS / 4):
            return
        # A barrier, as at the end of a panel, stops even a jump. The pointer slides along it.
        for step in (output.bounds.centre, output.bounds.centre, point):
            self._jump(output, step)
        if not self._arrives(point, _ARRIVE_SECONDS):
            raise Failed("The pointer did not get there: an application or the person holds it. Try again.")

    def _jump(self, output: Output, point: Point) -> None:
        source = source_of(self._consent, self._outputs, output)
        place = output.to_layout(point)
        # Just short of the point's middle: a window may be shifted by part of one, to lie on whole pixels.
        x, y = place.x - output.layout.x + 0.45, place.y - output.layout.y + 0.45
        factor = self._manager.stream_unit(output)
        try:
            self._deliver([("NotifyPointerMotionAbsolute", "udd", source.node, x * factor, y * factor)])
        except bus.Rejected:
            swallowed()
            # Some portals refuse a place beyond the stream's size in points, though GNOME reads it in pixels.
            near = ("NotifyPointerMotionAbsolute", "udd", source.node, x, y)
            self.send([near, ("NotifyPointerMotion", "dd", x - x / factor, y - y / factor)])

    def _arrives(self, point: Point, seconds: float) -> bool:
        return poll(lambda: self._manager.pointer() in (None, point), seconds)

    def button(self, code: int, down: bool) -> None:
        if down != (code in self._buttons):
            self._buttons ^= {code}
            self.send([("NotifyPointerButton", "iu", code, int(down))])

    def scroll(self, right: int, down: int) -> None:
        step = self._manager.notch
        turns = [
            (axis, step if n > 0 else -step) for axis, n in enumerate((down, right)) for _ in range(abs(n))
        ]
        self.send([("NotifyPointerAxisDiscrete", "ui", *turn) for turn in turns])

    def keys(self, strokes: Sequence[Stroke]) -> None:
        held = dict(self._held)
        events: list[Event] = []
        keymap, state = self._keyboard() if any(down for _, down in strokes) else (None, None)
        for name, down in strokes:
            if not down:
                events += keyboard.release(held.pop(name, []))
            elif keymap and name not in held:
                pressed = keyboard.press(keymap, state, name, keyboard.is_shortcut(held))
                if not pressed and len(name) == 1 and not held and strokes == [(name, True), (name, False)]:
                    return self.type(name)
                if not pressed:
                    raise Unsupported("The keyboard layout has no such key. For text, use main_type.")
                # A Shift that is already down stays so.
                already = {event for others in held.values() for event in others}
                held[name] = [event for event in pressed if event not in already]
                if keyboard.needs_num_lock(keymap, state, name):
                    self._press(events)
                    events = []
                    with self._switched("numlock", keyboard.tap(keymap, state, ["numlock"]) or []):
                        self._press(held[name])
                else:
                    events += held[name]
        self._held = held
        lock = next((name for name in _LOCKS if {(name, True), (name, False)} <= {*strokes}), None)
        return self._switch(lock, events) if lock else self._press(events)

    def type(self, text: str) -> None:
        ours = [event for name in MODIFIERS for event in self._held.get(name, [])]
        self._press(keyboard.release(ours))
        try:
            self._type(text)
        finally:
            self._press(ours)

    def close(self) -> None:
        events = [event for pressed in self._held.values() for event in keyboard.release(pressed)]
        buttons: list[Call] = [("NotifyPointerButton", "iu", code, 0) for code in self._buttons]
        self._held, self._buttons = {}, set()
        with ignoring(DaimonError):
            self.send([*map(_call, events), *buttons])

    def _type(self, text: str) -> None:
        keymap, state = self._keyboard()
        events = keyboard.tap(keymap, state, text)
        disturbed = state and (state.held or state.composing)
        caps = keyboard.is_on(state, "capslock")
        if state and (not events or disturbed or caps or len(text) > _SHORT_TEXT):
            time.sleep(max(0.0, self._keyed_at + _OVERTAKE_SECONDS - time.monotonic()))
            if self._manager.commit(text):
                return
        if not events:
            raise Unsupported(
                "The keyboard layout lacks some of these characters, and no text field here takes them "
                "another way. Use main_fill, or main_clipboard and paste, or switch the layout."
            )
        if disturbed:
            raise Unsupported(
                "A modifier is held or an input method is on, so keys would write something else. "
                "Ask the person to let go or to switch it off, or use main_fill."
            )
        tap = keyboard.tap(keymap, state, ["capslock"]) if caps else []
        if tap is None:
            raise Unsupported("Caps Lock is on, and has no key. Ask the person to switch it off.")
        with self._switched("capslock", tap):
            self._press(events)

    @contextlib.contextmanager
    def _switched(self, lock: str, tap: Sequence[Event]) -> Iterator[None]:
        self._switch(lock, tap)
        try:
            yield
        finally:
            self._switch(lock, tap)

    def _switch(self, lock: str, tap: Sequence[Event]) -> None:
        """The shell reports a lock late, and the next key is planned by its report."""
        before = self._manager.keyboard() if tap else None
        self._press(tap)
        if before:
            was_on = keyboard.is_on(before, lock)
            poll(lambda: keyboard.is_on(self._manager.keyboard(), lock) != was_on, _ARRIVE_SECONDS)

    def _keyboard(self) -> tuple[Keymap, Keyboard | None]:
        assert self._layouts
        return self._layouts.now(), self._manager.keyboard()

    def _press(self, events: Sequence[Event]) -> None:
        try:
            self.send([_call(event) for event in events])
        except DaimonError:
            # Some key may be down. Where ending the session does not let go of it, the next one does.
            self._consent.drop()
            raise
        if events:
            self._keyed_at = time.monotonic()

    def send(self, calls: Sequence[Call]) -> None:
        try:
            self._deliver(calls)
        except bus.Rejected:
            raise self._consent.give_up("The desktop no longer takes Daimon's input.") from None

    def _deliver(self, calls: Sequence[Call]) -> None:
        for start in range(0, len(calls), _BATCH):
            assert self._session
            batch = calls[start : start + _BATCH]
            self._owe(batch, pressed=True)
            self._consent.run(_call_each(self._session, batch))
            self._owe(batch, pressed=False)

    def _owe(self, calls: Sequence[Call], *, pressed: bool) -> None:
        """Before they are sent, all that they press is owed. Afterwards, only what they leave down."""
        if self._manager.lets_go:
            return
        for method, signature, *arguments in (call for call in calls if call[1] == "iu"):
            release = (method, signature, arguments[0], 0)
            if arguments[1]:
                self._down[release] = None
            elif not pressed:
                self._down.pop(release, None)
        self._guardian.watch({"calls": [*reversed(self._down)]})


async def _call_each(session: Session, calls: Sequence[Call]) -> None:
    # One at a time: the portal serves calls on several threads, which would swap them.
    for method, signature, *arguments in calls:
        name = f"{bus.REMOTE_DESKTOP}.{method}"
        await bus.call(session.bus, name, "oa{sv}" + signature, session.handle, {}, *arguments)
    # The portal answers before it is answered itself.
    for peer, path, interface in session.relays:
        await bus.call(
            session.bus, "org.freedesktop.DBus.Properties.GetAll", "s", interface, peer=peer, path=path
        )
    if session.ended:
        raise bus.Rejected


def _call(event: Event) -> Call:
    return (
        "NotifyKeyboardKeysym" if event.symbolic else "NotifyKeyboardKeycode",
        "iu",
        event.code,
        int(event.down),
    )
