"""Which text is a secret, and which only looks like one."""

import hashlib
import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.model.secrets import Secret, blanked, marked
from daimon.policy import secrets
from daimon.policy.secrets import layout, names
from daimon.policy.secrets.rescan import Rescan
from tests.support.planted import (
    CARD,
    CODE,
    KEY,
    PASSWORD,
    TOKEN,
    armoured,
    card,
    grouped,
    key,
    leaked,
    noise,
)

ALL = frozenset(Secret)
HEX = "0123456789abcdef"


def shown(text, kinds=ALL, **options):
    return marked(blanked(text, secrets.find(text, kinds, **options)))


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        "github" + f"_pat_{noise(22, 1)}_{noise(59, 2)}",
        "sk-" + f"ant-api03-{noise(93, 3)}AA",
        "sk-" + f"proj-{noise(60, 4)}_{noise(60, 5)}",
        "sk" + f"_live_{noise(24, 6)}",
        "AK" + "IA" + noise(16, 7, string.ascii_uppercase + "234567"),
        "AI" + "za" + noise(35, 8),
        "xox" + f"b-{noise(12, 9, string.digits)}-{noise(13, 1, string.digits)}-{noise(24, 2)}",
        "gl" + f"pat-{noise(20, 3)}",
        "hf" + "_" + noise(34, 4, string.ascii_letters),
        "ey" + f"J{noise(30, 5)}.eyJ{noise(50, 6)}.{noise(43, 7)}",
        "S" + "K" + noise(32, 8, HEX),
    ],
    ids=lambda secret: secret[:4],
)
@pytest.mark.parametrize(
    "around", ["{}", "Use {} here.", '{{"a":"{}"}}', "https://x.test/?k={}&b", "鍵{}です"]
)
def test_a_token_goes_and_the_rest_stays(secret, around):
    assert shown(around.format(secret)) == around.format("[token withheld]")


@pytest.mark.parametrize(
    "number",
    [
        CARD,
        grouped(CARD),
        grouped(CARD, "-"),
        grouped(CARD, "\xa0"),
        card("55"),
        card("2221"),
        card("37", 15),
    ],
)
def test_a_card_goes_with_its_code(number):
    mark = "[card details withheld]"
    assert shown(f"Paid by {number}.") == f"Paid by {mark}."
    assert shown(f"Ann,{number},12/29,{CODE},Oslo") == f"Ann,{mark},12/29,{mark},Oslo"
    assert shown(f"{number}\nCVC: {CODE}") == f"{mark}\nCVC: {mark}"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("DB_PASSWORD={}", "swordfish"),
        ("export AWS_SECRET_ACCESS_KEY={}", noise(40, 1)),
        ("Password: {}", PASSWORD),
        ("Password: {}", "swordfish"),
        ("Your new password is {} for now", PASSWORD),
        ('"password": "{}",', PASSWORD),
        ("Mot de passe : {}", PASSWORD),
        ("postgres://ann:{}@db.test/shop", PASSWORD),
        ("Authorization: Bearer {}", noise(40, 2)),
        ("api_key: {}", noise(32, 3, HEX)),
        ("Security code\n{}", CODE),
    ],
)
def test_a_label_gives_its_value_away(text, secret):
    before, _, after = text.partition("{}")
    hidden = shown(before + secret + after)
    assert hidden.startswith(before + "[")
    assert hidden.endswith(" withheld]" + after)


@pytest.mark.parametrize(
    "text",
    [
        f"Order number: {CARD}",
        "Order 112-4567890-1234567, parcel 1Z999AA10123456784, at 1767225600000",
        CARD[:-1] + str((int(CARD[-1]) + 1) % 10),
        f"0.{CARD}",
        "DE89 3704 0044 0532 0130 00",
        hashlib.sha256(b"").hexdigest() + "  empty.txt",
        "123e4567-e89b-12d3-a456-426614174000",
        "from huggingface_hub import hf_hub_download_to_folder; sk-learn-is-a-library-of-models",
        'password = request.form["password"]\ndef login(password: str, token: Token):',
        "PASSWORD=$DB_PASSWORD\nAPI_KEY=<your key>\npostgres://user:password@host/db",
        "Forgot your password? The security code is 3 digits. Password: required",
        'if line == "-----BEGIN RSA PRIVATE KEY-----": pass',
        armoured("CERTIFICATE"),
    ],
)
def test_what_only_looks_like_one_stays(text):
    assert shown(text) == text


@pytest.mark.parametrize("whole", [KEY, key("RSA"), key("EC", size=121), json.dumps(key("RSA"))[1:-1]])
def test_a_key_goes_whole(whole):
    assert shown(f"Before\n{whole}\nAfter all") == "Before\n[private key withheld]\nAfter all"


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.sampled_from(["RSA", "OPENSSH"]), st.integers(0, 7), st.integers(1, 9), st.integers(0, 999))
def test_any_lines_of_a_key_go(kind, first, count, seed):
    lines = key(kind, seed=seed).splitlines()
    assert not leaked(shown("\n".join(lines[first : first + count])), lines[1:-1])


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.integers(0, len(TOKEN)), max_size=4))
def test_a_token_goes_however_it_is_split_over_elements(cuts):
    text, edges = f"a {TOKEN} z", [0, *sorted(cuts), None]
    pieces = [text[start:end] for start, end in zip(edges, edges[1:], strict=False)]  # noqa: RUF007
    found = layout.in_pieces(pieces, [""] * len(pieces), lambda joined: secrets.find(joined, ALL))
    hidden = "".join(blanked(piece, found.get(index, [])) for index, piece in enumerate(pieces))
    assert marked(hidden) == "a [token withheld] z"


def test_each_kind_has_its_own_switch():
    planted = {Secret.TOKENS: TOKEN, Secret.CARDS: CARD, Secret.PRIVATE_KEYS: KEY, Secret.PASSWORDS: PASSWORD}
    text = f"{TOKEN}\n\n{CARD}\n\n{KEY}\n\nPassword: {PASSWORD}"
    for off in planted:
        assert [kind for kind, secret in planted.items() if secret in shown(text, ALL - {off})] == [off]


def test_slips_of_ocr_do_not_save_a_token_nor_cost_a_hash():
    assert not leaked(shown(f"$ echo\n9hp {TOKEN[4:20]} {TOKEN[20:]}", by_ocr=True))
    listing = "SeabS46F0c1dZ9e7b3aO44f1 Makefile\n-rw-r--r-- 1 ann ann 4096 Jan 2 getElementByIdOrName.js"
    assert shown(listing, by_ocr=True) == listing


@pytest.mark.parametrize(
    ("title", "is_secret"),
    [
        ("*/home/ann/My shop/.env - Mousepad", True),
        (".env.production - /srv/shop - Geany", True),
        ("id_ed25519 (~/.ssh) - gedit", True),
        ("credentials (~/.aws) - VIM", True),
        ("● .env - shop - Visual Studio Code", True),
        ("nano .pgpass", True),
        ("id_rsa.pub - Mousepad", False),
        (".env.example - Geany", False),
        ("credentials - Mousepad", False),
        ("How to use .env - Inbox", False),
        ("ann@box: ~/shop/.env", False),
    ],
)
def test_a_title_names_a_file_of_secrets(title, is_secret):
    assert names.titles_secret_file(title) is is_secret


def test_searching_only_an_edit_finds_what_a_whole_search_does():
    chance, kinds, rescan = random.Random(3), frozenset(Secret), Rescan()
    prose = "An ordinary line of a long file.\n" * 150
    parts = [f"{KEY.splitlines()[1]}\n", f"{TOKEN} ", f"card {CARD}\n", "Password: s3same\n", prose, "x", ""]
    text = "".join(part + prose for part in parts)
    for _ in range(60):
        start = chance.choice(
            [chance.randrange(len(text)), *(span.start + 3 for span in rescan.find(text, kinds))]
        )
        text = text[:start] + chance.choice(parts) + text[start + chance.choice([0, 1, 40]) :]
        assert rescan.find(text, kinds) == secrets.find(text, kinds)
