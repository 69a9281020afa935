"""Stored secrets, in a real Secret Service. The oracle is what the page or the application received."""

from pathlib import Path

import pytest

from daimon.model.geometry import Rect
from daimon.model.places import Program, Site
from daimon.store.keystore import KeyStore, Stored
from tests.censor.markers import text_in
from tests.real.pages import Pages
from tests.support.client import Server
from tests.support.key_store import key_store
from tests.support.stage import Stage
from tests.support.waiting import wait_equal

VALUE = "plum Harbor 7&ö"
FORM = """<title>Sign in</title><body style="font: 20px sans-serif"><form method=post action=/in>
<label>User <input name=user></label>
<label>Password <input id=pass name=pass type=password value=old></label>
</form><p id=echo></p>"""
FRAMED = "<input aria-label=Framed type=password oninput=\"fetch('/typed', {method: 'POST', body: 'a=b'})\">"


@pytest.fixture(scope="module")
def store(rig):
    with key_store(rig.env) as running:
        yield running


@pytest.fixture(scope="module")
def server(rig, store):
    """With the built-in secrets off, which must change nothing."""
    off = dict.fromkeys(("passwords", "cards", "private_keys", "tokens", "secret_files"), False)
    with Server(rig, "L2", arguments=["--verbose"], exclusions={"built_in": off}) as started:
        yield started
        files = [path for folder in (started.data, store.folder) for path in Path(folder).rglob("*")]
        assert not [path for path in files if path.is_file() and b"Harbor" in path.read_bytes()]
        assert "Harbor" not in started.stderr()


def test_on_its_own_site_only_and_never_seen(browser, bench, server):
    name = browser.name
    with Pages({"/": FRAMED}) as other:
        frame = f"<iframe width=900 src={other.address}></iframe>"
        page = browser.show(FORM + frame)
        KeyStore(bench.rig.env).set(name, Stored(Site.parse(page.address), VALUE))
        assert server.ok("vue_wait", label="Framed", timeout=30)["met"]
        assert (
            "another site"
            in server.call("main_fill", secret=name, label="Framed").expect("refused")["reason"]
        )
        assert "would show" in server.call("main_fill", secret=name, label="User").expect("refused")["reason"]
        assert other.posts == []
    replies = [bench.person.allow(server.start("main_fill", secret=name, label="Password", observe=True))]
    replies[0].expect("done")
    assert page.js("pass.value") == VALUE
    page.js("pass.type = 'text'; document.title = `Got ${pass.value} today`")
    page.js("echo.textContent = `Got ${pass.value} tonight`")
    assert server.ok("vue_wait", text="tonight", window_title="today")["met"]
    replies += [server.ok(tool) for tool in ("touche_tree", "touche_read", "touche_windows")]
    assert all("[password withheld]" in reply.text for reply in replies[1:])
    assert not [reply for reply in replies if "Harbor" in reply.text or "plum" in reply.text]
    pixels = server.ok("vue_snapshot", max_width=0, region=Rect(0, 0, 1000, 300)._asdict()).pixels
    words = text_in(pixels, Rect(0, 0, 1000, 300))
    assert ("user" in words, "harbor" in words) == (True, False), words


def test_in_its_own_application_and_asked_once(bench, server, enter):
    stage = enter(Stage(bench.rig))
    stage.show()
    store = KeyStore(bench.rig.env)
    store.set("stage", Stored(Program(("stage",)), VALUE))
    store.set("mail", Stored(Program(("mail",)), VALUE))
    fill = {"window_pid": stage.pid, "secret": "stage"}
    server.call("main_fill", **fill | {"secret": "mail"}).expect("refused")
    assert "mail, stage" in server.call("main_fill", **fill | {"secret": "typo"})["message"]
    bench.person.deny(server.start("main_fill", **fill)).expect("refused")
    assert stage.value("password") == ""
    bench.person.allow(server.start("main_fill", **fill)).expect("done")
    server.ok("main_fill", **fill)
    wait_equal(lambda: stage.value("password"), VALUE)
    assert bench.rig.tool("xclip", "-o", "-selection", "clipboard", check=False).count("Harbor") == 0
