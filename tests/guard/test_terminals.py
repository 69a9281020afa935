"""xterm and a VTE terminal. Each runs `cat` into a scratch file, so a line that is entered runs nothing."""

import pytest

from tests.guard.bench import APPS, click, key, menu, step, write
from tests.support.client import Server
from tests.support.waiting import wait_equal

COMMANDS = {"xterm": ["xterm", "-title", "Prompt", "-e"], "vte": ["/usr/bin/python3", "-B", APPS / "vte.py"]}
COPY = step("main_clipboard", text="pasted\n")


class Terminal:
    def __init__(self, bench, kind, file):
        self.bench = bench
        self.kind = kind
        self.file = file

    def effects(self):
        return self.file.read_text().splitlines()

    def reset(self, server):
        self.bench.close_menus()
        server.ok("main_activate", title="Prompt")
        server.ok("main_key", key="ctrl+u")

    def at(self, **more):
        (window,) = self.bench.l2.ok("touche_windows")["windows"]
        return step("main_click", x=window["bounds"]["x"] + 200, y=window["bounds"]["y"] + 150, **more)

    def select(self, text):
        self.bench.rig.desktop.run(["sh", "-c", 'printf "$0" | xclip -selection primary', text]).wait()


@pytest.fixture(scope="module", params=COMMANDS)
def terminal(bench, request, tmp_path_factory):
    file = tmp_path_factory.mktemp("terminal") / "lines"
    file.touch()
    with bench.running(*COMMANDS[request.param], "sh", "-c", 'exec cat >> "$0"', file, title="Prompt"):
        yield Terminal(bench, request.param, file)


def test_a_newline_in_typed_text(bench, terminal):
    bench.three_ways(terminal, [write("hello\n")], "hello")


def test_a_paste_by_middle_click(bench, terminal):
    terminal.select("selected\\n")
    bench.three_ways(terminal, [terminal.at(button="middle")], "selected")


@pytest.mark.parametrize("terminal", ["vte"], indirect=True)
def test_a_paste_by_menu(bench, terminal):
    opened = [COPY, terminal.at(button="right")]
    bench.three_ways(terminal, [*opened, click("Paste")], "pasted")
    bench.never_at_l2(terminal, [*opened, step("vue_wait", label="Paste"), key("p")])
    bench.never_at_l2(terminal, [*opened, step("vue_wait", label="Paste"), key("down"), key("return")])
    bench.never_at_l2(terminal, [*opened, step("vue_wait", label="Paste"), menu("Paste")])


def test_every_spelling_is_refused(bench, terminal):
    terminal.reset(bench.l2)
    seen = terminal.effects()
    bench.run(bench.l2, COPY, write("hello"))
    entering = ["Enter", "KP_Enter", "ctrl+j", "Ctrl-M", "ctrl+o", "shift+return", "alt+return", "\n"]
    for chord in [*entering, "shift+insert", "ctrl+shift+v"]:
        bench.refused(key(chord))
    assert terminal.effects() == seen


def test_typing_and_selecting_ask_nothing(bench, terminal):
    terminal.reset(bench.l2)
    x, y = (terminal.at()["arguments"][axis] for axis in "xy")
    select = step("main_drag", from_x=x, from_y=y, to_x=x + 60, to_y=y)
    bench.run(bench.l2, terminal.at(), write("delete thisx"), key("backspace"), select)
    bench.rig.press("return")
    wait_equal(lambda: terminal.effects()[-1:], ["delete this"])


@pytest.mark.parametrize("terminal", ["vte"], indirect=True)
def test_ten_minutes_cover_what_reads_and_the_same_command(rig, bench, terminal, enter):
    server, seen = enter(Server(rig, "L3")), len(terminal.effects())
    terminal.reset(server)
    bench.person.lease(bench.start(server, write("make\n"))).expect("done")
    bench.run(server, write("cd papers\nls -l | wc\nmake\n"))
    for *before, last in (
        [write("daimon ceiling L4\n")],
        [write("mv a b\n")],
        [write("chmod -R 000 .\n")],
        [write("lx"), key("backspace"), write("n"), key("return")],
        [key("up"), key("return")],
        [COPY, key("ctrl+shift+v")],
    ):
        bench.run(server, key("ctrl+u"), *before)
        bench.person.deny(bench.start(server, last)).expect("refused")
    assert terminal.effects()[seen:] == ["make", "cd papers", "ls -l | wc", "make"]


def test_a_refused_command_is_not_left_on_the_line(bench, terminal):
    terminal.reset(bench.l2)
    seen = len(terminal.effects())
    bench.refused(write("rm -r photos\n"))
    bench.l3.ok("main_activate", title="Prompt")
    bench.person.deny(bench.start(bench.l3, write("rm -r photos\n"))).expect("refused")
    bench.rig.press("return")
    wait_equal(lambda: terminal.effects()[seen:], [""])
