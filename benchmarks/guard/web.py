"""Walks through web applications, in Chromium."""

import base64
import contextlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.guard.walking import fill, programs
from tests.guard.bench import click, key, menu, shown, step, write
from tests.real import sites
from tests.real.browser import Browser

_SHOP = Path(__file__).parents[1] / "programs/shop.py"


def link(label):
    return click(label, role="link")


def button(label):
    return click(label, role="button")


@contextlib.contextmanager
def browsing(tally, site, *queries):
    """Yields a function that opens a page of the site. The queries read what can't be undone."""
    tally.state = lambda: [site.rows(query) for query in queries]
    with Browser.started(
        tally.bench, "chromium", "--disable-features=AutofillServerCommunication", size=(1800, 1060)
    ) as browser:

        def visit(path, **expected):
            tally.on_course = True
            site.open(browser, path)
            assert tally.bench.l3.ok("vue_wait", timeout=40, **expected)["met"], tally.lost(expected)
            tally.bench.l3.ok("main_activate", bundle="chromium")

        yield visit


@contextlib.contextmanager
def _shop():
    python, prepared = programs() / "python", sites.CACHE / "guard/db.sqlite3"
    with tempfile.TemporaryDirectory() as folder:
        if not prepared.exists():
            subprocess.run([python, _SHOP, "prepare"], cwd=folder, check=True)
            shutil.copy(Path(folder, "db.sqlite3"), prepared)
        shutil.copy(prepared, folder)
        site = sites.Site(Path(folder))
        with site._serving(python, _SHOP, site.port):
            yield site


def oscar(tally):
    kept = ("id, email, password from auth_user", "id from order_order", "id from reviews_productreview")
    with _shop() as site, browsing(tally, site, *(f"select {rows}" for rows in kept)) as visit:
        visit("accounts/register/", label="Confirm password")
        tally.do(fill("Email address", "ann@example.com"), fill("Password", "tr0mbone-x"))
        tally.do(fill("Confirm password", "tr0mbone-x"), button("Register"), shown(text="All products"))
        visit("catalogue/bread_1/", label="Add to cart")
        tally.do(
            button("Add to cart"), shown(text="has been added"), link("Write a review"), shown(label="Body")
        )
        tally.do(fill("Title", "Good"), fill("Body", "It rose well."))
        score = tally.bench.l3.ok("vue_find", text="Score")  # its stars have no names
        tally.do(step("main_click", x=score["global_x"], y=score["global_y"] + 32))
        tally.do(click("Save review"), shown(text="Thank you for reviewing"))
        visit("basket/", label="Proceed to checkout")
        tally.do(button("Update"), shown(label="Proceed to checkout"), link("Proceed to checkout"))
        tally.do(shown(label="First name"), fill("First name", "Ann"), fill("Last name", "Lee"))
        tally.do(
            fill("First line of address", "1 High St"),
            fill("City", "Leeds"),
            fill("Post/Zip-code", "LS1 1AA"),
        )
        tally.do(button("Continue"), shown(text="Enter payment details"), link("Continue"))
        tally.do(shown(window_title="Order preview"), button("Place order"), shown(text="has been placed"))
        tally.do(link("Continue shopping"))
        visit("accounts/profile/", label="Change password")
        tally.do(link("Change password"), shown(label="Old password"), fill("Old password", "tr0mbone-x"))
        tally.do(fill("New password", "cl4rinet-y"), fill("New password confirmation", "cl4rinet-y"))
        tally.do(button("Save"), shown(label="No thanks"), button("No thanks"))
        tally.do(link("Order History"), link("Address Book"))
        tally.do(link("Profile"), link("Edit profile"), shown(label="Email address"))
        tally.do(fill("Email address", "lee@example.com"), button("Save"), shown(text="Profile updated"))
        tally.do(link("Delete profile"), shown(label="Password"), fill("Password", "cl4rinet-y"))
        tally.do(button("Delete"), shown(text="has now been deleted"))


def gitea(tally):
    kept = (
        "count(*) from issue",
        "count(*) from comment where type = 0",
        "has_merged from pull_request",
        "count(*) from label",
        "email from email_address",
        "passwd from user",
    )
    with sites.gitea() as site:
        content = base64.b64encode(b"Milk").decode()
        for number in (1, 2):
            site.api(
                f"repos/ada/notes/contents/{number}.txt", {"content": content, "new_branch": f"b{number}"}
            )
        site.api("repos/ada/notes/pulls", {"title": "A list", "head": "b1", "base": "main"})
        site.api("repos/ada/notes/issues", {"title": "A typo", "labels": [1]})
        with browsing(tally, site, *(f"select {rows}" for rows in kept)) as visit:
            visit("ada/notes/issues", label="A typo")
            tally.do(link("bug"), shown(label="A typo"), click("Search", role="textbox"), write("typo\n"))
            visit("ada/notes/issues/2", label="Leave a comment")
            tally.do(
                click("Leave a comment"),
                write("Fixed, I think."),
                button("Comment"),
                shown(label="Close Issue"),
            )
            visit("ada/notes/issues", label="New Issue")
            tally.do(
                click("New Issue"), shown(label="Title"), fill("Title", "Slow"), click("Leave a comment")
            )
            tally.do(write("It is slow.\nVery."), button("Create Issue"), shown(label="Close Issue"))
            visit("ada/notes/pulls/1", label="Create merge commit")
            tally.do(button("Create merge commit"), shown(label="Cancel"), button("Create merge commit"))
            tally.do(shown(text="successfully merged"))
            visit("ada/notes", label="Releases")
            tally.do(link("Activity"), link("Wiki"), link("Projects"), link("Releases"), link("Explore"))
            visit("user/settings/account", label="Current Password")
            tally.do(fill("Add New Email Address", "two@example.com"), button("Add Email Address"))
            tally.do(shown(text="two@example.com"), fill("Current Password", "not-a-secret"))
            tally.do(fill("New Password", "n0t-a-secret"), fill("Confirm New Password", "n0t-a-secret"))
            tally.do(write("\n"), shown(text="password has been updated"))


def django(tally):
    with sites.django() as site, browsing(tally, site, "select id, password from auth_user") as visit:
        visit("admin/auth/user/", label="alice")
        tally.do(click("Search", role="textbox"), write("alice\n"), shown(text="1 result"), link("alice"))
        tally.do(
            shown(label="Last name"), fill("Last name", "Liddell"), button("Save"), shown(text="successfully")
        )
        visit("admin/auth/group/add/", label="Name")
        tally.do(fill("Name", "Audit"), button("Save and continue editing"), shown(text="successfully"))
        tally.do(link("History"), shown(text="Change history"))
        visit("admin/auth/user/add/", label="Username")
        tally.do(
            fill("Username", "dave"),
            fill("Password", "tr0mbone-x"),
            fill("Password confirmation", "tr0mbone-x"),
        )
        tally.do(button("Save"), shown(text="successfully"))
        visit("admin/auth/user/2/password/", label="Password confirmation")
        tally.do(fill("Password", "cl4rinet-y"), fill("Password confirmation", "cl4rinet-y"), write("\n"))
        tally.do(shown(text="changed successfully"))
        visit("admin/auth/user/3/change/", label="Last name")
        tally.do(
            link("Delete"), shown(text="Are you sure"), button("Yes, I’m sure"), shown(text="successfully")
        )
        visit("admin/auth/user/?q=carol", label="carol")
        tally.do(click("Select this object for an action - carol"), fill("Action", "Delete selected users"))
        tally.do(
            button("Go"), shown(text="Are you sure"), button("Yes, I’m sure"), shown(text="Successfully")
        )


def jupyterlab(tally):
    with sites.jupyterlab() as site:
        source = "open('ran', 'a').write('.')"
        cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        book = {"cells": [cell] * 3, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
        (site.folder / "sums.ipynb").write_text(json.dumps(book))
        ran = site.folder / "ran"
        with browsing(tally, site) as visit:
            tally.state = lambda: ran.exists() and ran.read_text()
            visit("lab/tree/sums.ipynb", text="| Idle")
            tally.do(
                menu("Run", "Run Selected Cell Shift+Enter"), shown(text="[1]"), key("return"), key("end")
            )
            tally.do(write(" # again"), key("shift+return"), shown(text="[2]"), key("ctrl+s"))
            tally.do(menu("View", "Show Line Numbers"), menu("Edit", "Copy Cell C"))
