"""Presses keys so that they mean the same under any layout, lock or held modifier.

Each batch sets the locks, presses, and puts the locks back in one write. Events carry the state in which
they were made, so an application that reads them later still reads them right.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import xcffib.xkb

from daimon.backends.linux.keysyms import KEYSYMS, keysym_of
from daimon.backends.linux.x11.devices import CORE_KEYBOARD, Devices
from daimon.backends.linux.x11.spare_keys import exchange, spare_codes
from daimon.backends.linux.x11.stop_key import OwnKeys
from daimon.backends.linux.xkb import Key
from daimon.model.errors import InvalidArguments, Unsupported
from daimon.model.keys import MODIFIERS, Stroke

_LOCK_KEYS = ("capslock", "numlock")
_CAPS_LOCK = 0x02
_NUM_LOCK = 0x10


@dataclass(slots=True)
class Touched:
    """All that must be undone at the end. It outlives a connection."""

    keys: dict[str, Key]
    buttons: dict[str, int]
    loans: dict[int, list[int]]

    def state(self, extra_keys: Iterable[Key] = ()) -> dict[str, object]:
        codes = [code for key in (*self.keys.values(), *extra_keys) for code in (*key.helpers, key.code)]
        return {"keys": codes, "buttons": list(self.buttons.values()), "loans": list(self.loans.items())}


@dataclass(frozen=True, slots=True)
class _State:
    locks: int
    group: int
    down: list[int]


class Keyboard:
    def __init__(
        self, devices: Devices, touched: Touched, own: OwnKeys, guard: Callable[[Mapping[str, object]], None]
    ) -> None:
        self._devices = devices
        self._link = devices.link
        self._touched = touched
        self._own = own
        self._guard = guard
        self._lent: dict[str, Key] = {}

    def press(self, strokes: Sequence[Stroke]) -> bool:
        """Whether a borrowed key was among them."""
        state = self._read_state()
        plan = self._plan([name for name, down in strokes if down], state)
        held = dict(self._touched.keys)
        down = Counter(code for key in held.values() for code in (*key.helpers, key.code))
        lifted = [(code, False) for code in state.down if code not in down] if plan else []
        requests = [self._devices.key(*event) for event in lifted]
        for name, going_down in strokes:
            if going_down and name not in held:
                key, group = plan[name]
                held[name] = key
                codes = [code for code in (*key.helpers, key.code) if not down[code]]
                down.update((*key.helpers, key.code))
                presses = [self._devices.key(code, True) for code in codes]
                locks = state.locks & ~_CAPS_LOCK if len(name) == 1 else state.locks
                requests += self._under(presses, locks | key.locks, group, state)
            elif going_down and name not in MODIFIERS:
                requests += [self._devices.key(held[name].code, again) for again in (False, True)]
            elif not going_down and name in held:
                key = held.pop(name)
                down.subtract((*key.helpers, key.code))
                codes = [code for code in (key.code, *reversed(key.helpers)) if not down[code]]
                requests += [self._devices.key(code, False) for code in codes]
        if held != self._touched.keys:
            self._guard(self._touched.state(held.values()))
        self._own.expect(lifted)
        self._touched.keys = held
        self._link.send(requests)
        self._link.sync()
        self._guard(self._touched.state())
        return any(name in self._lent for name, _ in strokes)

    def type_some(self, text: str, pings: Sequence[bytes], every: int) -> int:
        """Types as much as one set of borrowed keys allows, with a ping behind `every` few characters."""
        # Grabbed, so that no other client presses a modifier between the look and the keys.
        with self._link.grabbed():
            state = self._read_state()
            layout = self._devices.keymap.layout(state.group)
            text = self._lend_for(text, layout)
            own = [code for key in self._touched.keys.values() for code in (*key.helpers, key.code)]
            # The person's keys stay up: if they let go meanwhile, pressing again would leave one stuck.
            events = [(code, False) for code in state.down]
            requests = [self._devices.key(*event) for event in events]
            requests.append(self._devices.locking(state.locks & _NUM_LOCK, state.group))
            for index, start in enumerate(range(0, len(text), every)):
                strokes = _strokes(
                    layout.get(letter) or self._lent[letter] for letter in text[start : start + every]
                )
                events += strokes
                requests += [*(self._devices.key(*stroke) for stroke in strokes), *pings[index : index + 1]]
            again = [
                (code, True) for code in state.down if code in own and code in self._devices.keymap.modifiers
            ]
            requests += [self._devices.locking(state.locks, state.group)]
            requests += [self._devices.key(*event) for event in again]
            self._own.expect([*events, *again])
            self._link.send(requests)
            self._link.sync()
        return len(text)

    def give_back(self) -> None:
        """Returns the borrowed keycodes that aren't held down."""
        self._lend([])

    def _read_state(self) -> _State:
        asked = self._link.x(xcffib.xkb.key).GetState(CORE_KEYBOARD)
        bitmap = int.from_bytes(self._link.core.QueryKeymap().reply().keys.buf(), "little")
        state = asked.reply()
        for event in self._link.events():
            if self._devices.note(event, own_changes=bool(self._touched.loans)):
                self._lent, self._touched.loans = {}, {}
        down = [code for code in range(bitmap.bit_length()) if bitmap >> code & 1]
        return _State(state.lockedMods, state.lockedGroup, down)

    def _plan(self, names: Sequence[str], state: _State) -> dict[str, tuple[Key, int]]:
        """Each key with its layout. What no layout has is borrowed."""
        plan = {}
        for name in dict.fromkeys(names):
            if len(name) > 1 and name not in KEYSYMS:
                raise InvalidArguments(f"There is no {name} key on Linux. Use ctrl, alt, shift or win.")
            if found := self._devices.keymap.find(name, state.group):
                plan[name] = found
            elif name in (*MODIFIERS, *_LOCK_KEYS):
                raise Unsupported(f"This keyboard layout has no {name} key. Use a menu instead.")
        missing = [name for name in dict.fromkeys(names) if name not in plan]
        # A chord can't take a loan that needs Shift.
        if any(name not in self._lent or self._lent[name].helpers for name in missing):
            self._lend(missing, levels=1)
        if not self._lent.keys() >= set(missing):
            raise _no_spare_key()
        return plan | {name: (self._lent[name], state.group) for name in missing}

    def _under(self, presses: list[bytes], locks: int, group: int, state: _State) -> list[bytes]:
        if (locks, group) == (state.locks, state.group):
            return presses
        return [
            self._devices.locking(locks, group),
            *presses,
            self._devices.locking(state.locks, state.group),
        ]

    def _lend_for(self, text: str, layout: Mapping[str, Key]) -> str:
        """The start of the text that can now be typed."""
        missing = [letter for letter in dict.fromkeys(text) if letter not in layout]
        if not self._lent.keys() >= set(missing):
            # Earlier loans stay while there is room, as the next word may well need them.
            earlier = [name for name in self._lent if len(name) == 1 and name not in missing]
            self._lend([*missing, *earlier], levels=2 if "shift" in layout else 1)
        lacking = next((letter for letter in missing if letter not in self._lent), None)
        if lacking and lacking == missing[0]:
            raise _no_spare_key()
        return text[: text.index(lacking)] if lacking else text

    def _lend(self, names: Sequence[str], levels: int = 1) -> None:
        """Replaces the loans with as many of these as fit."""
        touched, devices = self._touched, self._devices
        busy = {key.code for key in touched.keys.values()}
        old = {code: keysyms for code, keysyms in touched.loans.items() if code not in busy}
        codes = sorted({*old, *spare_codes(devices)}) if names else []
        shares = dict(
            zip(codes, (names[at : at + levels] for at in range(0, len(names), levels)), strict=False)
        )
        new = {code: [keysym_of(name) for name in share] for code, share in shares.items()}
        helpers = [(), (devices.keymap.layout(0)["shift"].code,)] if levels == 2 else [()]
        kept = {code: keysyms for code, keysyms in touched.loans.items() if code in busy}
        self._guard(touched.state() | {"loans": [*touched.loans.items(), *new.items()]})
        touched.loans = kept | old | new
        with self._link.grabbed():
            exchange(devices, old, new)
        touched.loans = kept | new
        self._guard(touched.state())
        self._lent = {name: key for name, key in self._lent.items() if key.code in busy} | {
            name: Key(code, helpers[level])
            for code, share in shares.items()
            for level, name in enumerate(share)
        }


def _strokes(keys: Iterable[Key]) -> list[tuple[int, bool]]:
    """Shift stays down through a run of capitals."""
    strokes: list[tuple[int, bool]] = []
    held: tuple[int, ...] = ()
    for code, helpers, _ in keys:
        if helpers != held:
            strokes += [(helper, False) for helper in reversed(held)]
            strokes += [(helper, True) for helper in helpers]
            held = helpers
        strokes += ((code, True), (code, False))
    return strokes + [(helper, False) for helper in reversed(held)]


def _no_spare_key() -> Unsupported:
    return Unsupported(
        "The layout lacks a character, and has no spare key to lend it. Paste the text instead."
    )
