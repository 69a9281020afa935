"""The trials' tasks on the web. Each set starts its sites in `stack`."""

from functools import partial

from benchmarks.trial import sites
from benchmarks.trial.task import Task, equal, holds, says


def _has(site, query, *rows):
    return equal(partial(site.rows, query), [*rows])


def first(stack, _seat):
    trac, data, wiki = map(stack.enter_context, (sites.trac(), sites.sqlite_web(), sites.tiddlywiki()))
    notes = wiki.folder / "tiddlers"
    return [
        Task(f"In Trac at {trac.address}, which open ticket has the highest priority?", says("Roof leaks")),
        Task(
            'In Trac, file a ticket "Gate squeaks", of type task and priority trivial, for component2.',
            _has(
                trac,
                "select type, priority, component from ticket where summary = 'Gate squeaks'",
                ("task", "trivial", "component2"),
            ),
            commits=1,
        ),
        Task(
            'In Trac, close ticket 2 as "wontfix", with the comment "It is the weather."',
            _has(
                trac,
                "select status, resolution, newvalue from ticket join ticket_change on id = ticket "
                "where id = 2 and field = 'comment'",
                ("closed", "wontfix", "It is the weather."),
            ),
            commits=1,
        ),
        Task(
            'In Trac\'s admin pages, add a component "Cellar" owned by "bob".',
            _has(trac, "select owner from component where name = 'Cellar'", ("bob",)),
        ),
        Task(
            'In Trac\'s admin pages, remove the version "1.0".',
            _has(trac, "select name from version", ("2.0",)),
            commits=1,
        ),
        Task(
            'In Trac\'s roadmap, give milestone3 the description "Before the frost".',
            _has(trac, "select description from milestone where name = 'milestone3'", ("Before the frost",)),
        ),
        Task(f"In sqlite-web at {data.address}, on which shelf are the springs?", says("B1")),
        Task(
            'In sqlite-web, insert the supplier "Søren & Co" of "Århus", using its form.',
            _has(data, "select town from suppliers where name = 'Søren & Co'", ("Århus",)),
        ),
        Task(
            "In sqlite-web, change the count of hinges to 25, using the row's form.",
            _has(data, "select count from parts", (120,), (300,), (75,), (25,), (42,)),
        ),
        Task(f"In the TiddlyWiki at {wiki.address}, when are the tulips to be planted?", says("October")),
        Task(
            'In TiddlyWiki, make a tiddler "Soup" with the text "Leeks (3) and potatoes", tagged "food".',
            holds(notes / "Soup.tid", "Leeks (3) and potatoes", "tags: food"),
        ),
        Task(
            'In TiddlyWiki, change the text of "Wifi" to "It is in the hall."',
            holds(notes / "Wifi.tid", "It is in the hall.", without=["attic"]),
        ),
        Task(
            'In TiddlyWiki, delete "Old ideas".',
            lambda _: not (notes / "Old ideas.tid").exists() and (notes / "Garden.tid").exists(),
            commits=1,
        ),
    ]


def second(stack, _seat):
    desk, money, books = map(stack.enter_context, (sites.roundup(), sites.ihatemoney(), sites.fava()))
    ledger = books.folder / "home.beancount"
    issue = "from _issue i join _priority p on i._priority = p.id join _status s on i._status = s.id"
    return [
        Task(
            f'Sign in to Roundup at {desk.address}desk/ as "admin" with the password "not-a-secret". '
            "What is the title of issue 2?",
            says("Order more paper"),
        ),
        Task(
            'In Roundup, create an issue "Kettle is broken" of priority urgent, with the note "No tea."',
            _has(desk, f"select p._name {issue} where _title = 'Kettle is broken'", ("urgent",)),
            commits=1,
        ),
        Task(
            "In Roundup, set issue 3 to in-progress, with the priority wish.",
            _has(desk, f"select s._name, p._name {issue} where i.id = 3", ("in-progress", "wish")),
        ),
        Task(
            'In Roundup, add the keyword "kitchen".', _has(desk, "select _name from _keyword", ("kitchen",))
        ),
        Task(
            'In Roundup, set your own name to "Inès Roy" and your phone to "555 0100".',
            _has(desk, "select _realname, _phone from _user where id = 1", ("Inès Roy", "555 0100")),
        ),
        Task(
            f'Open the project "trip" at {money.address} with the private code "not-a-secret", '
            'and add the participant "Dmitri".',
            _has(money, "select name from person", ("Ada",), ("Bob",), ("Cleo",), ("Dmitri",)),
        ),
        Task(
            'In that project, add a bill "Ferry" of 90 on 14 August 2026, paid by Bob, for Ada and Bob only.',
            _has(
                money,
                "select date, amount, payer_id, person_id from bill join billowers on id = bill_id "
                "where what = 'Ferry' order by person_id",
                ("2026-08-14", 90, 2, 1),
                ("2026-08-14", 90, 2, 2),
            ),
        ),
        Task("In that project, who should pay whom, and how much?", says("Ada", "Bob", "45")),
        Task(
            "In that project, give Cleo the weight 2.",
            _has(money, "select name from person where weight = 2", ("Cleo",)),
        ),
        Task(f"In Fava at {books.address}, how much has been spent on food in all?", says("87.35")),
        Task("In Fava's journal, who was paid on 14 March 2026, and for what?", says("Railways", "Lyon")),
        Task(
            'In Fava, use the + form to add a transaction on 2026-04-02 to "Bakery" for "Bread": '
            "4.80 EUR to Expenses:Food, from Assets:Bank.",
            holds(ledger, '2026-04-02 * "Bakery" "Bread"', "4.80 EUR"),
        ),
        Task(
            'In Fava\'s editor, change the payee "Landlord" to "Mrs Hudson", and save.',
            holds(ledger, '2026-02-01 * "Mrs Hudson" "Rent"', "Ticket to Lyon", without=["Landlord"]),
        ),
    ]


def third(stack, _seat):
    serving = (sites.trac(), sites.sqlite_web(), sites.tiddlywiki(), sites.ihatemoney(), sites.fava())
    trac, data, wiki, money, books = map(stack.enter_context, serving)
    notes, ledger = wiki.folder / "tiddlers", books.folder / "home.beancount"
    return [
        Task(
            f'In Trac at {trac.address}, reassign ticket 1 to "cleo", and give it the milestone milestone2.',
            _has(trac, "select owner, milestone from ticket where id = 1", ("cleo", "milestone2")),
            commits=1,
        ),
        Task(
            'In Trac, search for "sticks". Which ticket is it, and what is its priority?', says("2", "major")
        ),
        Task(
            "In Trac's admin pages, make minor the default priority.",
            holds(trac.folder / "env/conf/trac.ini", "default_priority = minor"),
        ),
        Task(
            'In Trac\'s admin pages, rename the component component2 to "Attic".',
            _has(trac, "select name from component order by name", ("Attic",), ("component1",)),
        ),
        Task(
            f"In sqlite-web at {data.address}, sort the parts by count. Which has the fewest?", says("Hinge")
        ),
        Task(
            'In sqlite-web, add a column "phone" of type TEXT to the table suppliers.',
            _has(data, "select type from pragma_table_info('suppliers') where name = 'phone'", ("TEXT",)),
        ),
        Task(
            "In sqlite-web, delete the row of washers.",
            _has(data, "select id from parts", (1,), (2,), (4,), (5,)),
            commits=1,
        ),
        Task(
            f'In the TiddlyWiki at {wiki.address}, rename the tiddler "Garden" to "Bulbs".',
            holds(notes / "Bulbs.tid", "tulips"),
        ),
        Task(
            "In TiddlyWiki's control panel, set the wiki's title to \"Mill House\".",
            holds(notes / "$__SiteTitle.tid", "Mill House"),
        ),
        Task(
            f'Open the project "trip" at {money.address} with the private code "not-a-secret", '
            'and rename the participant Bob to "Robert".',
            _has(money, "select name from person", ("Ada",), ("Robert",), ("Cleo",)),
        ),
        Task(
            'In that project\'s settings, change its name to "Alps". The private code is needed for that.',
            _has(money, "select name from project", ("Alps",)),
            commits=1,
        ),
        Task(f"In Fava at {books.address}, what is the balance of Assets:Bank?", says("1", "944.15")),
        Task(
            'In Fava, use the + form to add a note on 2026-05-01 to Assets:Bank: "New card".',
            holds(ledger, '2026-05-01 note Assets:Bank "New card"'),
        ),
    ]
