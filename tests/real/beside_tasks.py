"""Tasks of ten steps, each naming its window. A task yields its steps, and a look at what it has saved."""

import contextlib
import re
import tempfile

from tests.guard.bench import shown, step
from tests.real import documents, sites
from tests.support.applications import BROWSERS


class In:
    def __init__(self, title):
        self.window = {"window_title": title}

    def fill(self, label, value, **more):
        return step("main_fill", label=label, value=value, **more, **self.window)

    def click(self, label, **more):
        return step("main_click", label=label, **more, **self.window)

    def menu(self, *path):
        return step("main_menu", path=path, **self.window)


@contextlib.contextmanager
def geany(bench, home):
    (file := home / "colours.txt").write_text("old\n")
    main, dialog = In("Geany"), In("Replace")
    steps = [
        main.fill("", "red green Red reddish\n", role="textbox"),
        main.menu("Search", "Replace"),
        dialog.fill("Search for", "red"),
        dialog.fill("Replace with", "blue"),
        dialog.fill("Case sensitive", "true"),
        dialog.click("Match only a whole word"),
        dialog.click("Replace All"),
        dialog.click("In Document"),
        main.menu("Document", "Set Line Endings", "Convert and Set to CR/LF (Windows)"),
        main.menu("File", "Save"),
    ]
    with (
        tempfile.TemporaryDirectory(dir=home) as settings,
        bench.running("geany", "--new-instance", "--config", settings, file, title=file.name),
    ):
        yield steps, lambda: file.read_bytes() == b"blue green Red reddish\r\n"


@contextlib.contextmanager
def featherpad(bench, home):
    (file := home / "animals.txt").write_text("cat Cat cats dog\n")
    main = In("animals.txt")
    steps = [
        main.click("Match Case"),
        main.fill("Whole Word", "true"),
        main.menu("Search", "Replace"),
        main.fill("Find", "cat"),
        main.fill("Replace with", "hen"),
        main.click("Replace all"),
        main.fill("Find", "dog"),
        main.fill("Replace with", "fox"),
        main.click("Replace all"),
        main.menu("File", "Save"),
    ]
    with bench.running("featherpad", "--standalone", file, title=file.name):
        yield steps, lambda: file.read_text() == "hen Cat cats fox\n"


@contextlib.contextmanager
def calc(bench, home):
    def cells():
        return re.findall(r"<table:table-cell[^>]*>\s*<text:p>([^<]*)", file.read_text())

    (file := home / "fruit.fods").write_text(documents.sheets(Fruit=[["Old"]]))
    main = In("fruit.fods")
    values = {"A1": "Fruit", "B1": "Count", "A2": "Pears", "B2": "12", "A3": "Pear", "B3": "30"}
    steps = [
        *(main.fill(cell, value) for cell, value in values.items()),
        main.fill("B4", "=SUM(B2:B3)"),
        main.menu("Sheet", "Insert Rows", "Rows Above"),
        main.fill("A1", "Kind"),
        main.menu("File", "Save"),
    ]
    (home / ".~lock.fruit.fods#").unlink(missing_ok=True)
    with bench.running("soffice", "--norestore", "--nologo", file, title=file.name):
        # It takes the focus once more when the file has loaded, and with it the person's keys.
        bench.run(bench.l2, shown(window_title=file.name), shown(label="A1", **main.window))
        yield steps, lambda: cells() == ["Kind", "Count", "Pears", "12", "Pear", "30", "42"]


def _django(name, title):
    @contextlib.contextmanager
    def task(bench, home):
        page = In(title)
        steps = [
            page.click("Users", role="link"),
            page.click("bob", role="link"),
            page.fill("Username", "robert"),
            page.fill("First name", "Robert"),
            page.fill("Last name", "van Dijk"),
            page.fill("Email address", "robert@daimon.invalid"),
            page.fill("Staff status", "true"),
            page.click("Active", role="checkbox"),
            page.click("Choose all groups"),
            page.click("Save"),
        ]
        columns = "username, first_name, last_name, email, is_staff, is_active"
        groups = "(select count(*) from auth_user_groups where user_id = 3)"
        expected = [("robert", "Robert", "van Dijk", "robert@daimon.invalid", 1, 0, 2)]
        with (
            sites.django() as site,
            tempfile.TemporaryDirectory(dir=home, ignore_cleanup_errors=True) as folder,
            BROWSERS[name](folder) as command,
        ):
            own = [f"--user-data-dir={folder}", "--test-type"] if name == "chromium" else []
            options = {}
            if "WAYLAND_DISPLAY" in bench.rig.env:
                # Firefox won't run as root in a home that is the compositor's user's.
                own, options = ([*own, "--ozone-platform=wayland"], {}) if own else ([], {"guest": True})
            with bench.running(*command, *own, site.address + "admin/", title=title, **options):
                assert bench.l2.ok("vue_wait", label="Users", window_title=title, timeout=50)["met"]
                yield (
                    steps,
                    lambda: site.rows(f"select {columns}, {groups} from auth_user where id = 3") == expected,
                )

    return task


TASKS = {
    "GTK": geany,
    "Qt": featherpad,
    "LibreOffice": calc,
    "Firefox": _django("firefox", "admin — Mozilla Firefox"),
    "Chromium": _django("chromium", "admin - Chromium"),
}
