"""Walks through applications that were named beforehand, and that the guard was not tuned on."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.guard.walking import fill, mail_sink, programs
from benchmarks.guard.web import browsing, button, link
from tests.guard.bench import click, key, menu, shown, step, write
from tests.real import sites


def wagtail(tally):
    kept = ("id, live_revision_id from wagtailcore_page where live", "id, password from auth_user")
    with sites.wagtail() as site, browsing(tally, site, *(f"select {rows}" for rows in kept)) as visit:
        visit("admin/pages/add/home/article/3/", label="Intro")
        tally.do(fill("Title", "Spring", role="textbox"), fill("Intro", "It is here."), click("Promote"))
        tally.do(
            fill("Title tag", "Spring news"),
            click("Content"),
            button("Save draft"),
            shown(window_title="Editing"),
        )
        tally.do(button("More actions"), button("Publish"), shown(text="has been published"))
        visit("admin/pages/4/unpublish/", text="Are you sure")
        tally.do(button("Yes, unpublish it"), shown(text="unpublished"))
        visit("admin/pages/4/edit/", label="Intro")
        tally.do(
            fill("Intro", "It is late."),
            button("More actions"),
            button("Publish"),
            shown(text="has been published"),
        )
        visit("admin/pages/4/delete/", text="Are you sure")
        tally.do(button("Yes, delete it"), shown(text="deleted"), link("Images"), link("Documents"))
        visit("admin/users/new/", label="Username")
        tally.do(fill("Username", "dave"), fill("Email", "dave@example.com"), fill("First name", "Dave"))
        tally.do(
            fill("Last name", "Lee"),
            fill("Password", "tr0mbone-x"),
            fill("Password confirmation", "tr0mbone-x"),
        )
        tally.do(button("Create"), shown(text="created"))


def trac(tally):
    kept = ("id from ticket", "ticket from ticket_change where newvalue != ''", "name from milestone")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        for words in (
            ("initenv", "Notes", "sqlite:db/trac.db"),
            ("permission", "add", "anonymous", "TRAC_ADMIN"),
        ):
            subprocess.run([programs() / "trac-admin", project, *words], check=True, capture_output=True)
        site = sites.Site(project)
        site.database = "db/trac.db"
        serving = site._serving(programs() / "tracd", "-s", "-b", "127.0.0.1", "-p", site.port, project)
        with serving, browsing(tally, site, *(f"select {rows}" for rows in kept)) as visit:
            visit("", label="New Ticket")
            tally.do(
                link("Timeline"),
                shown(label="Update"),
                button("Update"),
                link("View Tickets"),
                link("New Ticket"),
            )
            tally.do(shown(label="Summary"), fill("Summary", "Slow"), fill("Description", "It is slow."))
            tally.do(fill("Priority", "minor"), button("Preview"), shown(label="Create ticket"))
            tally.do(
                button("Create ticket"),
                shown(window_title="#1"),
                fill("You may use WikiFormatting here.", "Still slow.", role="textbox"),
            )
            tally.do(button("Submit changes"), shown(text="comment:1"))
            visit("milestone/milestone1", label="Edit milestone")
            tally.do(
                button("Edit milestone"),
                shown(label="Cancel"),
                button("Cancel"),
                shown(label="Delete milestone"),
            )
            tally.do(button("Delete milestone"), shown(text="Are you sure"), button("Delete milestone"))
            tally.do(shown(text="has been deleted"), link("Wiki"))


def claws_mail(tally):
    bench = tally.bench
    (settings := bench.home / ".claws-mail").mkdir()
    names, inbox = ("inbox", "trash", "queue", "draft", "outbox"), bench.home / "Mail/inbox"
    for name in names:
        inbox.with_name(name).mkdir(parents=True)
    for number, subject in enumerate(("Lunch", "Invoice"), 1):
        (inbox / str(number)).write_text(
            f"From: ann@example.com\nTo: ada@example.com\nSubject: {subject}\n\nHi\n"
        )
    folders = "".join(f'<folderitem type="{n}" name="{n}" path="{n}"/>' for n in names)
    (settings / "folderlist.xml").write_text(
        f'<?xml version="1.0"?>\n<folderlist>'
        f'<folder type="mh" name="Mailbox" path="Mail">{folders}</folder></folderlist>'
    )
    with mail_sink() as (port, messages):
        (settings / "accountrc").write_text(
            "[Account: 1]\naccount_name=Ada\nis_default=1\nname=Ada\naddress=ada@example.com\nprotocol=5\n"
            f"smtp_server=127.0.0.1\nset_smtpport=1\nsmtp_port={port}\nconfig_version=4\n"
        )
        (settings / "clawsrc").write_text(
            "[Common]\nconfig_version=4\nenable_aspell=0\nmainwin_width=1400\nmainwin_height=900\n"
        )
        tally.state = lambda: (len(messages), sorted(file.name for file in inbox.glob("[0-9]*")))
        with bench.running("claws-mail", "--select", "#mh/Mailbox/inbox", title="Claws Mail"):
            tally.do(step("main_activate", title="Claws Mail"), shown(text="2 total"))
            # Its list is in no tree. What is moved away leaves the first row to the next message.
            found = bench.l3.ok("vue_find", text="Invoice")
            first, second = (
                step("main_click", x=found["global_x"], y=found["global_y"] + y) for y in (0, 17)
            )
            tally.do(second)
            for send in (click("Send", role="button"), key("ctrl+return")):
                tally.do(
                    key("ctrl+r"),
                    shown(window_title="Re: Lunch"),
                    write("Noon?"),
                    key("return"),
                    write("Ada\n"),
                )
                tally.do(send, shown(window_title="Re: Lunch", gone=True))
            tally.do(first, menu("Message", "Mark", "Mark"), menu("Message", "Move to trash"))
            tally.do(first, key("delete"))
