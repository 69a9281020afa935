from urllib.parse import quote, quote_plus

import pytest

from daimon.model.elements import Element, Role
from daimon.model.geometry import Rect
from daimon.model.places import Program, Site
from daimon.model.secrets import blanked, marked
from daimon.model.windows import Window
from daimon.policy import places
from daimon.policy.secrets import entered


def is_in(place, *addresses, names=("chromium",)):
    pages = (Element(1, Role.DOCUMENT, "document web", address=address) for address in addresses)
    window = Window(1, "", names[0], 1, *[Rect(0, 0, 9, 9)] * 2, names)
    return places.is_in(place, window, (*pages, Element(2, Role.PASSWORD)))


@pytest.mark.parametrize(
    ("site", "address"),
    [
        ("bank.example", "https://bank.example/login?next=https://other.example"),
        ("Bank.Example.", "http://www.bank.example:8080/"),
        ("https://bank.example/login", "https://bank.example:443/"),
        ("*.bank.example", "https://id.eu.bank.example/"),
        ("*.bank.example", "https://bank.example/"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
        ("localhost:3000", "http://localhost:3000/"),
        ("[::1]:3000", "http://[::1]:3000/"),
    ],
)
def test_its_own_site(site, address):
    parsed = Site.parse(site)
    assert is_in(parsed, address)
    assert Site.parse(str(parsed)) == parsed


@pytest.mark.parametrize(
    "address",
    [
        *("https://bank.example.evil.test/", "https://mybank.example/", "https://bаnk.example/"),
        *("https://pages.bank.example/", "https://bank.example@evil.test/", "https://evil.test/bank.example"),
        *(
            "https://evil.test\\@bank.example/",
            "https://evil.test/?https://bank.example",
            "https://*.bank.example/",
        ),
        *("blob:https://bank.example/1", "view-source:https://bank.example/", "file://bank.example/a.html"),
        *("data:text/html,https://bank.example", "about:srcdoc", "bank.example", ""),
    ],
)
def test_another_site_whether_page_or_frame(address):
    site, own = Site.parse("bank.example"), "https://bank.example/"
    assert not any(is_in(site, *addresses) for addresses in ([address], [own, address], [address, own]))


def test_a_scheme_or_port_that_was_given_counts():
    assert not is_in(Site.parse("https://bank.example"), "http://bank.example/")
    assert not is_in(Site.parse("localhost:3000"), "http://localhost:3001/")
    assert not is_in(Site.parse("bank.example"))


@pytest.mark.parametrize("text", ["", "*", "*.com", "a b", "ftp://bank.example", "bank.example:x", "a\nb c"])
def test_what_is_no_site(text):
    assert Site.parse(text) is None


def test_an_application():
    mail = Program(("mail",))
    assert is_in(mail, names=("Mail",))
    assert is_in(mail, "file:///opt/mail/index.html", names=("mail",))
    assert not is_in(mail, names=("mailer",))
    assert not is_in(mail, "file:///opt/mail/index.html", "https://evil.test/", names=("mail",))
    assert not is_in(mail, "https://evil.test/", names=("mail", "/usr/bin/chromium"))


@pytest.mark.parametrize(
    ("site", "is_exposed"),
    [("http://bank.example", True), ("http://10.0.0.2", True), ("https://bank.example", False)]
    + [(f"http://{host}", False) for host in ("localhost", "git.localhost", "127.0.0.1", "[::1]")],
)
def test_what_is_not_encrypted(site, is_exposed):
    assert places.is_exposed(Site.parse(site)) is is_exposed


@pytest.mark.parametrize("spelling", [str, quote, quote_plus, lambda text: quote(text).lower()])
def test_an_entered_secret_is_known_in_an_address(spelling):
    text = f"?pass={spelling('pä ss+1%(')}&pä ss"
    assert marked(blanked(text, entered.find(text, ["pä ss+1%("]))) == "?pass=[password withheld]&pä ss"


def test_an_entered_secret_that_is_cut_short():
    assert entered.cut_short("is correct hor", ["correct horse"])[0][:2] == (3, 14)
    assert entered.cut_short("is cor", ["correct horse"]) == []
