// Serves Daimon on a socket in the user's runtime folder. It takes no pictures and presses no keys:
// those go through the portals, with the person's consent.

import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

import {Client} from './client.js';
import {Clipboard} from './clipboard.js';
import {Drawing} from './drawing.js';
import {FocusLock, withholdFocus} from './focus.js';
import {watchPainting} from './painting.js';
import {Scene, isOpening, windowById} from './scene.js';
import {showSign} from './sign.js';

// Raised with each change to the messages, here and in link.py.
const PROTOCOL = 4;

// The shell handles input and drawing first.
const idle = () => new Promise(resolve => {
    GLib.idle_add(GLib.PRIORITY_DEFAULT_IDLE, () => void resolve());
});

// GNOME 49 dropped the argument.
const bothWays = method => method.length ? [Meta.MaximizeFlags.BOTH] : [];

// A full-screen window that goes straight to the display leaves no frame for a stream.
function composite(always) {
    const verb = always ? 'disable' : 'enable';
    if (global.compositor?.disable_unredirect)
        global.compositor[`${verb}_unredirect`]();
    else
        Meta[`${verb}_unredirect_for_display`](global.display);
}

export class Service {
    constructor(config, main, keyboardManager, sources) {
        this._main = main;
        this._keyboardManager = keyboardManager;
        this._sources = sources;
        this._scene = new Scene(main, parseInt(config.PACKAGE_VERSION));
        this._clipboard = new Clipboard();
        this._drawing = new Drawing(main);
        this._focusLock = new FocusLock();
        this._clients = new Set();
        // For each client that takes pictures, the scene that it has.
        this._watchers = new Map();
        // For each client, what is to be taken back when it goes.
        this._undo = new Map();
        this._stopKey = 0;
        this._requests = this._handlers();
        const display = GLib.path_get_basename(GLib.getenv('WAYLAND_DISPLAY') ?? 'none');
        this._path = `${GLib.get_user_runtime_dir()}/daimon-shell.${display}`;
        GLib.unlink(this._path);
        this._listener = new Gio.SocketService();
        const address = Gio.UnixSocketAddress.new(this._path);
        this._listener.add_address(address, Gio.SocketType.STREAM, Gio.SocketProtocol.DEFAULT, null);
        this._listener.connect('incoming', (_, connection) => {
            this._clients.add(new Client(connection, this._answer.bind(this), this._forget.bind(this)));
            return true;
        });
    }

    stop() {
        this._listener.stop();
        this._listener.close();
        GLib.unlink(this._path);
        [...this._clients].forEach(client => client.close());
        this._clipboard.stop();
        this._drawing.stop();
        this._focusLock.stop();
    }

    _handlers() {
        return {
            hello: () => PROTOCOL,
            watch: (_, client) => this._watch(client),
            scene: (_, client) => client.send({scene: this._describe(client).scene}),
            opening: ({pid}) => isOpening(pid),
            keep_drawing: ({window}) => this._drawing.keep(windowById(window)),
            repaint: () => global.stage.queue_redraw(),
            state: () => this._state(),
            stop_key: () => this._grabStopKey(),
            activate: ({window}) => this._activate(windowById(window)),
            minimize: ({window}) => windowById(window).minimize(),
            maximize: ({window}) => this._maximize(windowById(window)),
            place: ({window, bounds}) => this._place(windowById(window), bounds),
            close: ({window}) => windowById(window).delete(global.display.get_current_time_roundtrip()),
            withhold_focus: ({pid}, client) => this._keep(client, withholdFocus(pid)),
            lock_focus: ({pid, seconds}) => this._focusLock.hold(pid, seconds),
            present: ({window, corner}) => this._present(windowById(window), corner),
            sign: (shown, client) => this._keep(client, shown.text && showSign(this._main, shown)),
            commit: ({text}) => this._commit(text),
            offer: () => this._clipboard.offer(),
            receive: ({type, limit}) => this._clipboard.receive(type, limit),
            write: ({type, data, origin}) => this._clipboard.write(type, data, origin),
        };
    }

    async _answer(client, request) {
        try {
            client.send({id: request.id, result: await this._requests[request.do](request, client) ?? null});
        } catch (error) {
            client.send({id: request.id, error: error.message});
        }
    }

    _forget(client) {
        this._clients.delete(client);
        this._keep(client, null);
        if (this._watchers.delete(client) && !this._watchers.size) {
            this._unwatch();
            composite(false);
        }
        if (this._stopKey && !this._clients.size) {
            global.display.disconnect(this._onStopKey);
            global.display.ungrab_accelerator(this._stopKey);
            this._stopKey = 0;
        }
    }

    // Takes back what the client had before.
    _keep(client, undo) {
        this._undo.get(client)?.();
        this._undo.delete(client);
        if (undo)
            this._undo.set(client, undo);
    }

    _watch(client) {
        if (!this._watchers.size) {
            this._unwatch = watchPainting(view => this._painting(view));
            composite(true);
        }
        this._watchers.set(client, '');
    }

    _describe(client) {
        const scene = JSON.stringify(this._scene.read());
        if (this._watchers.has(client))
            this._watchers.set(client, scene);
        return {scene};
    }

    // Each frame is announced before it is drawn, with its scene if that has changed.
    _painting(view) {
        try {
            const scene = JSON.stringify(this._scene.read());
            const paint = view ? [view.layout.x, view.layout.y, GLib.get_monotonic_time()] : undefined;
            for (const [client, known] of this._watchers) {
                this._watchers.set(client, scene);
                if (scene !== known)
                    client.send({paint, scene});
                else if (paint)
                    client.send({paint});
            }
        } catch (error) {
            // Silence would pass for a scene that has not changed.
            logError(error);
            [...this._watchers.keys()].forEach(client => client.close());
        }
    }

    _state() {
        const [x, y, modifiers] = global.get_pointer();
        const main = this._main.layoutManager.primaryMonitor;
        const backend = global.stage.context?.get_backend() ?? Clutter.get_default_backend();
        const keymap = backend.get_default_seat().get_keymap();
        return {
            pointer: [x, y],
            modifiers,
            capslock: keymap.get_caps_lock_state(),
            numlock: keymap.get_num_lock_state(),
            group: this._keyboardManager.getKeyboardManager().currentLayout?.groupIndex ?? 0,
            composing: this._sources.getInputSourceManager().currentSource?.type === 'ibus',
            field: Boolean(this._main.inputMethod.currentFocus) && !this._main.modalCount,
            idle: global.backend.get_core_idle_monitor().get_idletime(),
            main: main && [main.x, main.y],
        };
    }

    _grabStopKey() {
        if (this._stopKey)
            return true;
        this._stopKey = global.display.grab_accelerator('<Control><Alt><Shift>s', Meta.KeyBindingFlags.NONE);
        if (!this._stopKey)
            return false;
        this._main.wm.allowKeybinding(Meta.external_binding_name_for_action(this._stopKey), Shell.ActionMode.ALL);
        this._onStopKey = global.display.connect('accelerator-activated', (_, action) => {
            if (action === this._stopKey)
                this._clients.forEach(client => client.send({stop: true}));
        });
        return true;
    }

    _activate(window) {
        this._focusLock.release();
        this._main.panel.menuManager.activeMenu?.close();
        this._main.activateWindow(window, global.display.get_current_time_roundtrip());
    }

    _maximize(window) {
        window.maximize(...bothWays(window.maximize));
    }

    _place(window, bounds) {
        window.unmake_fullscreen();
        window.unmaximize(...bothWays(window.unmaximize));
        // A client takes a new size when it pleases, and the move would wait with it.
        window.move_frame(true, ...bounds.slice(0, 2));
        window.move_resize_frame(true, ...bounds);
    }

    _present(window, corner) {
        window.move_frame(true, ...corner);
        window.make_above();
        window.stick();
    }

    // The way in which the on-screen keyboard writes. False if no text field would take it.
    async _commit(text) {
        await idle();
        if (!this._state().field)
            return false;
        this._main.inputMethod.commit(text);
        // The shell ends a commit when it is next idle, and another before that would replace it.
        await idle();
        return true;
    }
}
