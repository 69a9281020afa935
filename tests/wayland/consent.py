"""The person at the portal's consent dialog. The system's Python runs it, on the desktop.

It answers one dialog, with `all`, `screen` (no remote interaction), `one` (one display) or `deny`.
With `always`, it accepts every dialog until it is ended.
"""

import contextlib
import functools
import sys
import time

from gi.repository import Gio, GLib

ROOT = "/org/a11y/atspi/accessible/root"
ACCESSIBLE = "org.a11y.atspi.Accessible"
SWITCH, IMAGE, LIST, ROW, BUTTON, SCROLL_BAR, TOGGLE = 7, 27, 31, 32, 43, 48, 62
CHECKED, PRESSED = 4, 20


def call(bus, node, method, signature="", *arguments):
    interface, _, member = method.rpartition(".")
    body = GLib.Variant(f"({signature})", arguments)
    return bus.call_sync(*node, interface, member, body, None, 0, 30_000, None).unpack()[0]


session = Gio.bus_get_sync(Gio.BusType.SESSION)
address = call(session, ("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus.GetAddress")
flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(address, flags)


def children(node):
    return call(bus, node, f"{ACCESSIBLE}.GetChildren")


def name(node):
    return call(bus, node, "org.freedesktop.DBus.Properties.Get", "ss", ACCESSIBLE, "Name")


def widgets(node):
    for child in children(node):
        yield (role := call(bus, child, f"{ACCESSIBLE}.GetRole")), child
        if role not in (BUTTON, ROW, SCROLL_BAR) or name(child).startswith("Allow"):
            yield from widgets(child)


def tick(row):
    """A row has no action, so it is clicked, with the rig's mouse. A tick is an image.

    The dialog may not be drawn yet, or lie behind a window that took the focus at the same moment.
    """
    while not any(role == IMAGE for role, _ in widgets(row)):
        x, y, width, height = call(bus, row, "org.a11y.atspi.Component.GetExtents", "u", 1)
        script = f"""(window => {{
            if (!window.has_focus()) return window.activate(global.display.get_current_time_roundtrip());
            const frame = window.get_frame_rect();
            const [x, y] = [frame.x + {x + width // 2}, frame.y + {y + height // 2}];
            const there = global.stage.get_actor_at_pos(imports.gi.Clutter.PickMode.REACTIVE, x, y);
            if (!window.get_compositor_private().contains(there)) return;
            mouse.notify_absolute_motion(0, x, y);
            [1, 0].forEach(down => mouse.notify_button(0, 1, down));
        }})(global.get_window_actors().map(actor => actor.meta_window)
            .filter(window => window.get_wm_class()?.startsWith('xdg-desktop-portal')).pop())"""
        shown = height and call(
            session, ("org.gnome.Shell", "/org/gnome/Shell"), "org.gnome.Shell.Eval", "s", script
        )
        for _ in range(40 if shown else 1):
            time.sleep(0.01)
            if any(role == IMAGE for role, _ in widgets(row)):
                return


def is_pressed(node):
    return call(bus, node, f"{ACCESSIBLE}.GetState")[0] & (1 << PRESSED | 1 << CHECKED)


def answer(dialog, how):
    found = list(widgets(dialog))
    # GNOME 43 lists the displays, and has ticked the first. Later versions show a toggle for each.
    toggles = [node for role, node in found if role == TOGGLE]
    rows = [] if toggles else children(next(node for role, node in found if role == LIST))
    for row in rows[1:] if how != "one" else ():
        tick(row)
    switches = [node for role, node in found if role == SWITCH and name(node).startswith("Allow")]
    pressed = [node for node in switches[-1:] if how != "screen" and not is_pressed(node)]
    pressed += [node for node in toggles[: 1 if how == "one" else None] if not is_pressed(node)]
    word = "Cancel" if how == "deny" else "Share"
    pressed += [node for role, node in found if role == BUTTON and word in name(node)]
    for node in pressed:
        call(bus, node, "org.a11y.atspi.Action.DoAction", "i", 0)
        # A toggle goes down a moment later.
        while node in toggles and not is_pressed(node):
            time.sleep(0.01)


@functools.cache
def pid_of(peer):
    daemon = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
    return call(bus, daemon, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", peer)


def main(how, pid):
    answered = {}
    while how == "always" or not answered:
        # A dialog may close while it is read.
        with contextlib.suppress(GLib.Error):
            portals = [node for node in children(("org.a11y.atspi.Registry", ROOT)) if pid_of(node[0]) == pid]
            for dialog in [dialog for portal in portals for dialog in children(portal)]:
                # One that was not ready for its answer is still there.
                if time.monotonic() > answered.get(dialog, 0):
                    answer(dialog, how)
                    answered[dialog] = time.monotonic() + 2
        time.sleep(0.05)


main(sys.argv[1], int(sys.argv[2]))
