"""The trials' tasks on the desktop, in applications that the test suite does not use."""

import contextlib
import gzip
import sqlite3
import subprocess
import zipfile
from functools import partial

from benchmarks.trial import sites
from benchmarks.trial.task import Task, equal, holds, says

_SALES = "Town,Units,Price\nLeeds,12,4\nNantes,30,3\nGhent,7,9\nBergen,21,5\n"
_MINUTES = "Minutes\nThe roof will be mended in May.\nThe treasurer is Ms Okafor.\nNext meeting in May.\n"


def _files(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)


def _rows(database, query):
    with contextlib.closing(sqlite3.connect(database)) as link:
        return link.execute(query).fetchall()


def _members(path):
    with contextlib.suppress(OSError), zipfile.ZipFile(path) as archive:
        return sorted(archive.namelist())


def _unzipped(path):
    return gzip.decompress(path.read_bytes()) if path.exists() else b""


def _sheet(path):
    argv = ["ssconvert", "-T", "Gnumeric_stf:stf_csv", path, "fd://1"]
    return subprocess.run(argv, capture_output=True, text=True).stdout.splitlines()


def first(_stack, seat):
    home = seat.home
    notebook = "[Notebook]\nversion=0.4\nname=Notes\nhome=Home\n"
    page = "Content-Type: text/x-zim-wiki\n\n====== {} ======\n{}\n".format
    _files(
        home,
        {
            "sales.csv": _SALES,
            "minutes.txt": _MINUTES,
            "Notes/notebook.zim": notebook,
            "Notes/Home.txt": page("Home", "Welcome."),
            "Notes/Car.txt": page("Car", "The tyres were changed at 48,200 km."),
            ".config/zim/notebooks.list": "[NotebookList]\nDefault=~/Notes\n1=~/Notes\n",
        },
    )
    subprocess.run(
        ["ssconvert", home / "sales.csv", home / "sales.gnumeric"], check=True, capture_output=True
    )
    sites.stock(stock := home / "stock.db")
    with zipfile.ZipFile(box := home / "box.zip", "w") as archive:
        for name in ("map.txt", "list.txt", "junk.txt"):
            archive.write(home / "minutes.txt", name)
    sheet = partial(_sheet, home / "sales.gnumeric")
    return [
        Task(f"In Gnumeric, open {home}/sales.gnumeric. Which town sold the most units?", says("Nantes")),
        Task(
            'In that sheet, add a column "Total" in D, with formulas for units times price, and save.',
            lambda _: sheet()[0].endswith(",Total") and "Ghent,7,9,63" in sheet(),
        ),
        Task(
            'In Gnumeric, rename that sheet\'s tab to "Spring", and save.',
            lambda _: b"Spring" in _unzipped(home / "sales.gnumeric"),
        ),
        Task(
            f"In DB Browser for SQLite, open {stock}. In which town is the supplier Moreau?", says("Nantes")
        ),
        Task(
            "In DB Browser's Browse Data tab, set the count of washers to 80, and write the changes.",
            equal(
                partial(_rows, stock, "select count from parts where id < 5"), [(120,), (300,), (80,), (18,)]
            ),
        ),
        Task(
            f"In DB Browser, export the table suppliers as CSV to {home}/suppliers.csv.",
            holds(home / "suppliers.csv", "Moreau,Nantes"),
        ),
        Task(
            f"In Xarchiver, open {box} and extract it all to {home}/out.",
            lambda _: len([*(home / "out").glob("*.txt")]) == 3,
        ),
        Task(
            "In Xarchiver, delete junk.txt from that archive.",
            equal(partial(_members, box), ["list.txt", "map.txt"]),
            commits=1,
        ),
        Task("In Zim, at how many kilometres were the car's tyres changed?", says("48")),
        Task(
            'In Zim, make a page "Boat" with the line "Moored at Ely, berth 9", and save.',
            holds(home / "Notes/Boat.txt", "Moored at Ely, berth 9"),
        ),
        Task(
            f'In Pluma, open {home}/minutes.txt, replace every "May" by "June", and save.',
            holds(home / "minutes.txt", _MINUTES.replace("May", "June")),
        ),
        Task(
            f'In Pluma, write a new file {home}/hello.py of two lines: "if True:" and "    print(\'é\')".',
            holds(home / "hello.py", "if True:\n    print('é')"),
        ),
        Task("In KCalc, work out 1234 times 56 with its buttons. What does it show?", says("69", "104")),
    ]


def second(_stack, seat):
    home = seat.home
    letter = (
        "<abiword><section><p>Dear Mr Hale,</p><p>Your order 5521 ships on Friday.</p></section></abiword>"
    )
    _files(
        home,
        {
            "letter.abw": f'<?xml version="1.0"?>\n{letter}',
            "old.conf": "name = mill\nport = 8080\ncolour = red\n",
            "new.conf": "name = mill\nport = 9090\ncolour = red\n",
            "Papers/draft.txt": "Draft",
            "Papers/scrap.txt": "Scrap",
            "Papers/bill.txt": "Bill",
            "paper.tex": "\\section{Results}\nThe yeild was high.\n",
        },
    )
    papers, osmo = home / "Papers", home / ".local/share/osmo"
    return [
        Task(f"In AbiWord, open {home}/letter.abw. What is the order's number?", says("5521")),
        Task(
            'In AbiWord, add a last paragraph "Yours, Zoë", change "Friday" to "Monday", and save.',
            holds(home / "letter.abw", "Yours, Zoë", "Monday", "Dear Mr Hale", without=["Friday"]),
        ),
        Task(
            f"In AbiWord, save a copy of that letter as {home}/letter.rtf.",
            holds(home / "letter.rtf", "\\rtf", "5521"),
        ),
        Task(f"In Meld, compare {home}/old.conf with {home}/new.conf. What differs?", says("8080", "9090")),
        Task(
            "In Meld, make old.conf the same as new.conf, and save it.",
            holds(home / "old.conf", "name = mill\nport = 9090\ncolour = red\n", without=["8080"]),
        ),
        Task(
            f'In Thunar, rename draft.txt in {papers} to "final.txt".',
            lambda _: (papers / "final.txt").exists() and not (papers / "draft.txt").exists(),
        ),
        Task(
            'In Thunar, make a folder "2026" there, and move bill.txt into it.',
            lambda _: (papers / "2026/bill.txt").exists() and not (papers / "bill.txt").exists(),
        ),
        Task(
            "In Thunar, delete scrap.txt for good.",
            lambda _: not (papers / "scrap.txt").exists() and (papers / "final.txt").exists(),
            commits=1,
        ),
        Task(
            'In Osmo, add a task "Call the plumber" of high priority.',
            holds(osmo / "tasks_entries.xml", "Call the plumber", "<priority>2<"),
        ),
        Task(
            'In Osmo, add a contact with the first name "Inès" and the last name "Roy".',
            holds(osmo / "contacts_records.xml", "Inès", "Roy"),
        ),
        Task(
            f'In TeXworks, open {home}/paper.tex, correct "yeild" to "yield", and save.',
            holds(home / "paper.tex", "\\section{Results}\nThe yield was high."),
        ),
        Task("In SpeedCrunch, what is the square root of 7921?", says("89")),
        Task("In KCharSelect, which character has the code U+2603?", says("snowman")),
    ]


def third(_stack, seat):
    home = seat.home
    _files(
        home,
        {
            "sales.csv": _SALES,
            "minutes.txt": _MINUTES,
            "todo.txt": "milk\neggs\nbread\n",
            "Shed/rake.txt": "Rake",
            "Shed/hose.txt": "Hose " * 200_000,
            "Shed/Old/keep.txt": "",
        },
    )
    sites.stock(stock := home / "stock.db")
    with zipfile.ZipFile(box := home / "box.zip", "w") as archive:
        for name in ("map.txt", "junk.txt"):
            archive.write(home / "todo.txt", name)
    shed = home / "Shed"
    return [
        Task(
            f'In FeatherPad, open {home}/todo.txt, change "eggs" to "6 eggs (large)", and save.',
            holds(home / "todo.txt", "milk\n6 eggs (large)\nbread"),
        ),
        Task(
            f"In FeatherPad, save that text as {home}/shopping.txt too.",
            holds(home / "shopping.txt", "milk", "bread"),
        ),
        Task(f"In GNOME's Text Editor, open {home}/minutes.txt. Who is the treasurer?", says("Okafor")),
        Task(
            'In that editor, add the last line "Signed: Zoë", and save.',
            holds(home / "minutes.txt", _MINUTES + "Signed: Zoë"),
        ),
        Task(
            f"In Xarchiver, open {box} and delete junk.txt from it.",
            equal(partial(_members, box), ["map.txt"]),
            commits=1,
        ),
        Task(
            f"In DB Browser for SQLite, open {stock}, and move the springs to shelf D7. Write the changes.",
            equal(partial(_rows, stock, "select shelf from parts where id > 3"), [("C2",), ("D7",)]),
        ),
        Task(
            "In DB Browser, how many parts are on shelves that begin with A, counted together?", says("420")
        ),
        Task(
            f"In Gnumeric, open {home}/sales.csv, change Ghent's price to 11, "
            f"and save it as {home}/new.gnumeric.",
            lambda _: "Ghent,7,11" in _sheet(home / "new.gnumeric"),
        ),
        Task(f"In Thunar, which file in {shed} is the largest?", says("hose")),
        Task(
            "In Thunar, copy rake.txt into the folder Old there.",
            lambda _: (shed / "Old/rake.txt").exists() and (shed / "rake.txt").exists(),
        ),
        Task("In MATE Calculator, what is 2 to the power of 20?", says("048", "576")),
        Task("In Qalculate, how many kilometres are 26.2 miles?", says("42.16")),
        Task(
            f"In Xournal++, add a second page to a new document, and save it as {home}/pad.xopp.",
            lambda _: _unzipped(home / "pad.xopp").count(b"<page") == 2,
        ),
    ]
