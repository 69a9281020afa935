"""Clicks in browsers that are started for the purpose: on a scaled desktop, or with a new profile."""

import pytest

from tests.real import aim_trial
from tests.real.browser import Browser
from tests.support.waiting import wait_equal, wait_for

GRID = """<title>Grid</title><style>button { width: 70px; height: 30px } iframe { height: 60px }</style>
<script>for (let n = 0; n < 40; n++) document.write(`<button id=b${n} onclick=++count.value>B${n}</button>`)
</script><p><iframe srcdoc="<button>Other</button><button onclick='++parent.count.value'>Framed
</button>"></iframe><input type=password id=secret aria-label=Secret><output id=count>0</output>
<div style="height: 3000px"></div><button id=far>Far</button>"""
SCALES = {
    "chromium, 144 dpi": ("chromium", 1.5, []),
    "chromium, its own factor": ("chromium", 1, ["--force-device-scale-factor=1.1"]),
    "firefox, 192 dpi": ("firefox", 2, []),
}


@pytest.mark.parametrize(("name", "scale", "flags"), SCALES.values(), ids=SCALES)
def test_a_scaled_page_is_placed_and_clicked(bench, daimon, name, scale, flags):
    with aim_trial.desktop_scale(bench.rig, scale), Browser.started(bench, name, *flags) as browser:
        page = browser.show(GRID)
        ratio = page.js("devicePixelRatio")
        assert ratio == pytest.approx(1.1 if flags else scale)
        left, top = aim_trial.page_corner(bench.rig, page)
        box = page.js("secret.getBoundingClientRect()")
        field = [left + box["x"] * ratio, top + box["y"] * ratio, box["width"] * ratio, box["height"] * ratio]
        (found,) = daimon.ok("touche_find", label="Secret")["elements"]
        assert [*found["position"].values(), *found["size"].values()] == pytest.approx(field, abs=3)

        daimon.ok("main_click", label="B17")
        daimon.ok("main_click", label="Framed")
        wait_equal(lambda: page.js("count.value"), "2")
        bench.rig.press("ctrl+equal")
        wait_for(lambda: page.js("devicePixelRatio") > ratio, "the page to be zoomed")
        browser.catch_up()
        daimon.ok("main_sequence", steps=[{"tool": "main_click", "arguments": {"label": "B25"}}])
        daimon.ok("main_click", label="Far")
        wait_equal(lambda: page.clicks, ["b17", "b25", "far"])


def test_a_link_under_the_offer_to_save_a_password_is_not_clicked(bench, daimon):
    form = """<form method=post action=/in><input name=user aria-label=User><input name=word type=password>
        <button>Sign in</button></form>"""
    inside = "<title>Welcome</title><a href=# style='position: fixed; right: 250px; top: 60px'>Profile</a>"
    with Browser.started(bench, "chromium") as browser:
        page = browser.show(form, {"/in": inside})
        daimon.ok("main_click", label="User")
        bench.rig.tool("xdotool", "type", "anna\tcorrect horse\n")
        assert daimon.ok("vue_wait", label="Save password?", timeout=30)["met"]
        assert daimon.ok("vue_wait", label="Profile", timeout=30)["met"]
        before = wait_for(lambda: page.clicks, "the click on the field")
        assert "Save password?" in daimon.call("main_click", label="Profile").expect("error")["reason"]
        assert page.js("location.href").endswith("/in")
        assert page.clicks == before
