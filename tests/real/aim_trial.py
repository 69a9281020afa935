"""Clicks each control of a page by label and by ref. The page says which controls show, and what was hit."""

import contextlib
import random
import subprocess
from pathlib import Path

from daimon.model.geometry import Rect
from tests.support.waiting import wait_for

REACHED, AMBIGUOUS, UNNAMED = "reached", "ambiguous", "unnamed"
MISSED, WRONG, FALSE_DONE = "missed", "wrong target", "false done"
_SCRIPT = Path(__file__).with_name("aim.js").read_text()
_ARRIVAL_SECONDS = 5


@contextlib.contextmanager
def desktop_scale(rig, scale):
    """As a desktop's setting does, for the programs that start meanwhile."""

    def set_dpi(dpi):
        subprocess.run(["xrdb", "-nocpp"], input=f"Xft.dpi: {dpi}\n", text=True, env=rig.env, check=True)

    set_dpi(round(96 * scale))
    try:
        yield
    finally:
        rig.tool("xrdb", "-remove")


def page_corner(rig, page, x=500, y=600):
    """Where the page begins on the screen, by where it sees the pointer."""
    page.js("window.pointer = null; addEventListener('mousemove', e => pointer = e, true)")

    def seen():
        rig.tool("xdotool", "mousemove", x, y + 1, "mousemove", x, y)
        return page.js("pointer && [pointer.clientX, pointer.clientY].map(at => at * devicePixelRatio)")

    left, top = wait_for(seen, "the page to see the pointer")
    return x - left, y - top


class Trial:
    def __init__(self, daimon, page, corner):
        self._daimon, self._page, self._corner = daimon, page, corner
        page.js(_SCRIPT + "0")

    def run(self, seed):
        """Yields `(way, outcome, detail)` twice for each control that shows, or can be scrolled to."""
        refs = {}
        for number in range(self._page.js("aim.count")):
            if not (point := self._page.js(f"aim.bringIn({number})")):
                continue
            element = self._element(number, point)
            if "ref" not in element:
                yield from ((way, MISSED, self._detail(number, element)) for way in ("label", "ref"))
                continue
            refs[number] = element["ref"]
            yield "label", *self._by_label(number, element)
        # In another order, and with no help in scrolling.
        for number in random.Random(seed).sample(list(refs), len(refs)):
            if self._page.js(f"aim.isDrawn({number})"):  # some are drawn only while their row is hovered
                yield "ref", *self.click(number, ref=refs[number])

    def click(self, number, **address):
        reports = self._page.reports
        reports.clear()
        reply = self._daimon.call("main_click", **address)
        if reply.outcome == "done":
            with contextlib.suppress(AssertionError):
                wait_for(lambda: reports, seconds=_ARRIVAL_SECONDS)
        else:
            self._page.js("new Promise(requestAnimationFrame)")
        if set(reports) == {number} and reply.outcome == "done":
            return REACHED, ""
        outcome = WRONG if set(reports) - {number} else FALSE_DONE if reply.outcome == "done" else MISSED
        return outcome, self._detail(number, f"{address} hit {reports}: {reply}")

    def _by_label(self, number, element):
        if not (label := element.get("title")):
            return UNNAMED, self._detail(number, "")
        outcome, detail = self.click(number, label=label, role=element["role"])
        if outcome == MISSED and "elements have that label" in detail:
            found = self._daimon.ok("touche_find", label=label, role=element["role"])["elements"]
            if sum(other.get("title", "").casefold() == label.casefold() for other in found) > 1:
                return AMBIGUOUS, ""
        return outcome, detail

    def _element(self, number, point):
        """As a model would learn its name and ref. It must lie where the page has the control."""
        left, top = self._corner
        x, y, width, height = self._page.js(f"aim.box({number})")
        box, replies = Rect.around(left + x, top + y, width, height).grown(4), []

        def placed():
            replies.append(self._daimon.call("touche_probe", x=left + point[0], y=top + point[1]).data)
            found = replies[-1]
            if found.get("role") in ("checkbox", "radio", "toggle"):
                return True  # it may be hidden, and drawn by its label
            shown = "size" in found and Rect(**found["position"], **found["size"])
            return shown and box.overlap(shown) == shown

        try:
            wait_for(placed, seconds=_ARRIVAL_SECONDS)
        except AssertionError:
            return {"expected": box, "found": replies[-1]}
        return replies[-1]

    def _detail(self, number, what):
        return f"control {number}, {self._page.js(f'aim.describe({number})')}: {what}"
