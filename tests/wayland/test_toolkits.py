"""Qt, Chromium and Firefox, which each count their positions from another corner."""

import contextlib
import tempfile

import pytest

from tests.censor.markers import WORD, hued, text_in
from tests.conformance.helpers import bounds_of
from tests.support.applications import BROWSERS, site
from tests.support.client import Server
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.helpers import consented

PAGE = """<title>Shop</title><body style="margin:60px">
<button style="background:#0f0;border:0;width:120px;height:30px">Peek</button>
<input type=password value=abc style="background:#f0f;border:0">
<label>Country <select onchange="fetch('/', {method: 'POST', body: 'to=' + this.value})">
<option>France<option>Norway</select></label>"""
QT = """
from PyQt5 import QtWidgets as Qt
application, window = Qt.QApplication([]), Qt.QMainWindow(windowTitle="Shop")
window.menuBar().addMenu("File")
menu = window.menuBar().addMenu("Options")
for label in ("Wrap", "Delete all", "Numbers"):
    menu.addAction(label, lambda label=label: window.setWindowTitle(label))
window.setCentralWidget(Qt.QWidget())
column = Qt.QVBoxLayout(window.centralWidget())
column.addWidget(Qt.QPushButton("Peek", styleSheet="background:#0f0;border:0;height:30px"))
column.addWidget(Qt.QLineEdit("abc", echoMode=2, styleSheet="background:#f0f;border:0"))
window.show()
application.exec()
"""


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L3") as started:
        consented(started)
        yield started


@contextlib.contextmanager
def running(rig, server, argv, **options):
    with tempfile.TemporaryDirectory(dir=rig.desktop.home, ignore_cleanup_errors=True) as home:
        switches = ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "ACCESSIBILITY_ENABLED", "GNOME_ACCESSIBILITY")
        program = rig.desktop.run(
            argv, env=rig.env | {"HOME": home} | dict.fromkeys(switches, "1"), **options
        )
        try:
            assert server.ok("vue_wait", label="Peek", timeout=50)["met"]
            yield
        finally:
            rig.desktop.end(program)
            wait_equal(lambda: server.ok("touche_windows")["windows"], [])


def assert_placed(server):
    def drawn_and_described():
        pixels = server.ok("vue_snapshot", max_width=0).pixels
        rows, columns = (pixels == (0, 255, 0)).all(axis=2).nonzero()
        button = bounds_of(server.ok("touche_find", label="Peek")["elements"][0])
        return len(rows) and (columns.min(), rows.min()) == button[:2] and [pixels]

    assert hued(*wait_for(drawn_and_described, "the button to be drawn where it is described")) == 0


def test_qt(rig, server):
    with running(rig, server, ["/usr/bin/python3", "-c", QT]):
        assert_placed(server)
        server.ok("main_menu", path=["Options", "Numbers"])
        rig.content("Numbers")


def test_chromium(rig, server):
    with (
        site(PAGE) as (address, _),
        BROWSERS["chromium"](rig.desktop.home) as command,
        running(rig, server, [*command, "--ozone-platform=wayland", address]),
    ):
        assert_placed(server)


def test_firefox(rig, server, enter):
    with (
        site(PAGE) as (address, received),
        site(f"<title>{WORD.title()} Bank</title>") as (bank, _),
        BROWSERS["firefox"](rig.desktop.home) as command,
        # It refuses to run as root in another user's login.
        running(rig, server, [*command, address, bank], guest=True),
    ):
        assert_placed(server)
        server.ok("main_fill", label="Country", value="Norway")
        wait_equal(lambda: received, [{"to": "Norway"}])
        consented(guarded := enter(Server(rig, exclusions={"window_titles": [WORD]})))
        assert server.ok("vue_wait", label=f"{WORD} Bank", role="tab")["met"]
        server.ok("main_click", label="List all tabs")
        top = rig.displays[0].bounds._replace(height=330)

        def mentions(seeing):
            return text_in(seeing.ok("vue_snapshot", max_width=0).pixels, top).count(WORD)

        wait_for(lambda: mentions(server) > 1, "the list of tabs", 30)
        assert mentions(guarded) == 0
