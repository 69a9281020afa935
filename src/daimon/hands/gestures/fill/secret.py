"""Enters a stored secret: only in its own place, only where it is hidden, and never by the clipboard."""

from dataclasses import replace

from daimon.hands import asking
from daimon.hands.device import Device
from daimon.hands.gestures import keyboard
from daimon.hands.gestures.fill.behind import keys_to_its_window
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.fill.text import select_all
from daimon.hands.locating import Address, locate
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State
from daimon.model.errors import (
    DaimonError,
    Failed,
    InvalidArguments,
    Refused,
    Unsupported,
    midway,
)
from daimon.model.keys import Chord
from daimon.model.roles import FILLABLE
from daimon.policy import places
from daimon.store.keystore import KeyStore, Stored
from daimon.touch.target import Target

_SECONDS_TO_ENTER = 10
_MOST_PIECES = 64
_MOST_LISTED = 30
_SHORTEST_KNOWN = 6
_HAND_OVER = "Or hand the step to the person, with vue_wait(person)."
_SHOWS = (
    f"That field would show the secret. Name a password field, and hide it if it is revealed. {_HAND_OVER}"
)
_UNSEEN = f"Nothing tells that this field hides its text. The window has no tree there. {_HAND_OVER}"
_ELSEWHERE = (
    "The secret belongs to another site or application than this field does. The page may be a look-alike, "
    "or hold a frame from another host. Tell the person, and don't try another way."
)


def fill_secret(runner: Runner, address: Address, name: str) -> Result:
    def find() -> tuple[Field, Target]:
        spot = locate(runner, replace(address, among=FILLABLE))
        if not spot.lineage:
            raise Refused(_UNSEEN)
        return (field := Field(runner, spot)), field.aim()

    stored = _fetch(runner, name)
    runner.hands.settling.await_page(runner.call)
    field, target = runner.patiently(find)
    runner.probe.verify(target, address.claim)
    entry = _Entry(field, name, stored)
    entry.require_fit(target)
    entry.require_consent(target)
    entry.enter()
    return done("fill", target, secret=name)


def _fetch(runner: Runner, name: str) -> Stored:
    def check() -> None:
        runner.proceed()
        if runner.call.seconds_left < _SECONDS_TO_ENTER:
            raise Failed("The key store did not answer. Ask the person to unlock it, then retry.")

    store = KeyStore(runner.desktop.login, check)
    if stored := store.get(name):
        return stored
    known = ", ".join(store.names()[:_MOST_LISTED]) or "none"
    raise InvalidArguments(
        f"No secret has that name. Stored: {known}. The person adds one with `daimon secret set`. "
        + _HAND_OVER
    )


class _Entry:
    def __init__(self, field: Field, name: str, stored: Stored) -> None:
        self._field, self._runner, self._name, self._stored = field, field.runner, name, stored
        self._action = f"enter the secret {name}"

    def require_fit(self, target: Target) -> Target:
        window, lineage = target.window, target.lineage
        if not (window and places.is_in(self._stored.place, window, lineage)):
            raise Refused(_ELSEWHERE)
        if lineage[-1].role is not Role.PASSWORD:
            raise Refused(_SHOWS)
        if State.EDITABLE not in lineage[-1].states:
            raise Failed("That field is read-only. Look for what unlocks it.")
        return target

    def require_consent(self, target: Target) -> None:
        """Once for each secret and site, at any ceiling. The same site without encryption is another."""
        site, gate = places.site_around(target.lineage), self._runner.hands.gate
        use = self._name, self._stored.place, site
        if use not in gate.allowed_secrets:
            facts = {
                "Action": f"Enter your stored secret “{self._name}”, which the assistant never sees",
                "Why": "This is its first use here. Later uses won't ask, until the assistant's server ends.",
                "Warning": "This page is not encrypted." if site and places.is_exposed(site) else "",
            }
            asking.allow(self._runner, target, self._action, facts)
            gate.allowed_secrets.add(use)

    def enter(self) -> None:
        field, value = self._field, self._stored.value
        self._runner.hands.gate.settings.withhold(value)
        step = Step(self._action, lambda: self.require_fit(field.aim()), self._send)
        with keys_to_its_window(field, field.spot.lineage[-1], value):
            self._runner.run(replace(step, works_behind=lambda target: not field.in_page))

    def _send(self, device: Device, target: Target) -> None:
        field, entry, sharing = self._field, target.lineage[-1], self._runner.sharing
        if sharing.in_background and not sharing.is_addressing:
            return self._set_behind(device, entry)
        field.focus(device, entry)
        select_all(field, entry, device)
        self._require_focus(entry)
        if self._length(entry):
            device.press_keys(Chord("backspace"))
            self._await_length(entry, 0)
        try:
            self._write(device, entry)
        except DaimonError as error:
            raise midway(error, self._erase(device, entry)) from None
        return None

    def _set_behind(self, device: Device, entry: Element) -> None:
        value = self._stored.value
        with ignoring(Unsupported):
            device.set_text(entry, value)
            self._runner.hands.attention.owed_focus[self._field.window.id] = entry
            try:
                return self._await_length(entry, len(value))
            except Failed:
                device.set_text(entry, "")
                raise
        return self._runner.sharing.require_input()

    def _write(self, device: Device, entry: Element) -> None:
        value = self._stored.value
        # An insertion names its field, so no change of focus can send it elsewhere.
        with ignoring(Unsupported):
            device.insert_text(entry, value)
            return self._await_length(entry, len(value))
        # Keys go where the focus is, so each must be seen to arrive before the next is sent.
        size = -(-len(value) // _MOST_PIECES)
        try:
            with device.typing(self._field.window) as write:
                for start in range(0, len(value), size):
                    self._require_focus(entry)
                    write(value[start : start + size])
                    self._await_length(entry, min(start + size, len(value)))
        except Unsupported:  # its text may name the character, or advise the clipboard
            raise Failed(
                f"The secret can't be typed with this keyboard layout or input method. {_HAND_OVER}"
            ) from None
        return None

    def _require_focus(self, entry: Element) -> None:
        now = keyboard.focused(self._runner, self._field.window)
        if now.element is None or now.element.handle != entry.handle:
            raise Failed("The focus left the field. Look again before you retry.")
        self.require_fit(now)

    def _length(self, entry: Element) -> int:
        return self._field.accessibility.caret(entry).length

    def _await_length(self, entry: Element, count: int) -> None:
        # A browser draws two dots for a character beyond U+FFFF.
        lengths = count, len(self._stored.value[:count].encode("utf-16-le")) // 2
        if not self._runner.call.poll(lambda: self._length(entry) in lengths, timing.RESPONSE):
            raise Failed("The field did not take the secret: it may be too short for it, or filtered.")

    def _erase(self, device: Device, entry: Element) -> str:
        """What is left, in words."""
        with ignoring(DaimonError):
            if arrived := self._length(entry):
                # A shorter start would match ordinary words, and so give itself away.
                if arrived >= _SHORTEST_KNOWN:
                    self._runner.hands.gate.settings.withhold(self._stored.value[:arrived])
                self._require_focus(entry)
                select_all(self._field, entry, device)
                device.press_keys(Chord("backspace"))
                self._await_length(entry, 0)
            return "The field is empty."
        return "A part of the secret may be in the field: fill it again before you go on."
