"""Steps in a page, and whole scripted tasks. The page, a database or a file tells whether each was done."""

import contextlib
import functools
import itertools
import json
import time
import zipfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks import scene
from benchmarks.browsers import Click, DaimonSeat, Fill, PlaywrightSeat
from benchmarks.link import Wrong
from benchmarks.measure import alone, figure, heading, is_figure, medians, ms, row, verdict
from daimon.model import timing
from tests.guard.bench import click, key, menu, step, write
from tests.real import documents, sites
from tests.real.pages import Pages
from tests.real.test_fill_desktop import LETTER, OFFICE, paragraphs
from tests.support.processes import end_with_children

ROWS = ("in-page", "web-tasks", "desktop-tasks")
_PAGE_GOAL, _TASK_GOAL, _WRONG_LABEL_GOAL = 3, 2, 0.5
_FIELDS = ("First name", "Last name", "Street", "Town", "Postcode")
_FORM = f"""<title>Contact</title><h1>Contact</h1>
{"".join(f"<p><label>{label} <input autocomplete=off></label>" for label in _FIELDS)}
<p><button onclick="note()">Count</button> <button onclick="ask().then(note)">Refresh</button>
<p id=shown>Nothing yet<script>
window.unrecorded = true;  // a request for each click would make Playwright wait
const notes = [], values = () => [...document.querySelectorAll("input")].map(input => input.value);
const ask = async () => (await fetch('/stock')).text();
const note = () => shown.textContent = `Note ${{notes.push(values())}} is kept`;
</script>"""
_WIDGETS = Path(sites.__file__).with_name("widgets")
_numbers = itertools.count(1)


def _equal(read, wanted):
    scene.require(lambda: read() == wanted, lambda: f"{wanted}, but got {read()}")


class Form:
    def __init__(self, seat):
        self.seat, self.notes = seat, 0
        self.page = seat.stack.enter_context(Pages({"/": _FORM, "/stock": "12"}))
        seat.visit(self.page.address)

    def press(self, button, values=()):
        seconds, reply = self.seat.take([*map(Fill, _FIELDS, values), Click(button)])
        self.notes += 1
        notes = self.page.js("notes")
        if len(notes) != self.notes or (values and notes[-1] != values):
            raise Wrong(f"the page has {notes}")
        if f"Note {self.notes} is kept" not in reply:
            raise Wrong(f"the reply does not tell what changed: {reply}")
        return seconds

    def fill(self, button):
        number = next(_numbers)
        self.page.js("document.querySelectorAll('input').forEach(input => input.value = '')")
        return self.press(
            button, [f"{value} {number}" for value in ("Ada", "King", "Mill Lane", "Ely", "CB7")]
        )

    def wrong_label(self, fills):
        time.sleep(timing.PENDING)
        steps = [step("main_fill", label="Town", value=f"Ely {next(_numbers)}")] * fills + [click("Proceed")]
        answer = self.seat.link.call("main_sequence", intent="Fill a form", steps=steps)
        if answer.data["completed"] != fills or "No element is labelled" not in answer.text:
            raise Wrong(answer.text)
        return answer.seconds


def in_page(seats, rounds):
    forms = {seat.name: Form(seat) for seat in seats}
    heading("In a page, with what changed, ms", *forms, "Playwright / Daimon", "Goal", "Met")
    for what, attempt in {
        "A click that changes the page": lambda form: form.press("Count"),
        "A click that asks the server": lambda form: form.press("Refresh"),
        "Five fields and a click that changes the page": lambda form: form.fill("Count"),
        "Five fields and a click that asks the server": lambda form: form.fill("Refresh"),
    }.items():
        attempts = {name: functools.partial(attempt, form) for name, form in forms.items()}
        _compare(what, medians(what, attempts, min(rounds, 5), seconds=20).values(), _PAGE_GOAL)
    for fills, what in enumerate(("A wrong label", "A field, then a wrong label")):
        seconds = alone(what, functools.partial(forms["Daimon"].wrong_label, fills), 2, seconds=20)
        goal = (
            f"at most {ms(_WRONG_LABEL_GOAL)}",
            verdict(is_figure(seconds) and seconds <= _WRONG_LABEL_GOAL),
        )
        row(what, ms(seconds), *[""] * len(seats), *(("", "") if fills else goal))


def _compare(what, values, goal):
    ours, *peer = values
    ratio = peer[0] / ours if peer and is_figure(peer[0]) and is_figure(ours) else None
    judged = (f"{goal}x", verdict(ratio >= goal)) if goal and ratio else ("", "")
    row(what, *map(ms, values), f"{ratio:.1f}x" if ratio else "", *judged)


def _seconds(seat, *turns):
    """Each turn is what a model could ask for from the screen that it has seen."""
    return sum(seat.take(steps)[0] for steps in turns)


def edit_user(seat, site, number):
    site.open(seat, "admin/auth/user/")
    values = {"First name": f"Bob {number}", "Last name": f"Østby {number}"}
    values["Email address"] = f"bob{number}@daimon.invalid"
    seconds = _seconds(
        seat, [Click("bob", "link")], [*itertools.starmap(Fill, values.items()), Click("Save")]
    )
    query = "select first_name, last_name, email from auth_user where username = 'bob'"
    _equal(lambda: site.rows(query), [tuple(values.values())])
    return seconds


def add_site(seat, site, number):
    site.open(seat, "admin/sites/site/")
    domain, name = f"shop{number}.invalid", f"Shop {number}"
    fields = [Fill("Domain name", domain), Fill("Display name", name), Click("Save")]
    seconds = _seconds(seat, [Click("Add site", "link")], fields)
    _equal(lambda: site.rows("select name from django_site where domain = ?", domain), [(name,)])
    return seconds


def draft_article(seat, site, number):
    def last_draft():
        saved = site.rows("select content from wagtailcore_revision order by id desc limit 1")
        return [(page["title"], page["intro"]) for page in (json.loads(content) for (content,) in saved)]

    site.open(seat, "admin/pages/add/home/article/3/")
    title, intro = f"Spring {number}", "It is here."
    seconds = _seconds(seat, [Fill("Title", title), Fill("Intro", intro), Click("Save draft")])
    _equal(last_draft, [(title, intro)])
    return seconds


def add_milestone(seat, site, number):
    site.open(seat, "ada/notes/milestones")
    title = f"Release {number}"
    seconds = _seconds(
        seat, [Click("New Milestone", "link")], [Fill("Title", title), Click("Create Milestone")]
    )
    _equal(lambda: site.rows("select name from milestone where name = ?", title), [(title,)])
    return seconds


@contextlib.contextmanager
def widget_page(seat, library):
    html = "<script>window.unrecorded = true</script>" + (_WIDGETS / f"{library}.html").read_text()
    with Pages({"/": html, **sites.libraries()}) as page:
        seat.visit(page.address)
        yield page


def _widgets(seat, library, steps, state):
    with widget_page(seat, library) as page:
        seconds = _seconds(seat, steps)
        _equal(lambda: {name: page.js("state()")[name] for name in state}, state)
    return seconds


def mui(seat, _, number):
    steps = [
        Fill("Name", f"Ada {number}"),
        Fill("Country", "Norway", "combobox", by_clicks=True),
        Fill("Show news", "true", "checkbox"),
    ]
    return _widgets(seat, "mui", steps, {"name": f"Ada {number}", "country": "Norway", "news": True})


def react_select(seat, _, __):
    choices = {"Flavour": "Vanilla", "Toppings": "Cherries"}
    steps = [Fill(label, value, "combobox", by_clicks=True) for label, value in choices.items()]
    return _widgets(seat, "react-select", steps, {"flavour": "Vanilla", "toppings": ["Cherries"]})


_WEB = {
    sites.django: {"Django: edit a user": edit_user, "Django: add a site": add_site},
    sites.wagtail: {"Wagtail: draft an article": draft_article},
    sites.gitea: {"Gitea: add a milestone": add_milestone},
    contextlib.nullcontext: {"MUI: three widgets": mui, "React Select: two choices": react_select},
}


def web_tasks(seats, rounds):
    def attempt(task, seat, site):
        return task(seat, site, next(_numbers))

    heading(
        "Whole tasks, ms in the tools", *(seat.name for seat in seats), "Playwright / Daimon", "Goal", "Met"
    )
    taken, splits, ours = [], {}, seats[0]
    for serve, tasks in _WEB.items():
        with serve() as site:
            for what, task in tasks.items():
                attempts = {seat.name: functools.partial(attempt, task, seat, site) for seat in seats}
                ours.splits = splits[what] = []
                taken.append([*medians(what, attempts, min(rounds, 2), seconds=40).values()])
                _compare(what, taken[-1], None)
    passed = [times for times in taken if all(map(is_figure, times))]
    if passed:
        _compare(f"All {len(passed)}", [*map(sum, zip(*passed, strict=True))], _TASK_GOAL)
    _show_splits(splits)


@contextlib.contextmanager
def program(seat, *argv, label):
    process = seat.rig.desktop.run([str(word) for word in argv], cwd=seat.home)
    try:
        seat.wait(label=label, window_title=argv[-1].name)
        seat.link.ok("vue_wait", stable=True)
        yield
    finally:
        end_with_children(process)


@contextlib.contextmanager
def calc(seat):
    def attempt():
        name = f"Tea {next(_numbers)}"
        steps = [step("main_fill", label="A2", value=name), step("main_fill", label="B2", value="4")]
        seconds = _seconds(seat, [*steps, key("ctrl+s")])
        _equal(lambda: paragraphs(file), ["Item", "Sum", name, "4"])
        return seconds

    (file := seat.home / "stock.fods").write_text(documents.sheets(Stock=[["Item", "Sum"]]))
    with program(seat, *OFFICE, file, label="A1"):
        yield attempt


@contextlib.contextmanager
def writer(seat):
    def attempt():
        lines = [f"Dear Ada {next(_numbers)},", "The lift is mended."]
        seconds = _seconds(seat, [menu("Edit", "Select All"), write("\n".join(lines)), key("ctrl+s")])
        _equal(lambda: paragraphs(file), lines)
        return seconds

    (file := seat.home / "letter.fodt").write_text(LETTER)
    with program(seat, *OFFICE, file, label="Edit"):
        yield attempt


@contextlib.contextmanager
def file_roller(seat):
    def members():
        with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return archive.namelist()

    def attempt():
        (old,), new = members(), f"draft{next(_numbers)}.txt"
        rename = [step("main_fill", label="New file name", value=new), click("Rename", role="button")]
        seconds = _seconds(seat, [click(old), key("f2")], rename)
        _equal(members, [new])
        return seconds

    with zipfile.ZipFile(file := seat.home / "papers.zip", "w") as archive:
        archive.writestr("draft.txt", "Draft")
    with program(seat, "file-roller", file, label="draft.txt"):
        yield attempt


_DESKTOP = {
    "Calc: fill two cells and save": calc,
    "Writer: replace the text and save": writer,
    "File Roller: rename a member": file_roller,
}


def desktop_tasks(seat, rounds):
    heading("Desktop tasks, ms in the tools", "Daimon")
    splits = {}
    for what, opened in _DESKTOP.items():
        seat.splits = splits[what] = []
        with opened(seat) as attempt:
            row(what, ms(alone(what, attempt, min(rounds, 2), seconds=30)))
    _show_splits(splits)


def _show_splits(splits):
    """`observe` is the reading before a call's first step, and `changes` the one after its last."""
    heading("Daimon's mean step, ms", "Step", "Work", "Waiting for the application", "Waiting for nothing")
    for what, steps in splits.items():
        by_name = defaultdict(list)
        for name, *parts in steps:
            by_name[name].append(parts)
        for name, samples in by_name.items():
            row(what, f"`{name}`", *(figure(round(mean(part))) for part in zip(*samples, strict=True)))


def run(names, rounds, *, with_peer):
    if jobs := [job for name, job in zip(ROWS, (in_page, web_tasks), strict=False) if name in names]:
        with contextlib.ExitStack() as stack:
            seats = [kind(stack).start_browser() for kind in (DaimonSeat, PlaywrightSeat)[: 1 + with_peer]]
            for job in jobs:
                job(seats, rounds)
    if "desktop-tasks" in names:
        with contextlib.ExitStack() as stack:
            desktop_tasks(DaimonSeat(stack), rounds)
