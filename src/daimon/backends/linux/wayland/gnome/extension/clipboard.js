// The clipboard, and who filled it.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';

import {focusedNames} from './scene.js';

const CLIPBOARD = Meta.SelectionType.SELECTION_CLIPBOARD;

export class Clipboard {
    constructor() {
        this._selection = global.display.get_selection();
        this._origin = {names: [], pid: 0, types: this._selection.get_mimetypes(CLIPBOARD)};
        this._watch = this._selection.connect('owner-changed', (_, kind, source) => {
            if (kind !== CLIPBOARD)
                return;
            // The shell keeps a copy when the owner leaves, without the mark of a password. The origin stays.
            if (source instanceof Meta.SelectionSourceMemory)
                this._origin.writer = null;
            else if (source)
                this._origin = {...focusedNames(), types: source.get_mimetypes()};
        });
    }

    stop() {
        this._selection.disconnect(this._watch);
    }

    offer() {
        return {types: this._selection.get_mimetypes(CLIPBOARD), origin: this._origin};
    }

    receive(type, limit) {
        const sink = Gio.MemoryOutputStream.new_resizable();
        return new Promise((resolve, reject) => {
            this._selection.transfer_async(CLIPBOARD, type, limit, sink, null, (selection, result) => {
                try {
                    selection.transfer_finish(result);
                    sink.close(null);
                    resolve(GLib.base64_encode(sink.steal_as_bytes().toArray()));
                } catch {
                    reject(new Error('The clipboard could not be read. Copy it again.'));
                }
            });
        });
    }

    write(type, data, origin) {
        const bytes = new GLib.Bytes(GLib.base64_decode(data));
        this._selection.set_owner(CLIPBOARD, Meta.SelectionSourceMemory.new(type, bytes));
        this._origin = origin;
    }
}
