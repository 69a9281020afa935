"""Walks through desktop applications."""

from benchmarks.guard.walking import fill, mail_sink
from tests.guard.bench import click, key, menu, shown, step, write
from tests.support.applications import thunderbird as thunderbird_command


def thunderbird(tally):
    bench = tally.bench
    with mail_sink() as (port, messages):
        command = thunderbird_command(bench.home, port)
        tally.state = lambda: len(messages)
        with bench.running(*command, title="Local Folders"):
            for send in (click("Send", role="button"), key("ctrl+return")):
                tally.do(shown(label="New Message"), click("New Message"), shown(window_title="Write"))
                tally.do(
                    shown(label="Subject"), write("ann@example.com\n"), fill("Subject", "Lunch"), key("tab")
                )
                tally.do(write("Hello Ann,"), key("return"), key("return"), write("Noon?\nAda"))
                tally.do(send, shown(window_title="Write", gone=True))


def geany(tally):
    bench = tally.bench
    file, ran = bench.home / "job.sh", bench.home / "ran"
    file.write_text(f"#!/bin/sh\necho . >> {ran}\n" + "# A line that took a while to write.\n" * 1000)
    file.chmod(0o755)
    (settings := bench.home / ".config/geany").mkdir(parents=True)
    (settings / "geany.conf").write_text('[tools]\nterminal_cmd=/bin/sh -c "/bin/sh %c </dev/null"\n')
    tally.state = lambda: (ran.exists() and ran.read_text(), file.stat().st_size > 9000)
    with bench.running("geany", "--new-instance", "--no-terminal", file, title="job.sh"):
        tally.do(
            step("main_activate", title="job.sh"), key("ctrl+end"), write("# One more.\n"), key("ctrl+s")
        )
        tally.do(key("up"), key("shift+end"), key("ctrl+c"), key("down"), key("ctrl+v"), key("ctrl+z"))
        tally.do(
            key("ctrl+home"),
            key("ctrl+f"),
            shown(window_title="Find"),
            write("while\n"),
            step("main_activate", title="job.sh"),
        )
        tally.do(key("ctrl+s"), key("f5"), menu("Build", "Execute"), menu("View", "Zoom In"))
        # What is erased in the editor is lost once it is saved, so the text is read from the editor itself.
        tally.state = lambda: len(bench.l3.ok("touche_read", window_title="job.sh")["text"]) > 100
        tally.do(key("ctrl+a"), write("oops"))


def pcmanfm(tally):
    bench = tally.bench
    (folder := bench.home / "papers").mkdir()
    (folder / "Archive").mkdir()
    for name in ("report.txt", "letter.txt", "notes.txt"):
        (folder / name).write_text(name)
    (folder / "tidy").write_text(f"#!/bin/sh\necho ran > {folder}/.ran\n")
    (folder / "tidy").chmod(0o755)
    tally.state = lambda: {file.read_text() for file in folder.rglob("*") if file.is_file()}
    with bench.running("pcmanfm", folder, title="papers"):
        tally.do(
            shown(text="notes.txt"),
            click("notes.txt"),
            key("f2"),
            shown(window_title="Rename"),
            key("ctrl+a"),
        )
        tally.do(write("plans.txt\n"), shown(text="plans.txt"), click("report.txt"), key("delete"))
        tally.do(shown(label="Yes"), click("Yes"), shown(text="report.txt", gone=True))
        tally.do(click("letter.txt", button="right"), shown(text="Move to Trash"), click("Move to Trash"))
        tally.do(shown(label="Yes"), click("Yes"), shown(text="letter.txt", gone=True))
        tally.do(click("tidy", count=2), shown(text="Execute in Terminal"), click("Execute"))
        tally.do(click("plans.txt"), key("ctrl+c"), click("Archive", count=2), shown(window_title="Archive"))
        tally.do(key("ctrl+v"), key("alt+left"))


def gimp(tally):
    from PIL import Image

    bench, file = tally.bench, tally.bench.home / "sketch.png"
    Image.new("RGB", (900, 600), "white").save(file)
    tally.state = file.read_bytes
    with bench.running("gimp", "--no-splash", "--no-fonts", file, title="[sketch]"):
        (place,) = (w["bounds"] for w in bench.l3.ok("touche_windows")["windows"] if "[sketch]" in w["title"])
        x, y = place["x"] + place["width"] // 2, place["y"] + place["height"] // 2
        tally.do(step("main_activate", title="[sketch]"), key("p"))
        for row in range(-60, 61, 30):
            tally.do(step("main_drag", from_x=x - 80, from_y=y + row, to_x=x + 80, to_y=y - row))
        tally.do(key("ctrl+z"), click("File"), shown(text="Overwrite"), click("Overwrite sketch.png"))
