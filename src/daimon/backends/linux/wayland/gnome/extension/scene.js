// Everything that the shell draws and that Daimon must know of, front first, in the stage's unit.

import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

const KINDS = new Map(Object.entries({
    dialog: ['DIALOG', 'MODAL_DIALOG'],
    menu: ['MENU', 'DROPDOWN_MENU', 'POPUP_MENU', 'COMBO', 'OVERRIDE_OTHER'],
    tooltip: ['TOOLTIP', 'DND'],
    notification: ['NOTIFICATION'],
    panel: ['DOCK'],
    desktop: ['DESKTOP'],
}).flatMap(([kind, types]) => types.map(type => [Meta.WindowType[type], kind])));

// Above any window's number.
const SHELL_IDS = 2 ** 40;

const corners = ({x, y, width, height}) => [x, y, x + width, y + height];
const same = (a, b) => a.every((value, index) => value === b[index]);
const inside = (a, b) => a[0] >= b[0] && a[1] >= b[1] && a[2] <= b[2] && a[3] <= b[3];
const everywhere = () => [0, 0, global.stage.width, global.stage.height];
const windowActors = group => group.get_children().filter(actor => actor instanceof Meta.WindowActor);

// Null for an actor that has no place yet.
function extents(actor) {
    const {origin: {x, y}, size: {width, height}} = actor.get_transformed_extents();
    const slack = 0.01;
    const box = [x + slack, y + slack].map(Math.floor).concat([x + width - slack, y + height - slack].map(Math.ceil));
    return box[2] > box[0] && box[3] > box[1] ? box : null;
}

function* mappedFamily(actor) {
    if (actor.mapped) {
        yield actor;
        for (const child of actor.get_children())
            yield* mappedFamily(child);
    }
}

export class Scene {
    constructor(main, version) {
        this._main = main;
        this._version = version;
        this._described = new WeakMap();
    }

    read() {
        const veiled = this._veiled();
        const actors = [...windowActors(global.window_group), ...windowActors(global.top_window_group)];
        const windows = actors.reverse().map(actor => this._window(actor, veiled)).filter(Boolean);
        const above = windows.filter(({kind, owner}) => ['menu', 'tooltip'].includes(kind) || (kind === 'panel' && owner));
        const veil = veiled ? [this._piece(0, everywhere(), 'dialog', {private: true, active: true})] : [];
        return [...veil, ...above, ...this._chrome(veiled), ...windows.filter(window => !above.includes(window))];
    }

    // The overview, switchers, prompts and the lock screen are modal. The others redraw the whole screen.
    _veiled() {
        const {modalCount, overview, magnifier, layoutManager} = this._main;
        return modalCount > 0 || overview.visible || magnifier.isActive() || layoutManager.screenTransition.visible;
    }

    _window(actor, veiled) {
        if (actor.is_destroyed()) {
            // It is still drawn while it fades. If it was never seen alive, it could be anybody's.
            const last = this._described.get(actor) ?? this._piece(1, everywhere(), 'tooltip', {private: true});
            return actor.visible && {...last, closed: true, drawn: this._elsewhere(actor, [0, 0, 0, 0], [])};
        }
        const window = actor.meta_window;
        const frame = window.get_frame_rect();
        const owner = window.get_transient_for();
        const hasFrame = window.decorated && window.get_client_type() === Meta.WindowClientType.X11;
        const described = {
            id: window.get_stable_sequence(),
            title: window.title ?? '',
            names: namesOf(window.get_wm_class() || !owner ? window : window.find_root_ancestor()),
            pid: Math.max(window.get_pid(), 0),
            bounds: corners(frame),
            content: corners(hasFrame ? window.frame_rect_to_client_rect(frame) : frame),
            kind: this._kind(window),
            owner: owner?.get_stable_sequence() ?? null,
            active: !veiled && window === global.display.focus_window,
            minimized: !actor.visible,
            modal: window.window_type === Meta.WindowType.MODAL_DIALOG,
            drawn: this._elsewhere(actor, corners(frame), corners(window.get_buffer_rect())),
        };
        this._described.set(actor, described);
        return described;
    }

    _kind(window) {
        const kind = KINDS.get(window.window_type) ?? (window.get_transient_for() ? 'dialog' : 'normal');
        // Wayland has one type for every pop-up. One without a grab may take clicks, but Escape won't close it.
        const wayland = window.get_client_type() === Meta.WindowClientType.WAYLAND;
        return kind === 'menu' && wayland && !this._mayBeGrabbed() ? 'panel' : kind;
    }

    // GNOME 44 and 45 don't tell.
    _mayBeGrabbed() {
        if (this._version === 43)
            return global.display.get_grab_op() === Meta.GrabOp.WAYLAND_POPUP;
        return this._version < 46 || Boolean(global.stage.get_grab_actor());
    }

    // Where it shows outside its frame: animated, copied, or with a pop-up that is part of it.
    _elsewhere(actor, frame, withShadow) {
        if (actor.has_mapped_clones() || actor.__animationInfo)
            return [everywhere()];
        const boxes = [...mappedFamily(actor)].map(extents);
        return boxes.filter(box => box && !inside(box, frame) && !same(box, withShadow));
    }

    _chrome(veiled) {
        const {layoutManager, messageTray} = this._main;
        const pieces = [];
        const source = messageTray._notification?.source;
        const banner = source && extents(messageTray._bannerBin);
        if (banner) {
            const names = [source.app?.id?.replace(/\.desktop$/, ''), source.title].filter(Boolean);
            const title = messageTray._notification.title ?? '';
            pieces.push(this._piece(2, banner, 'notification', {names, title, pid: source.pid ?? 0}));
        }
        layoutManager._trackedActors.forEach(({actor, affectsStruts, affectsInputRegion}, index) => {
            // A dock that hides itself reserves no room, but takes the clicks of the window beneath.
            const floats = affectsInputRegion && !veiled && actor !== messageTray._bannerBin;
            const box = (affectsStruts || floats) && actor.mapped && extents(actor);
            if (box)
                pieces.push(this._piece(3 + index, box, 'panel'));
        });
        return pieces;
    }

    _piece(number, bounds, kind, more) {
        return {id: SHELL_IDS + number, title: '', names: ['gnome-shell'], pid: 0, bounds, kind, drawn: [], ...more};
    }
}

function namesOf(window) {
    const application = Shell.WindowTracker.get_default().get_window_app(window);
    return [
        window.get_wm_class(),
        window.get_wm_class_instance(),
        window.get_gtk_application_id(),
        window.get_sandboxed_app_id(),
        application?.is_window_backed() === false && application.id.replace(/\.desktop$/, ''),
    ].filter(Boolean);
}

export function focusedNames() {
    const window = global.display.focus_window;
    return {names: window ? namesOf(window) : [], pid: Math.max(window?.get_pid() ?? 0, 0)};
}

// The shell lists a window before it has drawn itself, and shows and focuses it later.
export function isOpening(pid) {
    const workspace = global.workspace_manager.get_active_workspace();
    return global.display.list_all_windows().some(window =>
        window.get_pid() === pid && window.located_on_workspace(workspace) &&
        !window.minimized && !window.get_compositor_private()?.visible);
}

export function windowById(id) {
    const window = global.get_window_actors().find(actor => actor.meta_window.get_stable_sequence() === id);
    if (!window)
        throw new Error('The window has closed. See touche_windows for what is open now.');
    return window.meta_window;
}
