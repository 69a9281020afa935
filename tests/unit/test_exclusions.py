"""What each rule protects, on a desktop that stands still."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from daimon.model.elements import Role
from daimon.model.geometry import Rect
from daimon.model.hosts import site_of
from daimon.model.secrets import Secret
from daimon.model.settings import Level
from daimon.model.system import Application
from daimon.model.windows import WindowKind
from daimon.policy import sites
from daimon.store import audit_reader, reading_log
from daimon.store.audit import AuditLog
from daimon.store.reading_log import ReadingLog
from daimon.store.settings import LiveSettings
from tests.support.planted import CARD, TOKEN, leaked
from tests.unit.still import Still, element

SUITE = [
    Application(f"office-{part}", f"Big Office {name}", ("office",), window_names=(f"office-{part}",))
    for part, name in (("calc", "Sheets"), ("writer", "Letters"))
]


@pytest.fixture
def desk(tmp_path):
    return Still(tmp_path)


def titles(desk):
    return {window["title"] for window in desk.call("touche_windows")["windows"]}


@pytest.mark.parametrize("name", ["Big Office Sheets", "big\xa0office sheets", "office-calc", "Office Calc"])
def test_a_rule_takes_any_name_and_spares_the_rest_of_the_suite(desk, name):
    desk.installed = SUITE
    desk.show("Budget", bundle="office-calc")
    desk.show("Letter", bundle="office-writer")
    desk.protect(apps=[name])
    assert titles(desk) == {"Letter"}


@pytest.mark.parametrize("title", ["Cafe\u0301 d\u2019Ann", "Café\xa0d'Ann", "CAFÉ  D'ANN \u2013 notes"])
def test_a_title_rule_matches_as_people_type(desk, title):
    desk.show(title)
    desk.show("Other")
    desk.protect(window_titles=["café d'ann"])
    assert titles(desk) == {"Other"}


def test_only_apps_keeps_their_dialogs_and_choosers(desk):
    desk.installed = SUITE
    budget = desk.show("Budget", bundle="office-calc")
    letter = desk.show("Letter", bundle="office-writer")
    desk.show("Sort", bundle="office", kind=WindowKind.DIALOG, owner=budget.id)
    desk.show("Open File", bundle="xdg-desktop-portal-gtk", kind=WindowKind.DIALOG, owner=budget.id)
    desk.show("Save File", bundle="xdg-desktop-portal-gtk", kind=WindowKind.DIALOG, owner=letter.id)
    desk.protect(only_apps=["Big Office Sheets"])
    assert titles(desk) == {"Budget", "Sort", "Open File"}
    assert desk.call("main_launch", app="Big Office Letters")["status"] == "refused"


def test_a_portals_chooser_is_usable_in_any_language_and_its_prompt_is_not(desk):
    columns = [element(Role.HEADER, name) for name in ("Nom", "Taille")]
    desk.show("Joindre", *columns, bundle="xdg-desktop-portal-gtk", kind=WindowKind.DIALOG)
    desk.show(
        "Partager", element(Role.BUTTON, "Oui"), bundle="xdg-desktop-portal-gnome", kind=WindowKind.DIALOG
    )
    assert titles(desk) == {"Joindre"}


def test_a_shells_desktop_does_not_tell_its_notification(desk):
    icons = desk.show("Desktop", element(Role.TEXT, "Trash"), element(Role.TEXT, "Walrus", (410, 30, 80, 20)))
    desk.windows = [replace(icons, names=("gnome-shell",))]
    desk.show("", bundle="signal", bounds=(400, 0, 300, 80), kind=WindowKind.NOTIFICATION, active=False)
    desk.protect(apps=["signal"])
    assert desk.call("touche_tree", window_title="Desktop")["tree"] == 'text "Trash"'


def test_a_toast_of_the_windows_shell_is_protected_while_an_application_is(desk):
    desk.show("Notes")
    words = element(Role.TEXT, "Walrus", (410, 30, 80, 20))
    toast = {"bounds": (400, 0, 300, 80), "kind": WindowKind.NOTIFICATION, "active": False}
    desk.show("New notification", words, bundle="ShellExperienceHost", **toast)
    assert desk.call("touche_probe", x=420, y=40)["title"] == "Walrus"
    desk.protect(apps=["signal"])
    assert desk.call("touche_probe", x=420, y=40)["status"] == "refused"


def test_titles_and_errors_hold_no_secret(desk):
    desk.show(
        f"{TOKEN} - {CARD}", element(Role.BUTTON, f"Copy {TOKEN}"), element(Role.TEXT, "x " * 90 + TOKEN[:20])
    )
    calls = [
        ("touche_windows", {}),
        ("touche_tree", {"window_title": "none"}),
        ("touche_read", {"label": "Cop"}),
    ]
    for tool, arguments in (*calls, ("touche_find", {"role": "text"})):
        reply = json.dumps(desk.call(tool, **arguments))
        assert "withheld]" in reply
        assert not leaked(reply), reply
    desk.protect(built_in={"tokens": False})
    assert titles(desk) == {f"{TOKEN} - [card details withheld]"}


@pytest.mark.parametrize(
    ("rule", "address", "is_on"),
    [
        ("https://www.Bank.example/login", "https://secure.bank.example:8443/a", True),
        ("*.bank.example", "https://bank.example./", True),
        ("bänk.example", "https://xn--bnk-qla.example/", True),
        ("bank.example", "view-source:https://bank.example/", True),
        ("bank.example", "about:reader?url=https%3A%2F%2Fbank.example%2F", True),
        ("bank.example", "https://mybank.example/", False),
        ("bank.example", "https://bank.example@shop.test/?from=https://bank.example", False),
    ],
)
def test_a_site_is_its_host_and_all_below(rule, address, is_on):
    assert sites.is_on(address, {site_of(rule)}) is is_on


def test_a_running_server_only_tightens_the_new_rules(desk):
    desk.protect(only_apps=["a", "b"], sites=["bank.example"], built_in={"cards": False})
    server = LiveSettings(desk.data, None)
    desk.protect(only_apps=["b", "c"], built_in={"tokens": "off"})
    rules = server.exclusions()
    assert rules.only_apps == {frozenset("ab"), frozenset("bc")}
    assert (rules.sites, rules.built_in) == ({"bank.example"}, set(Secret))


@pytest.mark.parametrize(
    "rules", [{"built_in": {"card": False}}, {"built_in": {"cards": 2}}, {"sites": ["a b"]}]
)
def test_a_misspelt_switch_or_host_closes_sight(desk, rules):
    desk.protect(**rules)
    reply = desk.call("touche_windows")
    assert reply["error"] == "exclusions_unreadable"
    assert "line 1" in reply["message"]


def test_the_doctor_names_rules_that_match_nothing(desk):
    desk.installed = SUITE
    desk.protect(apps=["Big Office Sheets", "Big Ofice Letters"], secret_roles=["textbox", "pasword"])
    [check] = [check for check in desk.call("daimon_doctor")["checks"] if check["name"] == "exclusions"]
    assert not check["ok"]
    assert (
        "'big ofice letters' (nearest: Big Office Letters); 'pasword' (nearest: password)." in check["detail"]
    )
    assert "sheets" not in check["detail"]


def test_readings_are_recorded_without_content_and_repeats_are_counted(desk, monkeypatch):
    desk.show("Walrus", element(Role.TEXT, "Walrus"), bundle="notes")
    desk.call("touche_tree")
    log = ReadingLog(AuditLog(desk.data))
    for _ in range(500):
        log.add("poller", "vue_snapshot", {"notes"})
    monkeypatch.setattr(reading_log, "_REPEAT_SECONDS", 0)
    log.add("poller", "vue_snapshot", {"notes"})
    records = audit_reader.recent(desk.data)
    assert [(r["tool"], r["target"], r.get("repeats")) for r in records] == [
        ("touche_tree", {"app": "notes"}, None),
        *(("vue_snapshot", {"app": "notes"}, repeats) for repeats in (None, 499, None)),
    ]
    assert "walrus" not in json.dumps(records).lower()


def test_the_files_of_the_first_release_still_open(desk):
    shutil.copytree(Path(__file__).with_name("first_release"), desk.data, dirs_exist_ok=True)
    settings = LiveSettings(desk.data, None)
    rules = settings.exclusions()
    assert (rules.apps, rules.regions) == ({"signal", "big office sheets"}, {Rect(0, 0, 300, 200)})
    assert (rules.built_in, settings.motor().ceiling) == (set(Secret), Level.L2)
    desk.installed = SUITE
    desk.show("Budget", bundle="office-calc")
    assert titles(desk) == set()
    assert audit_reader.verify(desk.data) == (1, 3, 0)


def page(title, address, *children, bounds=(0, 100, 800, 500)):
    return element(Role.DOCUMENT, title, bounds, *children, address=address)


def test_a_browser_that_hides_its_address_is_protected_while_a_site_is(desk):
    desk.show("News - Firefox", page("News", "https://news.test/"), bundle="firefox")
    desk.show("Savings - Chromium", bundle="chromium")
    assert len(titles(desk)) == 2
    desk.protect(sites=["bank.example"])
    assert titles(desk) == {"News - Firefox"}
    assert "does not tell" in desk.call("touche_tree")["reason"]


def test_a_frame_from_a_protected_site_is_left_out_of_its_page(desk):
    frame = page("Pay", "https://pay.bank.example/", element(Role.TEXT, "Walrus"), bounds=(0, 200, 300, 200))
    desk.show(
        "Shop - Firefox",
        page("Shop", "https://shop.test/", element(Role.TEXT, "Cart"), frame),
        bundle="firefox",
    )
    desk.protect(sites=["bank.example"])
    tree = desk.call("touche_tree")["tree"]
    assert ("Cart" in tree, "Walrus" in tree) == (True, False)


def test_a_file_of_secrets_is_withheld_in_a_browser(desk):
    desk.show("Firefox", page("", "file:///home/ann/.env", element(Role.TEXT, "A=walrus")), bundle="firefox")
    assert desk.call("touche_read")["text"] == "[file of secrets withheld]"
