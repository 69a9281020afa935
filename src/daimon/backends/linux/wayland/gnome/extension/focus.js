// Keeps the focus from going to a window by itself. It is moved on before the shell takes another key.

import Clutter from 'gi://Clutter';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';

const isOpen = window => global.display.list_all_windows().includes(window);

// From Daimon's dialog.
export function withholdFocus(pid) {
    const {display} = global;
    let earlier = display.focus_window;

    function giveBack() {
        const others = display.get_tab_list(Meta.TabList.NORMAL, global.workspace_manager.get_active_workspace())
            .filter(window => window.get_pid() !== pid && !window.minimized);
        earlier = isOpen(earlier) ? earlier : others[0];
        earlier?.focus(display.get_current_time_roundtrip());
    }

    const handlers = [
        // A new window gets the focus as it is shown.
        display.connect('window-created', (_, window) => {
            const shown = window.get_pid() === pid && window.connect('shown', () => {
                window.disconnect(shown);
                giveBack();
            });
        }),
        // One that is on top also gets it from any window that closes.
        display.connect('notify::focus-window', ({focus_window: now}) => {
            if (now?.get_pid() !== pid) {
                earlier = now ?? earlier;
                return;
            }
            GLib.idle_add(GLib.PRIORITY_HIGH, () => {
                if (earlier && !isOpen(earlier))
                    giveBack();
                return GLib.SOURCE_REMOVE;
            });
        }),
    ];
    return () => handlers.forEach(handler => display.disconnect(handler));
}

// From the new windows of an application that Daimon is using in the background.
export class FocusLock {
    constructor() {
        // For each process, until when, and which windows were open before.
        this._held = new Map();
        this._theirs = global.display.focus_window;
        this._handler = global.display.connect('notify::focus-window', () => this._focused());
    }

    hold(pid, seconds) {
        const old = global.display.list_all_windows().map(window => window.get_id());
        this._held.set(pid, {until: GLib.get_monotonic_time() + seconds * 1e6, old});
    }

    release() {
        this._held.clear();
    }

    stop() {
        global.display.disconnect(this._handler);
    }

    _isHeld(window) {
        const hold = this._held.get(window?.get_pid());
        return Boolean(hold) && hold.until > GLib.get_monotonic_time() && !hold.old.includes(window.get_id());
    }

    _focused() {
        const now = global.display.focus_window;
        // The person has turned to it, by a click or from the shell.
        if (now && Clutter.get_current_event())
            this._held.delete(now.get_pid());
        if (!this._isHeld(now)) {
            this._theirs = now ?? this._theirs;
            return;
        }
        GLib.idle_add(GLib.PRIORITY_HIGH, () => {
            if (this._isHeld(global.display.focus_window) && isOpen(this._theirs) && !this._theirs.minimized)
                this._theirs.activate(global.display.get_current_time_roundtrip());
            return GLib.SOURCE_REMOVE;
        });
    }
}
