"""What is on the desktop while a server is measured, and Daimon's settings for it."""

import contextlib
import json
import subprocess
from pathlib import Path

from benchmarks.link import Link, Wrong
from daimon.model.geometry import Point
from tests.support.rig import DAIMON
from tests.support.stage import Stage
from tests.support.waiting import wait_for

PROGRAMS = Path(__file__).parent / "programs"
SYSTEM_PYTHON = ("/usr/bin/python3", "-B")
FACTORY = "gtk3-widget-factory"
RULES = {
    "apps": ["vault", "signal", "thunderbird", "org.telegram.desktop"],
    "window_titles": ["My Bank", "Private Browsing", "Payroll"],
    "regions": [{"x": 1620, "y": 1040, "width": 300, "height": 40}],
}


class Target:
    """The side of `programs/target.py` that a benchmark holds."""

    def __init__(self, rig, name="target", x=1480, y=20, *, tree=True):
        self.rig, self.name = rig, name
        argv = [*SYSTEM_PYTHON, str(PROGRAMS / "target.py"), name, str(x), str(y)]
        env = rig.env if tree else rig.env | {"NO_AT_BRIDGE": "1"}
        self.process = rig.desktop.run(
            argv, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self):
        self.ready()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def do(self, command, **arguments):
        print(json.dumps({"do": command, **arguments}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def at(self, widget):
        return Point(*self.do("state")[widget])

    def ready(self, *, clear=True):
        """Makes it active, and empties it."""
        if not self.do("state")["active"]:
            activate(self.rig, self.name)
            wait_for(lambda: self.do("state")["active"], f"{self.name} to be active")
        if clear:
            self.do("reset")

    def require(self, text, clicks):
        """Returns when it came to hold just that."""
        state = {}

        def arrived():
            state.update(self.do("state"))
            return (state["text"], state["clicks"]) == (text, clicks)

        def shortfall():
            got = f"{len(state['text'])} and {state['clicks']}, ending {state['text'][-20:]!r}"
            return f"{len(text)} characters and {clicks} clicks, but got {got}"

        require(arrived, shortfall)
        return state["changed"]

    def timed(self, act, *, text="", clicks=0):
        """Seconds until the reply or the effect, whichever is later. Nothing is polled before the reply."""
        self.ready()
        answer = act()
        return max(answer.ended, self.require(text, clicks)) - answer.started


def require(condition, what):
    try:
        wait_for(condition, what, seconds=10)
    except AssertionError as error:
        raise Wrong(str(error)) from None


def find_window(rig, *search):
    def look():
        return rig.tool("xdotool", "search", "--onlyvisible", *search, check=False).split()

    return int(wait_for(look, f"the window {search}", 60)[-1])


def activate(rig, title):
    rig.tool("xdotool", "windowactivate", "--sync", find_window(rig, "--name", f"^{title}$"))


def still(rig):
    """Turns animations off, or idle desktops would take the processor from the one being timed."""
    folder = Path(rig.env["HOME"], ".config/gtk-3.0")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.ini").write_text("[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n")


@contextlib.contextmanager
def vault(rig, x=1500, y=760):
    """A window that `RULES` protects."""
    with Stage(rig, "Vault", secret=True) as stage:
        rig.place(stage, x, y)
        yield stage


@contextlib.contextmanager
def busy(cores):
    loops = [subprocess.Popen([*SYSTEM_PYTHON, "-c", "while True: pass"]) for _ in range(cores)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def write_rules(data, rules=RULES):
    (data / "config").mkdir(parents=True, exist_ok=True)
    (data / "config/exclusions.yaml").write_text(json.dumps({"exclusions": rules}, indent=1))


def data_folder(rig):
    return Path(rig.env["HOME"], "daimon")


def serve(rig, ceiling="L3", *options):
    argv = [DAIMON, "serve", "--ceiling", ceiling, *options]
    return Link(rig.desktop, argv, {"DAIMON_DATA_DIR": str(data_folder(rig))})


def prose(length):
    sentence = "The quick brown fox, aged 7, jumps over the lazy dog. "
    return (sentence * (length // len(sentence) + 1))[:length]
