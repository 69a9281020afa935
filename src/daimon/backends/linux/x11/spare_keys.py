"""Lends keycodes that write nothing to characters that the layout lacks.

Spare keycodes lie far apart, and every application reloads the keymap on each change. So one XKB request
rewrites their whole range, with the keys in between copied byte for byte.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Mapping, Sequence

import xcffib.xkb

from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.devices import SET_MAP, Devices

Loans = Mapping[int, Sequence[int]]
"""By keycode, the keysyms of its two levels."""

_GET_MAP = 8
_KEYSYMS = 1 << 1
_TWO_LEVELS = 1
_EMPTY = bytes(8)
_UNUSABLE = 8
"""Keycode 8 is "no key" to the kernel, and to Chromium."""


def spare_codes(devices: Devices) -> list[int]:
    modifiers = set(devices.link.core.GetModifierMapping().reply().keycodes)
    entries = _read(devices.link, devices.keyboard)
    return [
        code for code, entry in entries.items() if not any(entry[8:]) and code not in {_UNUSABLE, *modifiers}
    ]


def exchange(devices: Devices, old: Loans, new: Loans) -> None:
    """A key that was given another use meanwhile, by a change of layout, is left alone."""
    link = devices.link
    # Newer servers pass the first change on to the master keyboard, and leave nothing to do for it.
    for device in (devices.keyboard, devices.master):
        entries = _read(link, device)
        changes = {code: _EMPTY for code, keysyms in old.items() if entries[code] == _entry(keysyms)}
        changes |= {code: _entry(keysyms) for code, keysyms in new.items()}
        if all(entries[code] == entry for code, entry in changes.items()):
            continue
        first, last = min(changes), max(changes)
        span = [changes.get(code, entries[code]) for code in range(first, last + 1)]
        total = sum(len(entry) - 8 for entry in span) // 4
        # Chromium reloads only for a new keyboard. Naming a narrower range announces one, and cuts nothing.
        limits = (min(entries) + 1, max(entries))
        header = struct.pack("=4x3H2B2x2BH18x", device, _KEYSYMS, 0, *limits, first, len(span), total)
        request = io.BytesIO(header + b"".join(span))
        link.x(xcffib.xkb.key).send_request(SET_MAP, request, is_checked=True).check()


def _entry(keysyms: Sequence[int]) -> bytes:
    return struct.pack("=B3xBBH2I", _TWO_LEVELS, 1, 2, 2, keysyms[0], keysyms[-1])


def _read(link: Connection, device: int) -> dict[int, bytes]:
    reply = link.ask(xcffib.xkb.key, _GET_MAP, struct.pack("=2H20x", device, _KEYSYMS)).reply()
    first, count = reply[17], reply[20]
    entries, offset = {}, 40
    for code in range(first, first + count):
        end = offset + 8 + 4 * struct.unpack_from("=H", reply, offset + 6)[0]
        entries[code], offset = reply[offset:end], end
    return entries
