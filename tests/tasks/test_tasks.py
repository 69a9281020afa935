"""Five everyday tasks on real applications at L3, each checked from outside Daimon.

Nobody answers the dialog except where a test says so: any other question would fail its task.
"""

import zipfile
from pathlib import Path

import pytest

from tests.support.applications import furnish, site
from tests.support.client import Server
from tests.support.waiting import wait_equal, wait_for

FORM = """<title>Sign-up</title><form method=post>
<p><label>Name <input name=name></label><p><label>Password <input type=password name=password></label>
<p><label>Country <select name=country><option>France<option>Spain<option>Italy</select></label>
<p><label><input type=checkbox name=terms> I agree</label><p><button>Submit</button></form>"""


@pytest.fixture(scope="module")
def home(rig):
    furnish(rig.env["HOME"])
    return Path(rig.env["HOME"])


@pytest.fixture
def daimon(rig, home, enter):
    return enter(Server(rig, "L3"))


def step(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


def test_a_note_with_accents_is_saved_under_a_new_name(daimon, home):
    note = "Réunion à Zürich\nÇa coûte 12 €"
    reply = daimon.ok(
        "main_sequence",
        steps=[
            step("main_launch", app="mousepad"),
            step("main_type", text=note),
            step("main_menu", path=["File", "Save As"]),
            step("main_fill", label="Name", value=str(home / "note.txt")),
            step("main_click", label="Save"),
        ],
    )
    wait_equal(lambda: (home / "note.txt").exists() and (home / "note.txt").read_text(), note)
    assert reply["steps"][3]["result"] == {"target": {"role": "textbox", "title": "Name:"}, "previous": ""}
    assert "Zürich" not in daimon.audit()


def test_a_product_is_worked_out_and_read(rig, daimon):
    daimon.ok("main_launch", app="galculator")
    assert daimon.ok("main_type", text="7*6=")["result"]["field_made_it"] == "42"
    keys = [step("main_click", label=label) for label in "12*34="]
    reply = daimon.ok("main_sequence", steps=[*keys, step("touche_read")])
    assert reply["steps"][-1]["text"] == "408"
    rig.press("ctrl+c")
    wait_equal(lambda: rig.tool("xclip", "-o", "-selection", "clipboard", check=False), "408")


def test_a_form_is_filled_and_only_submitting_asks(daimon, person, enter):
    address, received = enter(site(FORM))
    assert 'password "Password"' in daimon.ok(
        "main_launch", app="chromium", open=address, observe=True
    ).text.replace('\\"', '"')
    fields = {"Name": "Zoë Müller", "Password": "c0rrect hörse", "Country": "Spain", "I agree": "true"}
    filled = daimon.ok(
        "main_sequence", steps=[step("main_fill", label=k, value=v) for k, v in fields.items()]
    )
    assert received == []
    person.allow(daimon.start("main_click", label="Submit")).expect("done")
    wait_equal(
        lambda: received,
        [{"name": "Zoë Müller", "password": "c0rrect hörse", "country": "Spain", "terms": "on"}],
    )
    assert "c0rrect" not in filled.text + daimon.audit()
    daimon.ok("main_window_close", bundle="chromium")


def test_a_sum_is_entered_in_a_spreadsheet_and_read(daimon, home):
    daimon.ok("main_launch", app="LibreOffice Calc")
    reply = daimon.ok(
        "main_sequence",
        steps=[step("main_type", text="12\n30\n4.5\n=SUM(A1:A3)\n"), step("touche_read", range="A4")],
    )
    assert reply["steps"][-1]["rows"] == [["46.5"]]
    sheet = home / "sum.ods"
    daimon.ok(
        "main_sequence",
        steps=[
            step("main_key", key="ctrl+s"),
            step("vue_wait", window_title="Save", timeout=30),
            step("main_fill", label="Name", value=str(sheet)),
            step("main_click", label="Save"),
        ],
    )
    wait_for(lambda: zipfile.is_zipfile(sheet), "the saved sheet")
    content = zipfile.ZipFile(sheet).read("content.xml").decode()
    assert 'table:formula="of:=SUM([.A1:.A3])" office:value-type="float" office:value="46.5"' in content


def test_a_file_is_dragged_into_a_folder_without_a_tree(daimon, home):
    folder = home / "papers"
    (folder / "Archive").mkdir(parents=True)
    for name in ("report.txt", "notes.txt"):
        (folder / name).write_text(name)
    daimon.ok(
        "main_sequence",
        steps=[
            step("main_launch", app="pcmanfm", open=str(folder)),
            step("main_drag", from_label="report.txt", to_label="Archive"),
        ],
    )
    expected = ["Archive", "Archive/report.txt", "notes.txt"]
    wait_equal(lambda: sorted(str(path.relative_to(folder)) for path in folder.rglob("*")), expected)
    assert daimon.ok("touche_tree")["tree"] is None
