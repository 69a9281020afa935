"""Web applications that the test suite does not use, each with a few records, on the loopback."""

import contextlib
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.servers import CACHE
from tests.real.sites import Site

_FOLDER = CACHE / "trial"
_PYTHON = [
    "trac==1.6",
    "setuptools<80",
    "roundup==2.6.0",
    "sqlite-web==0.8.2",
    "ihatemoney==7.2.1",
    "fava==1.30.16",
]
_NODE = "tiddlywiki@5.4.1"
_BIN = _FOLDER / "python/bin"
_LEDGER = """\
option "title" "Home"
option "operating_currency" "EUR"
2026-01-01 open Assets:Bank
2026-01-01 open Income:Salary
2026-01-01 open Expenses:Food
2026-01-01 open Expenses:Travel
2026-01-01 open Expenses:Rent

2026-01-25 * "Acme" "Salary"
  Assets:Bank  3100.00 EUR
  Income:Salary

2026-02-01 * "Landlord" "Rent"
  Expenses:Rent  950.00 EUR
  Assets:Bank

2026-02-09 * "Corner shop" "Groceries"
  Expenses:Food  64.20 EUR
  Assets:Bank

2026-03-14 * "Railways" "Ticket to Lyon"
  Expenses:Travel  118.50 EUR
  Assets:Bank

2026-03-20 * "Market" "Vegetables"
  Expenses:Food  23.15 EUR
  Assets:Bank
"""


def install():
    marker, wanted = _FOLDER / "installed", " ".join((*_PYTHON, _NODE))
    if not (marker.exists() and marker.read_text() == wanted):
        _run("uv", "venv", "--no-project", "--allow-existing", "--python", sys.executable, _BIN.parent)
        _run("uv", "pip", "install", "--compile-bytecode", "--python", _BIN.parent, *_PYTHON)
        _run("npm", "install", "--prefix", _FOLDER, "--no-audit", "--no-fund", "--ignore-scripts", _NODE)
        marker.write_text(wanted)


def _run(*argv, **options):
    subprocess.run([str(word) for word in argv], check=True, stdout=subprocess.DEVNULL, **options)


@contextlib.contextmanager
def _site(database=None):
    with tempfile.TemporaryDirectory(prefix="daimon-trial-", ignore_cleanup_errors=True) as folder:
        site = Site(Path(folder))
        site.database = database
        yield site


def write(database, script):
    with contextlib.closing(sqlite3.connect(database)) as link:
        link.executescript(script)


def stock(database):
    write(
        database,
        """create table parts (id integer primary key, name text, shelf text, count integer);
        insert into parts values (1, 'Bolt', 'A1', 120), (2, 'Nut', 'A2', 300), (3, 'Washer', 'B4', 75),
            (4, 'Hinge', 'C2', 18), (5, 'Spring', 'B1', 42);
        create table suppliers (id integer primary key, name text, town text);
        insert into suppliers values (1, 'Hale', 'Leeds'), (2, 'Moreau', 'Nantes');""",
    )


@contextlib.contextmanager
def trac():
    tickets = {"Printer jams": "minor", "Door sticks": "major", "Roof leaks": "blocker"}
    with _site("env/db/trac.db") as site:
        admin = (_BIN / "trac-admin", site.folder / "env")
        _run(*admin, "initenv", "House", "sqlite:db/trac.db")
        _run(*admin, "permission", "add", "anonymous", "TRAC_ADMIN")
        rows = ", ".join(
            f"('defect', 1, 1, 'component1', '{priority}', 'somebody', 'ada', 'new', '{summary}', '')"
            for summary, priority in tickets.items()
        )
        columns = "type, time, changetime, component, priority, owner, reporter, status, summary, description"
        write(site.folder / site.database, f"insert into ticket ({columns}) values {rows}")
        with site._serving(_BIN / "tracd", "-s", "-b", "127.0.0.1", "-p", site.port, "env"):
            yield site


@contextlib.contextmanager
def sqlite_web():
    with _site("stock.db") as site:
        stock(site.folder / site.database)
        with site._serving(_BIN / "sqlite_web", "-x", "-H", "127.0.0.1", "-p", site.port, site.database):
            yield site


@contextlib.contextmanager
def tiddlywiki():
    notes = {"Garden": "Plant the tulips in October.", "Old ideas": "None.", "Wifi": "It is in the attic."}
    program = _FOLDER / "node_modules/.bin/tiddlywiki"
    with _site() as site:
        _run(program, site.folder, "--init", "server")
        (folder := site.folder / "tiddlers").mkdir()
        for title, text in notes.items():
            (folder / f"{title}.tid").write_text(f"modified: 20260101000000000\ntitle: {title}\n\n{text}")
        with site._serving(program, ".", "--listen", "host=127.0.0.1", f"port={site.port}"):
            yield site


@contextlib.contextmanager
def roundup():
    with _site("desk/db/db") as site:
        home = site.folder / "desk"
        admin = (_BIN / "roundup-admin", "-i", home)
        settings = [f"tracker_web={site.address}desk/", "mail_domain=daimon.invalid", "mail_host=127.0.0.1"]
        _run(*admin, "install", "classic", "sqlite", ",".join([*settings, f"mail_debug={home}/mail"]))
        _run(*admin, "initialise", "not-a-secret")
        for title in ("Lamp flickers", "Order more paper", "Lift is slow"):
            _run(*admin, "create", "issue", f"title={title}", "priority=bug")
        # The server refuses to run as root.
        serve = "import os, roundup.scripts.roundup_server as s; s.setuid = lambda _: None; s.run()"
        with site._serving(_BIN / "python", "-c", serve, "-n", "127.0.0.1", "-p", site.port, f"desk={home}"):
            yield site


@contextlib.contextmanager
def ihatemoney():
    seed = """from ihatemoney.run import create_app
from ihatemoney.models import Person, Project, db
from werkzeug.security import generate_password_hash as hashed
app = create_app()
with app.app_context():
    db.session.add(Project(id="trip", name="Trip", password=hashed("not-a-secret"), default_currency="XXX",
                           contact_email="ada@example.com"))
    db.session.add_all(Person(name=name, project_id="trip") for name in ("Ada", "Bob", "Cleo"))
    db.session.commit()
app.run("127.0.0.1", int(__import__("sys").argv[1]))"""
    with _site("money.db") as site:
        (settings := site.folder / "settings.cfg").write_text(
            f"SQLALCHEMY_DATABASE_URI = 'sqlite:///{site.folder / site.database}'\n"
            "SECRET_KEY = 'not-a-secret'\nSESSION_COOKIE_SECURE = False\nMAIL_SUPPRESS_SEND = True\n"
        )
        # Its requests for exchange rates end at its own port.
        env = {"IHATEMONEY_SETTINGS_FILE_PATH": os.fspath(settings), "https_proxy": site.address}
        with site._serving(_BIN / "python", "-c", seed, site.port, **env):
            yield site


@contextlib.contextmanager
def fava():
    with _site() as site:
        (site.folder / "home.beancount").write_text(_LEDGER)
        with site._serving(_BIN / "fava", "-H", "127.0.0.1", "-p", site.port, "home.beancount"):
            yield site
