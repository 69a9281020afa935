"""Where a click lands, in Chromium and in Firefox. The page's own listener is the oracle."""

import pytest

from tests.real import aim_trial, layouts, sites
from tests.support.waiting import wait_equal, wait_for

STYLE = """<title>Aim</title><style>body { font: 16px sans-serif }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0) }
  .box::before { content: ''; display: inline-block; width: 16px; height: 16px; border: 1px solid }
  .bar { position: fixed; left: 0; right: 0; height: 150px; background: silver; z-index: 5 }</style>
<p id=count style="position: fixed; right: 0; top: 50%">0</p>
<script>addEventListener('click', () => count.textContent++, true)</script>"""
SPACE = "<div style='height: 2500px'></div>"
SPANS = """<span id=target aria-label=First>1</span> <span aria-label=Second>2</span>
  <span aria-label=Third>3</span>"""
# The label, and a page in which it names the element with the id "target".
PAGES = {
    "spans in a focusable div": ("First", f"<div tabindex=-1 style='width: 50px'>{SPANS}</div>"),
    "spans in a div that listens": ("First", f"<div onclick=0 style='width: 50px'>{SPANS}</div>"),
    "spans in a cell": ("First", f"<table border><tr><th>Pages<tr><td>{SPANS}</table>"),
    "words in a div that listens": (
        "Older",
        "<div onclick=0><b id=target>Older</b> <b id=middle>Page two of three</b> <b id=last>Newer</b></div>",
    ),
    "a button that comes on hover": (
        "Open",
        "<style>#bin { display: none; position: absolute; left: 70px; top: 0; width: 160px; height: 60px }"
        "#card:hover #bin { display: block }</style><div id=card style='position: relative; width: 300px'>"
        "<button id=target style='width: 300px; height: 60px'>Open</button><button id=bin>Bin</button></div>",
    ),
    "wrapped link": (
        "the terms",
        "<p style='width: 30ch; font-family: monospace'>Before you begin, read "
        "<a id=target href=#>the terms</a> and the rest of it.",
    ),
    "link before text that wraps": (
        "Terms",
        "<p style='width: 40ch'>Read <a id=target href=#>Terms</a>. " + "And the rest of it. " * 4,
    ),
    "inline block in a tab": (
        "History",
        "<div role=tablist><button id=target role=tab style='position: relative; padding: 3px'>"
        "<span style='display: inline-block'>History</span></button></div>",
    ),
    "sub-menu that overflows": (
        "Reports",
        "<ul style='height: 20px; width: 99px'><li style='position: relative'>More"
        "<ul style='position: absolute; left: 200px; top: 40px'>"
        "<li><a id=target href=#>Reports</a></ul></ul>",
    ),
    "under a banner": (
        "Details",
        f"<div class=bar style='top: 0'>News</div>{SPACE}<button id=target>Details</button>{SPACE}"
        "<script>scrollTo(0, 2450)</script>",
    ),
    "between banners, scrolling smoothly": (
        "Details",
        "<style>html { scroll-behavior: smooth }</style><div class=bar style='top: 0'>News</div>"
        f"<div class=bar style='bottom: 0'>Cookies</div>{SPACE}<button id=target>Details</button>{SPACE}",
    ),
    "under the heading of a pane": (
        "Details",
        "<div id=pane style='height: 300px; overflow: auto'><h2 style='position: sticky; top: 0; margin: 0;"
        f"height: 80px; background: silver'>News</h2>{SPACE}<button id=target>Details</button>{SPACE}</div>"
        "<script>pane.scrollTop = 4000</script>",
    ),
    "half under a button that comes first": (
        "Preview",
        "<button style='position: absolute; left: 70px; width: 200px; height: 40px; z-index: 1'>"
        "Delete account</button><button id=target style='width: 200px; height: 40px'>Preview</button>",
    ),
    "tree item around its children": (
        "Projects",
        "<ul role=tree><li role=treeitem id=target aria-label=Projects aria-expanded=true>Projects"
        "<ul role=group>"
        + "".join(f"<li role=treeitem id=item{number}>Plan {number}" for number in range(5))
        + "</ul></ul>",
    ),
}
BOXES = """<div><input type=checkbox id=Clipped class=unseen>
  <label for=Clipped class=box>Clipped</label></div>
<div><label class=box>
  <input type=checkbox id=Nought style="width: 0; height: 0; opacity: 0">Nought</label></div>
<div><input type=checkbox id=Far style="position: absolute; left: -9999px"><label for=Far>Far</label></div>
<div><input type=checkbox id=Under style="position: absolute; opacity: 0; z-index: -1">
  <label for=Under class=box>Under</label></div>
<div><label><input type=checkbox id=Switch aria-label=Switch style="width: 0; height: 0; opacity: 0">
  <span style="display: inline-block; width: 40px; height: 20px; background: gray"></span></label></div>
<div style="margin-top: 2500px"><input type=checkbox id=Below class=unseen>
  <label for=Below class=box><b>Below</b></label></div>"""


@pytest.mark.parametrize(("label", "html"), PAGES.values(), ids=PAGES)
def test_a_click_lands_on_what_the_label_names(browser, daimon, label, html):
    page = browser.show(STYLE + html)
    daimon.ok("main_click", label=label)
    wait_equal(lambda: page.clicks, ["target"])


def test_a_ref_is_that_of_the_words_not_of_the_area_that_listens(browser, daimon):
    page = browser.show(f"{STYLE}<div onclick=0><p id=target>Older<p>Page two<p>Newer</div>")
    daimon.ok("main_click", ref=daimon.ok("touche_find", label="Older")["elements"][0]["ref"])
    wait_equal(lambda: page.clicks, ["target"])


def test_a_day_in_flatpickr(browser, daimon):
    page = browser.show(
        f"{STYLE}<link rel=stylesheet href=/lib/flatpickr.css><script src=/lib/flatpickr.js></script>"
        "<input id=day><script>flatpickr(day, {inline: true, defaultDate: '2031-03-20'})</script>",
        sites.libraries(),
    )
    for label, date in (("March 4, 2031", "2031-03-04"), ("11", "2031-03-11")):
        daimon.ok("main_click", label=label)
        wait_equal(lambda: page.js("day.value"), date)


def test_hidden_check_boxes_are_ticked(browser, daimon):
    page = browser.show(STYLE + BOXES)
    for name in ("Clipped", "Nought", "Far", "Under", "Switch", "Below"):
        daimon.ok("main_click", label=name)
        wait_equal(
            lambda name=name: page.js("[...document.querySelectorAll(':checked')].map(b => b.id)"), [name]
        )
        assert daimon.ok("main_fill", label=name, value="false")["result"]["previous"] == "true"
        assert not page.js(f"{name}.checked")


def test_nothing_is_sent_through_a_backdrop(browser, daimon):
    # Firefox knows nothing of what is hidden from the tree.
    hidden = "aria-hidden=true" if browser.name == "chromium" else ""
    backdrop = f"<div {hidden} style='position: fixed; inset: 0; background: #0008'></div>"
    page = browser.show(f"{STYLE}<button>Preview</button>{backdrop}")
    assert "over it" in daimon.call("main_click", label="Preview").expect("error")["reason"]
    assert page.js("count.textContent") == "0"


def test_the_address_of_a_link_hides_nothing_from_the_guard(browser, daimon):
    button = "<button style='position: fixed; left: 0; bottom: 0; width: 150px'>Delete account</button>"
    page = browser.show(f"{STYLE}<a href=/elsewhere>Terms</a>{button}")
    left, top = aim_trial.page_corner(browser.bench.rig, page)
    daimon.ok("main_hover", label="Terms")
    wait_for(lambda: daimon.ok("touche_find", label="/elsewhere")["elements"], "the address to show")
    daimon.call("main_click", x=left + 50, y=top + page.js("innerHeight") - 10).expect("refused")


def test_the_guard_judges_what_is_on_top(browser, daimon):
    page = browser.show(STYLE + PAGES["half under a button that comes first"][1])
    left, top = aim_trial.page_corner(browser.bench.rig, page)
    daimon.call("main_click", x=left + 150, y=top + 28).expect("refused")
    assert page.js("count.textContent") == "0"


def test_a_page_of_30000_nodes(browser, daimon):
    page = browser.show(f"{STYLE}<table id=orders></table>")
    left, top = aim_trial.page_corner(browser.bench.rig, page)
    page.js("""orders.innerHTML = Array.from({length: 3750},
        (_, n) => `<tr><td><a id=open${n} href=#>Open ${n}</a><td>Order ${n}<td>Paid`).join(''); 0""")
    wait_for(lambda: "Open 0" in daimon.call("touche_probe", x=left + 30, y=top + 20).text, "the table", 90)

    def is_clicked(label):
        """The browser may really be stuck for seconds, while it builds such a tree on a busy machine."""
        reply = daimon.call("main_click", label=label)
        return "not answering" not in reply.text and reply.expect("done")

    wait_for(lambda: is_clicked("Open 3"), "a click on a row in view", 40)
    wait_for(lambda: is_clicked("Open 3500"), "a click on a row far below", 40)
    wait_equal(lambda: page.clicks, ["open3", "open3500"])


def test_a_random_layout(browser, daimon):
    page = browser.show(layouts.page(seed=1, blocks=6))
    clicks = list(aim_trial.Trial(daimon, page, aim_trial.page_corner(browser.bench.rig, page)).run(seed=1))
    faults = [" ".join(click) for click in clicks if click[1] != aim_trial.REACHED]
    assert not faults, "\n".join(faults)
    assert len(clicks) >= 16


def test_a_double_click_on_a_button_arrives_as_one(browser, daimon):
    page = browser.show("<title>Twice</title><button id=target>Zoom</button>")
    for _ in range(2):
        daimon.ok("main_click", label="Zoom", count=2)
    wait_equal(lambda: [event["type"] for event in page.events], ["click", "click", "dblclick"] * 2)
