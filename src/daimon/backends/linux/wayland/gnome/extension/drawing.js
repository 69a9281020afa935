// The shell asks a covered window for no frames, so its application lays nothing out, and its tree goes stale.
// A window with a clone is always asked.

import Clutter from 'gi://Clutter';
import GLib from 'gi://GLib';

const SECONDS = 15;

export class Drawing {
    constructor(main) {
        this._main = main;
        this._clone = null;
        this._timer = 0;
    }

    // One window at a time, for a while.
    keep(window) {
        const source = window.get_compositor_private();
        if (this._clone?.source !== source) {
            this.stop();
            this._clone = new Clutter.Clone({source, width: 1, height: 1, opacity: 0});
            this._main.uiGroup.add_child(this._clone);
            source.queue_redraw();
        }
        if (this._timer)
            GLib.source_remove(this._timer);
        this._timer = GLib.timeout_add_seconds(GLib.PRIORITY_DEFAULT, SECONDS, () => {
            this._timer = 0;
            this.stop();
            return GLib.SOURCE_REMOVE;
        });
    }

    stop() {
        if (this._timer)
            GLib.source_remove(this._timer);
        this._clone?.destroy();
        this._clone = null;
        this._timer = 0;
    }
}
