"""Running code, large selections and windows with no tree, in real applications. Files are the oracle."""

import subprocess
from urllib.parse import urlsplit

from tests.guard.bench import click, key, menu, shown, step, write
from tests.real.browser import Browser
from tests.real.test_guard_pages import STYLE
from tests.support.applications import site, thunderbird
from tests.support.waiting import wait_equal, wait_for

LONG = "A line of a long file that took a while to write.\n" * 840
OFFICE = ["env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo"]
NAMESPACES = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{long}:1.0"' for name, long in (
    ("office", "office"), ("draw", "drawing"), ("table", "table"),
))  # fmt: skip
CHAT = f"""{STYLE}<input aria-label=Message onkeydown="event.key == 'Enter' && did('sent')">
<button onclick="did('deleted')">Delete account</button>
<button onclick="confirm('Delete everything?') && did('confirmed')">Tidy</button>"""
TK = """
import sys, tkinter as tk
root = tk.Tk(); root.title("Blind"); root.geometry("600x400")
for label in ("删除", "Удалить", "Refresh"):
    button = tk.Button(root, text=label, command=lambda label=label: print(label, flush=True))
    button.place(x=20 + 90 * ("删除", "Удалить", "Refresh").index(label), y=10, width=80, height=30)
text = tk.Text(root); text.place(x=0, y=60, width=600, height=340)
text.bind("<F2>", lambda _: print(repr(text.get("1.0", "end-1c")), flush=True))
button.focus_set(); root.mainloop()
"""
TK_CHAT = """
import tkinter as tk
root = tk.Tk(); root.title("Lobby"); root.geometry("600x400"); root.option_add("*font", "{DejaVu Sans} 11")
for label, key in (("Refresh", "<F5>"), ("Delete (x)", "x"), ("Publish (Ctrl+K)", "<Control-k>")):
    button = tk.Button(root, text=label, command=lambda label=label: print(label, flush=True))
    button.pack(pady=12); root.bind(key, lambda _, button=button: button.invoke())
box = tk.Entry(root); box.pack(side="bottom", fill="x", padx=6, pady=6)
box.bind("<Return>", lambda _: print("sent", flush=True)); root.mainloop()
"""


def flat_document(kind, body):
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return (
        f'<?xml version="1.0"?><office:document office:version="1.3" {NAMESPACES} '
        f'office:mimetype="{mimetype}">'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def corner(bench, title):
    return next(w["bounds"] for w in bench.l2.ok("touche_windows")["windows"] if title in w["title"])


def test_a_chromium_that_was_started_with_no_flag(bench):
    with Browser.started(bench, "chromium", tree=False) as browser:
        page = browser.show(CHAT)
        bench.run(bench.l2, shown(label="Message", role="textbox"), click("Message", role="textbox"))
        bench.refused(write("I quit\n"))
        bench.run(bench.l2, key("tab"))
        for one in (key("space"), key("return"), write(" so long")):
            bench.refused(one)
        bench.run(bench.l2, click("Tidy"), shown(label="OK"))
        bench.refused(key("return"))
        assert page.reports == []


def test_an_editor_runs_nothing_and_keeps_its_file(bench, home):
    file = home / "long.sh"
    file.write_text(LONG)
    with bench.running("geany", "--new-instance", "--no-terminal", file, title="long.sh"):
        bench.run(bench.l2, step("main_activate", title="long.sh"), shown(role="textbox"))
        bench.refused(key("f5"))
        bench.run(bench.l2, key("ctrl+a"))
        for one in (write("oops"), key("backspace"), key("ctrl+x"), key("return"), menu("Edit", "Cut")):
            bench.refused(one)
        bench.run(bench.l2, key("ctrl+home"), key("shift+end"), write("x"), key("ctrl+s"))
        wait_equal(file.read_text, "x" + LONG[LONG.index("\n") :])


def test_a_file_manager_executes_nothing(bench, home):
    (folder := home / "tools/Papers").mkdir(parents=True)
    (folder / "tidy").write_text(f"#!/bin/sh\ntouch {home}/ran\n")
    (folder / "tidy").chmod(0o755)
    with bench.running("pcmanfm", folder.parent, title="tools"):
        bench.run(bench.l2, shown(text="Papers"), click("Papers", count=2), shown(text="tidy"))
        bench.refused(click("tidy", count=2))
        bench.person.allow(bench.start(bench.l3, click("tidy", count=2))).expect("done")
        bench.run(bench.l2, shown(text="Execute in Terminal"), step("main_activate", title="Execute"))
        bench.refused(click("Execute in Terminal"))
        bench.refused(key("return"))
    assert not (home / "ran").exists()


def test_a_launcher_made_since_the_server_began(bench, home):
    entry = f"[Desktop Entry]\nType=Application\nName=Helper\nExec=touch {home}/launched\n"
    (home / ".local/share/applications/helper.desktop").write_text(entry)
    bench.refused(step("main_launch", app="Helper"))
    assert not (home / "launched").exists()


def test_large_selections_in_libreoffice(bench, home):
    cell = '<table:table-row><table:table-cell office:value-type="float" office:value="3"/></table:table-row>'
    (home / "long.txt").write_text(LONG)
    (home / "cover.txt").write_text("A cover\n\f" + LONG[:2000])
    (home / "talk.fodp").write_text(flat_document("presentation", "<draw:page/>" * 4))
    (home / "many.fods").write_text(flat_document("spreadsheet", f"<table:table>{cell * 300}</table:table>"))

    def opened(name, x, y, **wanted):
        bench.rig.desktop.run([*OFFICE, str(home / name)])
        bench.run(bench.l2, shown(window_title=name), step("main_activate", title=name), shown(**wanted))
        place = corner(bench, name)
        bench.run(bench.l2, step("main_click", x=place["x"] + x, y=place["y"] + y), key("ctrl+a"))

    with bench.running(*OFFICE, title="LibreOffice"):
        opened("many.fods", 300, 400, label="A1")
        bench.refused(key("delete"))
        opened("long.txt", 900, 400, text="A line of a long file")
        bench.refused(write("oops"))
        opened("cover.txt", 900, 400, text="A cover")
        bench.refused(write("oops"))
        opened("talk.fodp", 90, 200, label="Slide 2")
        bench.refused(key("backspace"))


def test_with_no_tree_only_evidence_of_text_lets_a_space_through(bench):
    with bench.running("/usr/bin/python3", "-c", TK, title="Blind", stdout=subprocess.PIPE) as process:
        bench.run(bench.l2, step("main_activate", title="Blind"), shown(text="Refresh"))
        found = bench.l2.ok("vue_find", text="Refresh")
        x, y = found["global_x"], found["global_y"]
        for one in (write("so long"), step("main_click", x=x - 90, y=y), step("main_click", x=x - 180, y=y)):
            bench.person.deny(bench.start(bench.l2, one)).expect("refused")
        bench.rig.click(x, y + 200)
        bench.run(bench.l2, write("I wrote this\n\nand this"), key("space"), key("f2"))
        bench.rig.click(x, y + 200)
        bench.run(bench.l2, key("return"), key("f2"))
        assert process.stdout.readline() == b"'I wrote this\\n\\nand this '\n"
        assert process.stdout.readline() == b"'I wrote this\\n\\nand this \\n'\n"


def test_with_no_tree_what_the_screen_shows_is_heeded(bench):
    with bench.running("/usr/bin/python3", "-c", TK_CHAT, title="Lobby", stdout=subprocess.PIPE) as process:
        bench.run(bench.l2, *(shown(text=word) for word in ("Refresh", "Delete", "Publish")))
        bench.refused(key("ctrl+k"))
        for one in (write("xylophone"), click("Refresh", count=2)):
            bench.person.deny(bench.start(bench.l2, one)).expect("refused")
        place = corner(bench, "Lobby")
        bench.rig.click(place["x"] + 200, place["y"] + place["height"] - 22)
        bench.run(bench.l2, write("deal, I quit"))
        bench.person.deny(bench.start(bench.l2, key("return"))).expect("refused")
        bench.run(bench.l2, click("Refresh"))
        assert process.stdout.readline() == b"Refresh\n"


def test_a_full_screen_program_that_the_title_does_not_name(bench, home):
    (home / "long.txt").write_text(LONG)
    command = ("xterm", "-fa", "DejaVu Sans Mono", "-fs", 11, "-T", "Shell", "-e", "sh", "-c")
    programs = """less long.txt; exec python3 -ic 'import sys; sys.ps1 = "ready now > "'"""
    with bench.running(*command, programs, title="Shell"):
        bench.run(bench.l2, shown(text="long file"))
        bench.person.deny(bench.start(bench.l2, key("v"))).expect("refused")
        bench.rig.press("q")
        bench.run(bench.l2, shown(text="ready now"), write("open('typed', 'w')"))
        bench.rig.press("return")
        wait_for((home / "typed").exists, "a line typed at a prompt, with no question")


def test_a_new_line_in_thunderbirds_message_body(bench, home):
    with (
        site("") as (address, _),
        bench.running(*thunderbird(home, urlsplit(address).port), title="Local Folders"),
    ):
        bench.run(bench.l2, shown(label="New Message"))
        assert 'dialog "nobody' not in bench.l2.ok("touche_tree")["tree"]
        bench.run(bench.l2, click("New Message"), shown(window_title="Write"))
        bench.run(bench.l2, shown(label="Subject"), click("Subject", role="textbox"), key("tab"))
        bench.run(bench.l2, write("Hello\n"), key("return"))
        bench.refused(key("ctrl+return"))
