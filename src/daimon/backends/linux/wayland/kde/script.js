// Runs inside KWin 5.27 or 6, one copy for each server. link.py puts PEER and NAME before it.
// A script can make calls but take none, so it keeps one call open, and the reply is its next request.

const ids = {};
let nextId = 1;
const all = () => (workspace.windowList || workspace.clientList)();
const idOf = window => ids[window.internalId] || (ids[window.internalId] = nextId++);
const box = rect => [rect.x, rect.y, rect.width, rect.height];

function kindOf(window) {
    if (window.desktopWindow) return "desktop";
    if (window.dock) return "panel";
    if (window.notification || window.criticalNotification || window.onScreenDisplay) return "notification";
    if (window.tooltip || window.dndIcon || window.outline) return "tooltip";
    if (window.popupWindow || window.appletPopup) return "menu";
    if (window.splash) return "splash";
    return window.dialog || window.transient ? "dialog" : "normal";
}

function isElsewhere(window) {
    const here = workspace.windowList
        ? window.desktops.includes(workspace.currentDesktop)
        : window.desktop === workspace.currentDesktop;
    const activities = Array.from(window.activities);
    return !(window.onAllDesktops || here)
        || (activities.length > 0 && !activities.includes(workspace.currentActivity));
}

function scene(without) {
    const windows = Array.from(all()).filter(window => window !== without && !window.deleted);
    return windows.sort((a, b) => b.stackingOrder - a.stackingOrder).map(window => ({
        id: idOf(window),
        title: window.caption,
        names: [window.resourceClass, window.desktopFileName, window.resourceName].map(String),
        pid: Math.max(window.pid, 0),
        frame: box(window.frameGeometry),
        buffer: box(window.bufferGeometry),
        kind: kindOf(window),
        owner: window.transientFor ? idOf(window.transientFor) : null,
        active: Boolean(window.active),
        minimized: Boolean(window.minimized || window.hidden || isElsewhere(window)),
        modal: Boolean(window.modal),
    }));
}

function activate(window) {
    window.minimized = false;
    workspace[workspace.windowList ? "activeWindow" : "activeClient"] = window;
}

const requests = {
    scene: () => scene(),
    pointer: () => [workspace.cursorPos.x, workspace.cursorPos.y],
    repaint() {
        for (const window of Array.from(all()).filter(each => !each.minimized && !isElsewhere(each))) {
            const opacity = window.opacity;
            window.opacity = opacity - 0.01;
            window.opacity = opacity;
        }
    },
    activate,
    minimize: window => { window.minimized = true; },
    maximize: window => window.setMaximize(true, true),
    close: window => window.closeWindow(),
    place(window, [x, y, width, height]) {
        window.fullScreen = false;
        window.setMaximize(false, false);
        window.frameGeometry = {x, y, width, height};
    },
    present(window, [x, y]) {
        const {width, height} = window.frameGeometry;
        window.frameGeometry = {x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height};
        window.keepAbove = window.onAllDesktops = true;
        activate(window);
    },
};

function serve(text) {
    const request = JSON.parse(text);
    try {
        const window = Array.from(all()).find(each => idOf(each) === request.window);
        if (request.window && !window) return {error: "the window has closed"};
        return {result: requests[request.do](window, request.at)};
    } catch (error) {
        return {error: String(error)};
    }
}

// A server that was killed asks no more.
const silence = new QTimer();
silence.interval = 60000;
silence.timeout.connect(() => callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", NAME));

function answer(reply) {
    silence.start();
    callDBus(PEER, "/", "invalid.daimon.KWin", "Answer", JSON.stringify(reply), text => answer(serve(text)));
}

const tell = without => callDBus(PEER, "/", "invalid.daimon.KWin", "Scene", JSON.stringify(scene(without)));

function watch(window) {
    for (const change of ["frameGeometry", "caption", "minimized", "stackingOrder"])
        window[change + "Changed"].connect(() => tell());
}

Array.from(all()).forEach(watch);
(workspace.windowAdded || workspace.clientAdded).connect(window => { watch(window); tell(); });
(workspace.windowRemoved || workspace.clientRemoved).connect(window => { tell(window); delete ids[window.internalId]; });
(workspace.windowActivated || workspace.clientActivated).connect(() => tell());
workspace.currentDesktopChanged.connect(() => tell());
workspace.currentActivityChanged.connect(() => tell());
answer({});
