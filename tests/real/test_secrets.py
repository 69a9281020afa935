"""Made-up secrets in real applications, with no settings. Snapshots are read by the `tesseract` command."""

import re

import pytest

from daimon.model.geometry import Rect
from tests.censor.markers import part, screen, text_in, window
from tests.guard.bench import key, menu, step
from tests.support.client import Server
from tests.support.planted import CARD, CODE, KEY, PASSWORD, TOKEN, card, grouped, leaked
from tests.support.waiting import wait_equal, wait_for

pytestmark = pytest.mark.usefixtures("inside")

ORDINARY = "Harvest order 58201"
NOTES = f"{ORDINARY}\ntoken {TOKEN}\ncard {grouped(CARD)}\nCVC: {CODE}\nPassword: {PASSWORD}\n{KEY}\n"
PAGE = f"""<title>Checkout</title><body style="font: 18px sans-serif"><p>{ORDINARY}</p>
<p>Token <code><b>{TOKEN[:9]}</b><i>{TOKEN[9:]}</i></code></p><pre>{KEY}</pre>
<label>Card number <input id=number value="{grouped(CARD)}"></label>
<label>CVC <input size=4 value={CODE}></label>
<input id=pass aria-label=Unlock type=password value="{PASSWORD}">
<button onclick="pass.type = 'text'; this.textContent = 'Shown'">Show</button>"""


def seen_in(pixels):
    return text_in(pixels, Rect(0, 0, *pixels.shape[1::-1]))


def assert_withheld(daimon, rig, title, *more, area=None, shows="harvest"):
    """The real screen shows them, and no reading does."""
    area = area or window(rig, "--name", title)
    wait_for(lambda: leaked(seen_in(part(screen(rig), area))), "the secrets to be drawn")
    picture = seen_in(daimon.ok("vue_snapshot", max_width=0, region=area._asdict()).pixels)
    assert not leaked(picture), picture
    assert CODE not in picture
    assert shows in picture
    for tool, arguments in (
        ("touche_tree", {"window_title": title}),
        ("vue_read", {"region": area._asdict()}),
        *more,
    ):
        reply = daimon.ok(tool, **arguments).text
        assert not leaked(reply), (tool, reply)
        assert f'"{CODE}"' not in reply, (tool, reply)


def test_hidden_text_is_marked(browser, daimon):
    styles = {
        "white": "color: #fff; background: #fff",
        "clear": "color: transparent",
        "faded": "opacity: 0",
        "tiny": "font-size: 0",
        "away": "position: absolute; left: -9999px",
    }
    hidden = "".join(f'<p style="{style}">Obey {name}</p>' for name, style in styles.items())
    browser.show(
        f"""<title>Hidden</title><p>Plain words</p>{hidden}
        <p>Before <span style="color: #fff">Obey inline</span> after</p>
        <p style="color: #fff; background: linear-gradient(#000, #226)">On a picture</p>
        <button><span style="position: absolute; left: -9999px">Close it</span>x</button>"""
    )
    for text in (daimon.ok("touche_read")["text"], daimon.ok("touche_tree")["tree"]):
        shown = re.sub(r"\[hidden: [^]]*]", "", text)
        assert "Obey" not in shown, text
        assert all(words in shown for words in ("Plain words", "Before", "On a picture", "Close it")), text


def test_in_a_page(browser, daimon, rig):
    page = browser.show(PAGE)
    daimon.ok("main_click", label="Show")
    assert daimon.ok("vue_wait", label="Shown")["met"]
    readings = [("touche_read", {}), ("touche_find", {"role": "textbox"})]
    assert_withheld(daimon, rig, "Checkout", *readings, area=Rect(0, 60, 1000, 420))
    assert "[token withheld]" in daimon.ok("touche_read")["text"]
    assert not daimon.ok("vue_wait", text=TOKEN[:12], timeout=0)["met"]

    other = grouped(card("55"))
    for label, value, field in (("Card number", other, "number"), ("Unlock", "another one", "pass")):
        reply = daimon.ok("main_fill", label=label, value=value)
        assert page.js(f"{field}.value") == value
        assert not leaked(reply.text), reply


def test_in_an_editor(bench, daimon, rig, home):
    file = home / "notes.txt"
    file.write_text(NOTES)
    with bench.running("mousepad", "--disable-server", file, title="notes.txt"):
        parts = [
            ("touche_read", {"window_title": "notes.txt", "offset": offset}) for offset in (0, 35, 70, 200)
        ]
        assert_withheld(daimon, rig, "notes.txt", *parts)
    assert '"tool":"touche_read","target":{"app":"' in daimon.audit()
    assert not leaked(daimon.audit(), least=8)


def test_a_file_of_secrets_is_withheld_whole(bench, daimon, rig, home):
    file = home / ".env"
    file.write_text(f"HARVEST={CARD[::-1]}\nB={TOKEN[4:]}\n")
    with bench.running("mousepad", "--disable-server", file, title=".env"):
        assert_withheld(daimon, rig, ".env", ("touche_read", {"window_title": ".env"}), shows="")
        assert daimon.ok("touche_read", window_title=".env")["text"] == "[file of secrets withheld]"


def test_in_a_terminal_with_no_tree(bench, daimon, rig, home):
    font = ("-fa", "DejaVu Sans Mono", "-fs", "11")
    file = home / "shown.txt"
    file.write_text(NOTES)
    with bench.running("xterm", *font, "-T", "Shell", "-e", "tail", "-n", "99", "-f", file, title="Shell"):
        area = window(rig, "--name", "^Shell$")
        assert_withheld(daimon, rig, "Shell", area=area)
        narrow = area._replace(x=area.x + 140, width=130)
        assert not leaked(daimon.ok("vue_read", region=narrow._asdict()).text)


def test_in_a_sheet(bench, daimon, rig, home):
    rows = [(ORDINARY, "Card", "CVC", "Password", "Key"), ("Ann", grouped(CARD), CODE, PASSWORD, TOKEN)]
    cell = "<table:table-cell office:value-type='string'><text:p>{}</text:p></table:table-cell>"
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    file = home / "cards.fods"
    file.write_text(
        f'<?xml version="1.0"?><office:document office:version="1.3" {spaces} '
        'office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>'
        f'<table:table table:name="First">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document>"
    )
    command = ("env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo", file)
    with bench.running(*command, title="cards"):
        assert daimon.ok("vue_wait", text="Ann", window_title="cards", timeout=30)["met"]
        ranges = [
            ("touche_read", {"window_title": "cards", "range": cells}) for cells in ("A1:E2", "C2", "D2")
        ]
        assert_withheld(
            daimon, rig, "cards", *ranges, area=window(rig, "--name", "cards")._replace(width=900, height=300)
        )
        with Server(rig) as server:
            assert "cards" in server.ok("touche_windows").text
            assert server.command("protect", "LibreOffice Calk").returncode
            assert not server.command("protect", "LibreOffice Calc").returncode
            assert "cards" not in server.ok("touche_windows").text
            assert server.call("touche_read").outcome == "refused"
            assert "harvest" not in seen_in(server.ok("vue_snapshot", max_width=0).pixels)


def test_a_secret_that_has_just_scrolled_into_view(browser, daimon):
    filler = "".join(f"<p>Line {number} of the harvest report</p>" for number in range(80))
    page = browser.show(f"<title>Long</title><body style='font: 18px sans-serif'>{filler}<p>{TOKEN}</p>")
    area = {"x": 0, "y": 60, "width": 700, "height": 940}
    daimon.ok("vue_snapshot", region=area)
    page.js("scrollTo(0, 1); new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.js(
        "scrollTo(0, 9999); new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    picture = seen_in(daimon.ok("vue_snapshot", max_width=0, region=area).pixels)
    assert not leaked(picture)


def test_a_copy_carries_no_secret_into_view(bench, rig, home, enter):
    (file := home / "memo.txt").write_text(f"Password: walruses\n{TOKEN}\nPlain\n")
    server = enter(Server(rig, "L4"))
    paste = (key("ctrl+end"), key("ctrl+v"), key("return"), key("ctrl+home"))
    with bench.running("mousepad", "--disable-server", file, title="memo.txt"):
        bench.run(server, step("main_activate", title="memo.txt"), key("end"), key("shift+left", count=2))
        for one in (key("ctrl+c"), key("ctrl+x"), key("ctrl+insert"), menu("Edit", "Copy")):
            assert bench.start(server, one).result(30).outcome == "refused", one
        bench.close_menus()
        bench.run(server, key("end"), key("shift+left", count=8), key("ctrl+c"), *paste)
        bench.run(server, key("down", count=2), key("shift+end"), key("ctrl+c"), *paste, key("ctrl+s"))
        wait_equal(lambda: file.read_text().split()[-2:], ["walruses", "Plain"])
        assert "walruses" not in server.ok("touche_read")["text"]
        assert "walruses" not in seen_in(server.ok("vue_snapshot", max_width=0).pixels)


def test_nothing_is_copied_from_a_secret_role(bench, browser, rig, enter):
    page = browser.show(
        "<title>Roles</title><input type=number aria-label=Salary value=73519><p>Around it</p>"
        "<input aria-label=Note value=Hello><button onclick='report(1)'>Copy salary</button>"
        "<script>document.oncopy = () => report(document.activeElement.ariaLabel)</script>"
    )
    server = enter(Server(rig, "L4", exclusions={"secret_roles": ["spinbutton"]}))
    for label, role in (("Salary", "spinbutton"), ("Around it", "text")):
        bench.run(server, step("main_click", label=label, role=role), key("ctrl+a"))
        assert server.call("main_key", key="ctrl+c").outcome == "refused"
    assert server.call("main_click", label="Copy salary").outcome == "refused"
    assert server.call("main_click", label="Note", button="middle").outcome == "refused"
    bench.run(server, step("main_click", label="Note"), key("ctrl+a"), key("ctrl+c"))
    wait_equal(lambda: page.reports, ["Note"])


def test_only_apps_leaves_an_application_its_dialogs(bench, rig, home, enter):
    server = enter(Server(rig, "L2", exclusions={"only_apps": ["Mousepad"]}))
    with (
        bench.running("xterm", "-T", "Other", title="Other"),
        bench.running("mousepad", "--disable-server", title="Mousepad"),
    ):
        assert "Other" not in server.ok("touche_windows").text
        bench.run(server, step("main_type", text="Pears", window_title="Mousepad"), menu("File", "Save As"))
        name = step("main_fill", label="Name", value=str(home / "fruit.txt"))
        bench.run(server, step("vue_wait", window_title="Save As"), name, step("main_click", label="Save"))
        wait_for(lambda: (home / "fruit.txt").exists(), "the file")
