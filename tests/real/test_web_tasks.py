"""A short job in each web application. Its database or its disk is the oracle."""

import json

import pytest

from tests.guard.bench import click, shown, step
from tests.real import sites
from tests.support.waiting import wait_equal, wait_for

# One browser each, for the suite's time.
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
in_firefox = pytest.mark.parametrize("browser", ["firefox"], indirect=True)


def fill(label, value):
    return step("main_fill", label=label, value=value)


def opened(bench, browser, site, path, **what):
    site.open(browser, path)
    for server in (bench.l3, bench.l2):
        assert server.ok("vue_wait", timeout=50, **what)["met"]


def attended(bench, *steps):
    """At L3, with a person who allows what the last step asks."""
    bench.run(bench.l3, *steps[:-1])
    call = bench.start(bench.l3, steps[-1])
    wait_for(lambda: call.done() or bench.rig.asking(), "the step to end", 60)
    (call.result() if call.done() else bench.person.allow(call)).expect("done")


@in_chromium
def test_gitea_gets_an_issue(browser, bench, enter):
    site = enter(sites.gitea())
    opened(bench, browser, site, "ada/notes/issues", label="New Issue", role="link")
    attended(
        bench,
        click("New Issue"),
        shown(label="Create Issue"),
        fill("Title", "A typo"),
        fill("Leave a comment", "On line 3"),
        click("Create Issue"),
    )
    wait_equal(lambda: site.rows("select name, content from issue"), [("A typo", "On line 3")])


@in_firefox
def test_django_saves_to_the_record_that_was_opened(browser, bench, enter):
    site = enter(sites.django())
    opened(bench, browser, site, "admin/auth/user/", label="bob", role="link")
    attended(
        bench,
        click("bob", role="link"),
        shown(label="Set password"),
        fill("Last name", "Østby"),
        click("Save"),
    )
    named = "select username, last_name from auth_user where last_name != ''"
    wait_equal(lambda: site.rows(named), [("bob", "Østby")])


@in_firefox
def test_wagtail_keeps_a_draft(browser, bench, enter):
    def last_draft():
        saved = site.rows("select content from wagtailcore_revision order by id desc limit 1")
        return [(page["title"], page["intro"]) for page in (json.loads(content) for (content,) in saved)]

    site = enter(sites.wagtail())
    opened(bench, browser, site, "admin/pages/add/home/article/3/", label="Save draft", role="button")
    bench.run(bench.l2, fill("Title", "Spring"), fill("Intro", "It is here."), click("Save draft"))
    wait_equal(last_draft, [("Spring", "It is here.")])
