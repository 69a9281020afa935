// One connection, with a JSON object on each line.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';

const MAX_BACKLOG = 64 << 20;
const RETRY_MILLISECONDS = 5;

export class Client {
    constructor(connection, onRequest, onClose) {
        this._connection = connection;
        this._onRequest = onRequest;
        this._onClose = onClose;
        this._lines = new Gio.DataInputStream({base_stream: connection.input_stream, close_base_stream: false});
        this._cancellable = new Gio.Cancellable();
        this._outbox = [];
        this._backlog = 0;
        this._retry = 0;
        this._read();
    }

    // Writes at once where it can, so that a scene is with the client before its frame is. It never blocks.
    send(message) {
        if (this._cancellable.is_cancelled())
            return;
        const bytes = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
        this._outbox.push(bytes);
        this._backlog += bytes.length;
        if (this._backlog > MAX_BACKLOG)
            this.close();
        else if (!this._retry)
            this._flush();
    }

    close() {
        if (this._cancellable.is_cancelled())
            return;
        this._cancellable.cancel();
        if (this._retry)
            GLib.source_remove(this._retry);
        this._connection.socket.close();
        this._onClose(this);
    }

    _flush() {
        this._retry = 0;
        try {
            while (this._outbox.length) {
                const sent = this._connection.socket.send_with_blocking(this._outbox[0], false, null);
                this._backlog -= sent;
                this._outbox[0] = this._outbox[0].subarray(sent);
                if (!this._outbox[0].length)
                    this._outbox.shift();
            }
        } catch (error) {
            if (error.matches(Gio.IOErrorEnum, Gio.IOErrorEnum.WOULD_BLOCK))
                this._retry = GLib.timeout_add(GLib.PRIORITY_DEFAULT, RETRY_MILLISECONDS, () => this._flush());
            else
                this.close();
        }
        return GLib.SOURCE_REMOVE;
    }

    _read() {
        this._lines.read_line_async(GLib.PRIORITY_DEFAULT, this._cancellable, (lines, result) => {
            let request;
            try {
                request = JSON.parse(lines.read_line_finish_utf8(result)[0]);
            } catch {
                request = null;
            }
            if (!request) {
                this.close();
                return;
            }
            this._onRequest(this, request);
            this._read();
        });
    }
}
