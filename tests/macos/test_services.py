"""Text recognition, the clipboard, launching and the dialog's window."""

import plistlib
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import Quartz
from PIL import Image

from daimon.backends.dialog.surface import Closed, KeyPress, Pointer, Strayed, Transcript
from daimon.backends.macos import cocoa, launcher
from daimon.backends.macos.sign_panel import SignPanel
from daimon.backends.macos.surface import open_surface
from daimon.model.errors import Failed, OcrUnavailable, Unsupported
from daimon.model.prompts import DIALOG_TITLE
from daimon.model.system import ClipboardOrigin
from tests.macos.standin.classes import NSPasteboard, NSPasteboardItem, having

PIXELS = np.full((128, 256, 4), (1, 2, 3, 0), np.uint8)
TEXT = "NSPasteboardTypeString"
CAPS, SHIFT, COMMAND = 1 << 16, 1 << 17, 1 << 20


def box(x, width):
    return (x / 256, 0.75), (width / 256, 0.125)


def test_words_are_placed_from_the_top_left_and_a_wide_gap_ends_a_label(mac, ports):
    mac.recognised = [("😀 Save Edit", {(0, 2): box(0, 16), (3, 4): box(20, 30), (8, 4): box(100, 30)})]
    lines = ports.ocr.read(PIXELS, 1)
    assert [(line.text, line.bounds) for line in lines] == [
        ("😀 Save", (0, 16, 50, 16)),
        ("Edit", (100, 16, 30, 16)),
    ]
    assert ports.ocr.read(PIXELS, 1) == lines
    ((image, _),) = mac.orders
    assert (image.width, image.height, image.data[:3]) == (512, 256, b"\1\2\3")


@pytest.mark.parametrize(
    ("wanted", "languages"),
    [("Préférences", [None]), ("Сохранить", [["ru-RU"]]), ("保存", [["zh-Hans"], ["ja-JP"]])],
)
def test_the_language_follows_the_script(mac, ports, wanted, languages):
    ports.ocr.read(PIXELS, 2, wanted)
    assert [language for _, language in mac.orders] == languages


def test_a_missing_language_is_an_error(ports):
    with pytest.raises(OcrUnavailable, match="Greek"):
        ports.ocr.read(PIXELS, 2, "Αποθήκευση")


def copy(*items):
    board = NSPasteboard.generalPasteboard()
    board.clearContents()
    board.writeObjects_(list(map(NSPasteboardItem, items)))


def test_the_clipboard_tells_who_filled_it(ports):
    assert ports.clipboard.read() == ""
    ports.clipboard.write("é😀")
    assert (ports.clipboard.read(), ports.clipboard.origin()) == ("é😀", ClipboardOrigin(ours=True))
    copy(
        {TEXT: "walrus", "org.nspasteboard.ConcealedType": "", "org.nspasteboard.source": "com.example.vault"}
    )
    assert ports.clipboard.origin() == ClipboardOrigin(concealed=True, names=("com.example.vault",))
    with pytest.raises(Unsupported), ports.clipboard.borrowed("text"):
        pass
    assert ports.clipboard.origin().concealed


def test_a_borrowed_clipboard_is_put_back_unless_the_person_copied(mac, ports):
    items = [{TEXT: "one", "public.png": b"png"}, {"public.file-url": b"file"}]
    copy(*items)
    with ports.clipboard.borrowed("lent"):
        assert (ports.clipboard.read(), mac.board.options) == ("lent", 1)
    assert [item.data for item in mac.board.items] == items
    assert not ports.clipboard.origin().ours
    with ports.clipboard.borrowed("lent"):
        copy({TEXT: "theirs"})
    assert ports.clipboard.read() == "theirs"


def test_launching(mac, ports, tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "FOLDERS", (str(tmp_path), "/nowhere"))
    (tmp_path / "Web.app/Contents/Frameworks/Electron Framework.framework/Helper.app").mkdir(parents=True)
    (tmp_path / "Web.app/Contents/Info.plist").write_bytes(
        plistlib.dumps({"CFBundleIdentifier": "org.x.web"})
    )
    (tmp_path / "Tools/Broken.app/Contents").mkdir(parents=True)
    (tmp_path / "Tools/Broken.app/Contents/Info.plist").write_text("<plist><")
    broken, web = ports.launcher.applications()
    assert (broken.name, web.name, "org.x.web" in web.names) == ("Broken", "Web", True)
    assert ports.launcher.launch(web, "/tmp/a b") == 77
    assert mac.opened == [(f"file://{web.id}", ["file:///tmp/a b"], ["--force-renderer-accessibility"])]
    with pytest.raises(Failed, match="-10810"):
        ports.launcher.launch(broken, "")


@pytest.fixture
def surface(mac):
    mac.wants_pools = False
    opened = open_surface()
    opened.show(Image.new("RGB", (800, 400), (1, 2, 3)))
    assert not mac.panel.key
    opened.take_keyboard(lambda key: key.key == "x")
    return opened


def test_the_dialog_is_centred_at_native_size(mac, surface):
    panel = mac.panel
    assert (surface.scale, panel.Title, panel.key) == (2, DIALOG_TITLE, True)
    assert panel.made_with[0] == ((520, 373), (400, 200))
    assert panel.ContentView.Image.made_with[0].data[:3] == b"\3\2\1"
    mac.queued = [having(type=kind, window=panel, locationInWindow=(10, 190)) for kind in (1, 2)]
    assert surface.events(0) == [Pointer(20, 20, True), Pointer(20, 20, False)]
    panel.visible = False
    assert surface.events(0) == [Closed()]


@pytest.mark.parametrize(
    ("code", "text", "flags", "expected"),
    [
        (12, "A", COMMAND | CAPS, KeyPress("a", True)),
        (0, "q", COMMAND, KeyPress("q", True)),
        (0, "α", COMMAND, KeyPress("a", True)),
        (0, "a", COMMAND | SHIFT, KeyPress("a")),
        (76, "\x03", 0, KeyPress("return")),
    ],
)
def test_the_dialog_s_keys(mac, surface, code, text, flags, expected):
    mac.queued = [having(type=10, keyCode=code, characters=text, modifierFlags=flags, isARepeat=False)]
    assert surface.events(0) == [expected]


def test_a_stray_key_goes_to_the_front_application(mac, surface, monkeypatch):
    posted, mac.front = [], mac.app("Notes").pid
    monkeypatch.setattr(Quartz, "CGEventPostToPid", lambda *given: posted.append(given), raising=False)
    mac.queued = [
        having(type=10, keyCode=code, characters=text, modifierFlags=0, isARepeat=False, CGEvent=text)
        for code, text in ((7, "x"), (36, "\r"))
    ]
    assert surface.events(0) == [Strayed(), Strayed()]
    assert posted == [(mac.front, "x"), (mac.front, "\r")]
    assert (mac.panel.visible, mac.panel.key) == (True, False)


def test_the_dialog_has_its_words_for_voiceover(mac, surface):
    surface.describe(Transcript(("Allow this action?",), ("Deny (Esc)",)))
    assert mac.panel.ContentView.AccessibilityLabel == "Allow this action? Deny (Esc)."


def test_the_sign_is_at_the_top_and_takes_no_input(mac):
    mac.wants_pools = False
    sign = SignPanel()
    sign.show([100, 0, 400, 22], 2, "Acting")
    panel = mac.panel
    assert panel.made_with[0] == ((100, mac.screens[0][0].height - 22), (400, 22))
    assert (panel.visible, panel.key, panel.IgnoresMouseEvents) == (True, False, True)
    sign.hide()
    assert not panel.visible


def test_caps_lock_is_not_a_held_key(mac, surface):
    mac.keys_down = {57}
    assert not surface.key_held()
    mac.keys_down = {55}
    assert surface.key_held()


def test_threads_take_turns_to_bind_a_name():
    unbound = {"CGEventPost": 1}

    def bind_as_pyobjc_does(name):
        if name in unbound:
            time.sleep(0.02)
            unbound.pop(name)
        return name

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(cocoa.one_at_a_time(bind_as_pyobjc_does), ["CGEventPost"] * 4)) == {
            "CGEventPost"
        }
