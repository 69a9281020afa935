"""Real applications on a private desktop, and where the accessibility tree says that their labels are."""

import contextlib
import os
import re
import shlex
import time
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from daimon.backends import open_desktop
from daimon.model.elements import Role, Walk
from daimon.model.errors import Failed
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.windows import WindowKind
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay


@dataclass(frozen=True)
class Scene:
    name: str
    command: str
    keys: str = ""
    env: dict[str, str] = field(default_factory=dict)
    unpainted: tuple[str, ...] = ()
    """Names in the tree that a screenshot does not show in full (model-labelled)."""
    unlisted: str = ""
    """Words that a screenshot shows and the tree leaves out (model-labelled)."""


CHROMIUM = (
    "chromium --no-sandbox --no-first-run --disable-gpu --force-renderer-accessibility --start-maximized "
    "--password-store=basic "
    "--disable-background-networking --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND' about:blank"
)
KEY_NAMES = (
    *("x_squared", "square_root", "start_group", "end_group", "result", "numeric_point"),
    *("add", "subtract", "multiply", "divide", "percentage"),
)
DARK = {"GTK_THEME": "Adwaita:dark"}

TUNING = [
    Scene("galculator", "galculator"),
    Scene("galculator, 2x", "galculator", env={"GDK_SCALE": "2"}),
    Scene("mousepad, menu", "mousepad", "alt+f Down"),
    Scene("mousepad, settings", "mousepad --preferences"),
    Scene("gtk3-widget-factory", "gtk3-widget-factory"),
    Scene("gtk3-widget-factory, dark", "gtk3-widget-factory", env=DARK),
    Scene("gtk4-widget-factory", "gtk4-widget-factory"),
    Scene("gtk3-demo, 1.5x", "gtk3-demo", env={"GDK_DPI_SCALE": "1.5"}),
    Scene("featherpad, menu", "featherpad", "alt+f"),
    Scene(
        "libreoffice, menu",
        "soffice --norestore --nologo --calc",
        "Escape alt+i",
        unpainted=("Add", "New", "Row"),
        unlisted="8 42",
    ),
    Scene("chromium, menu", CHROMIUM, "alt+f"),
    Scene("gnome-calculator", "gnome-calculator"),
    Scene("thunar, dark", "thunar /usr", "alt+v", env=DARK),
    Scene("mate-calc", "mate-calc", unpainted=KEY_NAMES),
    Scene("gnome-text-editor, menu", "gnome-text-editor", "F10"),
    Scene("qalculate", "qalculate-gtk"),
    Scene("xarchiver, menu", "xarchiver", "alt+c", unpainted=("New",)),
    Scene("gnome-clocks, dark", "gnome-clocks", "alt+4", env=DARK),
    Scene("geany, settings", "geany", "ctrl+alt+p", unpainted=("New",)),
    Scene("speedcrunch, menu", "speedcrunch", "alt+v"),
    Scene("abiword, dark", "abiword", "alt+o", env=DARK, unpainted=("New",)),
    Scene("qpdfview, menu", "qpdfview", "alt+v"),
    Scene("gnome-calculator, advanced", "gnome-calculator -m advanced"),
    Scene("gnome-calculator, shortcuts", "gnome-calculator", "ctrl+question"),
    Scene("gtk3-demo, tree", "gtk3-demo --run=tree_store"),
    Scene("lximage-qt, menu", "lximage-qt", "alt+v"),
    Scene("kcharselect", "kcharselect", unlisted="References"),
    Scene("kcalc", "kcalc"),
    Scene("sqlitebrowser, menu", "sqlitebrowser", "alt+f"),
    Scene("sqlitebrowser, settings", "sqlitebrowser", "alt+e p"),
    Scene("texworks", "texworks", unpainted=("New", "Cut")),
    Scene("gnumeric, menu", "gnumeric --no-splash", "alt+i", unpainted=("New", "Sum"), unlisted="8"),
    Scene(
        "gnumeric, format", "gnumeric --no-splash", "ctrl+1", unpainted=("New", "Cut", "Sum"), unlisted="8"
    ),
    Scene("pluma, dark", "pluma", "alt+e", env=DARK),
    Scene("pluma, open", "pluma", "ctrl+o"),
    Scene("meld", "meld"),
    Scene("gnome-chess, shortcuts", "/usr/games/gnome-chess", "ctrl+question"),
    Scene("baobab, dark", "baobab", "ctrl+question", env=DARK),
]
HELD_OUT = [
    Scene("deepin-calculator", "deepin-calculator", unpainted=("DTitlebarCenterArea",)),
    Scene("tiled, menu", "tiled", "alt+v", unpainted=("Issues",)),
    Scene("tiled, file", "tiled", "alt+f", unpainted=("Issues",)),
    Scene("juffed, menu", "juffed", "alt+e"),
    Scene("juffed, view", "juffed", "alt+v", unpainted=("New",)),
    Scene("homebank", "homebank", unpainted=("New",)),
    Scene("xournalpp, dark", "xournalpp", "alt+t", env=DARK, unpainted=("Cut",)),
    Scene("xournalpp, file", "xournalpp", "alt+f"),
    Scene("xournalpp, edit", "xournalpp", "alt+e"),
    Scene("osmo", "osmo", unlisted="8"),
    Scene("gnome-font-viewer", "gnome-font-viewer"),
    Scene("gnome-logs, dark", "gnome-logs", env=DARK),
    Scene("gnome-logs, shortcuts", "gnome-logs", "ctrl+question"),
]

_SHORTCUT = re.compile(r"(?<=\w)[.…]*\s+(?:(?:Ctrl|Alt|Shift)\+\S+|F\d+)$")
_EXPANDER = 20
_BUTTONS = {Role.BUTTON, Role.TOGGLE, Role.RADIO, Role.CHECKBOX}
_LABELLED = _BUTTONS | {Role.TEXT, Role.MENUITEM, Role.TAB, Role.CELL, Role.HEADER, Role.HEADING, Role.LINK}
_LABELLED |= {Role.LISTITEM, Role.TREEITEM}
_COMMON = [
    *("Save", "Same", "Cancel", "Delete", "Send", "Sent", "Export", "Import", "Lock", "Look", "Fine", "Exit"),
    *("Close", "Clone", "Print", "Paint", "Open", "Next", "Test", "Tool", "Help me", "Sign out", "Yes", "OK"),
    *("References", "Contract", "Item 13", "Save a copy", "Enregistrer", "Page 4", "42", "Z", "8"),
]


@dataclass
class Truth:
    labels: dict[str, str] = field(default_factory=dict)
    """What to look for, by its folded form."""
    places: dict[str, list[Rect]] = field(default_factory=dict)
    """Every element that bears a folded label."""
    words: str = ""
    """All the text that the tree knows of."""

    def absent(self):
        """Common labels, and near misses of those that show, where the tree has no such text."""
        labels = list(self.labels.values())
        near = [re.sub(r"\d+$", lambda n: str(int(n[0]) + 11), label) for label in labels]
        near += [f"{label}ed" for label in labels if label.isalpha() and len(label) > 2][:8]
        return [
            label
            for label in dict.fromkeys(_COMMON + near)
            if not re.search(rf"(?<!\w){re.escape(fold(label))}(?!\w)", self.words)
        ]


def _painted(element, name):
    """Not on the screen: an icon's name, a cell's address, a name too long for its element."""
    _, _, width, height = element.bounds
    if element.role == Role.CELL and re.fullmatch(r"[A-Z]+\d+", name):
        return False
    icon = element.role in _BUTTONS and len(name) > 3 and width < 1.6 * height
    return (
        element.role in _LABELLED and len(name) <= 40 and width >= 5 * len(name) and height >= 10 and not icon
    )


def _drawn_bounds(element, siblings):
    """GTK 3 places the first cell of a tree's row an expander's width to the right of where it draws it."""
    box = element.bounds
    if element.role != Role.CELL or not box:
        return box
    before = box._replace(x=box.x - _EXPANDER, width=_EXPANDER)
    return box if any(each.bounds and each.bounds.overlap(before) for each in siblings) else box.hull(before)


def _collect(truth, element, view, covers, siblings=()):
    # Chromium names a menu item after two painted labels: its own, and its shortcut.
    name, box = _SHORTCUT.sub("", element.name).strip(), element.bounds
    for text in {element.name, name, element.value} - {""}:
        truth.words += f" {fold(text)}\n"
        if element.bounds:
            truth.places.setdefault(fold(text), []).append(_drawn_bounds(element, siblings))
    leaf = element.role == Role.MENUITEM or not any(each.name for each in list(element.walk())[1:])
    showing = box and view.overlap(box) == box and not any(cover.overlap(box) for cover in covers)
    if fold(name) and leaf and showing and _painted(element, name):
        truth.labels.setdefault(fold(name), name)
    if element.role == Role.SCROLLAREA and box:
        view = view.overlap(box) or Rect(0, 0, 0, 0)
    for child in element.children:
        _collect(truth, child, view, covers, element.children)


def _read_truth(desktop):
    truth, covers = Truth(), []
    for window in desktop.windows.stack():
        if window.minimized or window.kind == WindowKind.TOOLTIP:
            continue
        truth.words += f" {fold(window.title)}\n"
        truth.places.setdefault(fold(window.title), []).extend(window.bounds.without(window.content))
        with contextlib.suppress(Failed):
            tree = desktop.accessibility.tree(window, None, Walk(5, 5000, value_chars=5000))
            _collect(truth, tree.root, window.content.overlap(OneDisplay.displays[0].bounds), covers)
        covers.append(window.bounds)
    return truth


def _settled(desktop, unlike=None, fewest=1):
    def steady():
        before = _read_truth(desktop)
        time.sleep(1.5)
        return (
            before
            if len(before.labels) >= fewest and unlike != before.labels == _read_truth(desktop).labels
            else None
        )

    return wait_for(steady, "the application's tree to settle", 40)


@contextlib.contextmanager
def shown(scene):
    """Yields the rig and the truth."""
    with OneDisplay() as rig:
        rig.tool("xdotool", "mousemove", 1919, 1079)
        toolkits = {
            "SAL_USE_VCLPLUGIN": "gtk3",
            "GSK_RENDERER": "cairo",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        rig.desktop.run(
            shlex.split(scene.command), env=rig.env | toolkits | scene.env, cwd=Path(rig.env["HOME"])
        )
        with mock.patch.dict(os.environ, rig.env, clear=True), contextlib.closing(open_desktop()) as desktop:
            truth = _settled(desktop)
            if scene.keys:
                rig.tool("xdotool", "key", "--delay", 120, *scene.keys.split())
                truth = _settled(desktop, unlike=truth.labels, fewest=10)
        for name in scene.unpainted:
            truth.labels.pop(fold(name), None)
        truth.words += f" {fold(scene.unlisted)}"
        yield rig, truth
