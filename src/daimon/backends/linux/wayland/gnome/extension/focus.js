// Keeps the focus from going to Daimon's dialog by itself. It is moved on before the shell takes another key.

import GLib from 'gi://GLib';
import Meta from 'gi://Meta';

export function withholdFocus(pid) {
    const {display} = global;
    let earlier = display.focus_window;

    function giveBack() {
        const others = display.get_tab_list(Meta.TabList.NORMAL, global.workspace_manager.get_active_workspace())
            .filter(window => window.get_pid() !== pid && !window.minimized);
        earlier = isOpen(earlier) ? earlier : others[0];
        earlier?.focus(display.get_current_time_roundtrip());
    }

    const isOpen = window => display.list_all_windows().includes(window);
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
