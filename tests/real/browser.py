"""Chromium or Firefox, taken from one page to the next without Daimon's hands."""

import contextlib
import itertools
import json
import tempfile

from tests.real.pages import Pages
from tests.support.applications import BROWSERS
from tests.support.waiting import wait_for

_VISITS = itertools.count(1000)
_PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))"


class Browser:
    def __init__(self, bench, name, process, tree):
        self.bench = bench
        self.name = name
        self.process = process
        self.tree = tree
        self._pages = contextlib.ExitStack()
        self._shown = None

    @classmethod
    @contextlib.contextmanager
    def started(cls, bench, name, *flags, size=(1400, 1000), tree=True):
        """With a new profile. Without `tree`, Chromium is not told to build one."""
        options = {"tree": tree} if name == "chromium" else {}
        with (
            tempfile.TemporaryDirectory(dir=bench.rig.env["HOME"], ignore_cleanup_errors=True) as folder,
            BROWSERS[name](folder, **options) as command,
            Pages({"/": "<title>Start page</title>"}) as start,
        ):
            own = [f"--user-data-dir={folder}", "--test-type"] if name == "chromium" else []
            with bench.running(*command, *own, *flags, start.address, title="Start page") as process:
                browser = cls(bench, name, process, tree)
                browser.window = bench.rig.window_named("^Start page")
                bench.rig.tool("xdotool", "windowmove", browser.window, 0, 0)
                bench.rig.tool("xdotool", "windowsize", browser.window, *size)
                browser._shown = start
                start.js(_PAINTED)
                with browser._pages:
                    yield browser

    def show(self, html, routes=None, path=""):
        """Returns the `Pages` that serve `html` and `routes`, once `path` is drawn and in the tree."""
        with self._pages.pop_all():
            pages = self._pages.enter_context(Pages({"/": html, **(routes or {})}))
            self.visit(pages.address + path)
        self._shown = pages
        self.catch_up()
        return pages

    def catch_up(self):
        """Returns once what the page has done so far is drawn and in the tree."""
        pages = self._shown
        pages.js(_PAINTED)
        # The tree is updated in order, so once a last change has reached it, so has the page.
        pages.js(
            "window._mark = document.createElement('button'); _mark.textContent = 'Page is ready';"
            "_mark.style = 'position: fixed; top: 0; left: 0; z-index: 2147483647';"
            "(document.querySelector(':modal') ?? document.documentElement).append(_mark)"
        )
        if self.tree:
            assert self.bench.l2.ok("vue_wait", label="Page is ready", timeout=30)["met"]
        pages.js("_mark.remove()")
        if self.tree:
            assert self.bench.l2.ok("vue_wait", label="Page is ready", gone=True, timeout=30)["met"]

    def visit(self, address, first=""):
        """Returns once the last page is gone. Wait for something on the new one.

        `first` is JavaScript to await on the way, such as a request that signs in.
        """
        rig = self.bench.rig
        go = f"await ({first or 0}); location.replace({json.dumps(address)})"

        def arrives(send, seconds):
            # A new address each time keeps the bar from completing it, and a late try from passing for this.
            path = str(next(_VISITS))
            html = f"<script type=module>report(); {go}</script>"
            gate = self._pages.enter_context(Pages({f"/{path}": html}))
            with contextlib.suppress(AssertionError):
                return send(gate.address + path, seconds) and wait_for(lambda: gate.reports, seconds=seconds)

        def typed(address, seconds):
            rig.tool("xdotool", "windowactivate", "--sync", self.window, "key", "Escape", "ctrl+l")
            # Firefox offers that key to the page first, and nothing outside tells when the bar has the focus.
            rig.tool("xdotool", "sleep", seconds / 20, "type", "--delay", 1, address)
            rig.press("return")
            return True

        self.bench.close_menus()
        rig.tool("xdotool", "mousemove", 0, 0)
        # A dialog or a busy page may take the keys. Each try is more patient, as it ends the one before.
        tries = ((self._sent_by_script, 10), (typed, 5), (typed, 15), (typed, 40))
        assert any(itertools.starmap(arrives, tries)), f"{self.name} does not leave its page"
        self._shown = None

    def _sent_by_script(self, address, seconds):
        with contextlib.suppress(OSError, ValueError):
            code = f"document.hasFocus() && setTimeout(() => location.assign('{address}'))"
            return self._shown and self._shown.js(code, seconds)
