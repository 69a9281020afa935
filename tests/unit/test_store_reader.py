"""Settings files as people save them: each reads like a clean one, or gets a message with its line."""

import contextlib
import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.model.errors import ExclusionsUnreadable
from daimon.model.geometry import Rect
from daimon.model.settings import Exclusions, Level, Motor
from daimon.store.schema import parse_exclusions, parse_motor
from daimon.store.settings import LiveSettings
from daimon.store.watched import Malformed

CLEAN = """# mine
exclusions:
  apps: [Signal]
  secret_apps:
    - KeePassXC
  window_titles: ["Crédit 銀行", 007, No, 1.10]
  secret_roles: []
  regions: [{x: -10, y: 0, width: 300, height: 200}]
"""
RULES = Exclusions(
    frozenset({"signal", "keepassxc"}),
    frozenset({"crédit 銀行", "007", "no", "1.10"}),
    frozenset(),
    frozenset({Rect(-10, 0, 300, 200)}),
)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_encodings_and_line_ends_read_the_same(mark, encoding, newline):
    assert parse_exclusions((mark + CLEAN.replace("\n", newline)).encode(encoding)) == RULES


@pytest.mark.parametrize("text", ["---\n" + CLEAN + "...\n", CLEAN + "---\n", CLEAN.replace(": [", ":\t[")])
def test_other_spellings_read_the_same(text):
    assert parse_exclusions(text.encode()) == RULES


@pytest.mark.parametrize(
    "text", ["", "\ufeff", "\n# nothing\n", "{}", "exclusions:", "exclusions:\n  apps:\n"]
)
def test_empty_files_and_sections_hold_no_rule(text):
    assert parse_exclusions(text.encode()) == Exclusions()


def test_a_fractional_region_grows_outward():
    rules = parse_exclusions(b"exclusions: {regions: [{x: 0.5, y: -0.5, width: 1, height: '1'}]}")
    assert rules.regions == {Rect(0, -1, 2, 2)}


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("  apps: [a]\n  SECRET: [b]", 3, "Unknown key"),
        ("apps: [SECRET]", 2, "indentation"),
        ("  apps: SECRET", 2, "must be a list"),
        ("  apps: [SECRET]\n  apps: [b]", 3, "twice"),
        ("\tapps: [SECRET]", 2, "tabs"),
        ("  apps: [SECRET\n  regions: []\n\n", 2, "brackets"),
        ('  apps: ["SECRET]\n\n\n', 2, "quotes"),
        ("  window_titles:\n    - Re: SECRET", 3, "single quotes"),
        ("  window_titles:\n    - #SECRET", 3, "single quotes"),
        ("  window_titles:\n    - *SECRET", 3, "alias"),
        ("  window_titles:\n    - !SECRET x", 3, "tag"),
        ("  apps:\n    - a\n      - SECRET", 3, "several lines"),
        ("  apps: [a\n    SECRET]", 2, "comma"),
        ("  window_titles: [“SECRET”]", 2, "Curly"),
        ("\xa0\xa0apps: [SECRET]", 2, "no-break"),
        ("  apps:\xa0[SECRET]\n  regions:\xa0[]", 2, "key: value"),
        ("```", 2, "backticks"),
        ("  window_titles: ['']", 2, "not empty"),
        ('  apps: ["C:\\new\\app\\tSECRET"]', 2, "backslash"),
        ('  apps: ["C:\\Users\\SECRET"]', 2, "backslash"),
        ("  regions: [{x: 0, y: 0, width: 5}]", 2, "height"),
        ("  regions: [{x: 0, y: 0, width: 0, height: 5}]", 2, "above 0"),
        ("  regions: [{x: SECRET, y: 0, width: 1, height: 5}]", 2, "number"),
        ("  regions: [{x: nan, y: 0, width: 1, height: 5}]", 2, "number"),
        ("---\nexclusions: {apps: [SECRET]}", 3, "second document"),
        ("  apps: [a]\n  window_titles: [SECRET\udce9]\n", 3, "UTF-8"),
        pytest.param("  apps: " + "[" * 200_000, 2, "nest", id="deep"),
    ],
)
def test_a_fault_names_its_line_and_never_the_value(tmp_path, body, line, cause):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/exclusions.yaml").write_bytes(f"exclusions:\n{body}".encode(errors="surrogateescape"))
    with pytest.raises(ExclusionsUnreadable, match=rf"exclusions\.yaml, line {line}: .*{cause}") as raised:
        LiveSettings(tmp_path, None).exclusions()
    assert "secret" not in str(raised.value).replace(str(tmp_path), "").replace("secret_", "").lower()


def test_aliases_are_shared_and_never_expanded():
    assert parse_exclusions(b"exclusions: {apps: &a [x], window_titles: *a}").window_titles == {"x"}
    levels = ", ".join(f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(40))
    with pytest.raises(Malformed, match="must be text"):
        parse_exclusions(f"exclusions:\n  apps: [&a0 x, {levels}]".encode())


posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.mkdir(), "folder"),
        (lambda path: path.write_bytes(b"#" * (2**20 + 1)), "1 MB"),
        pytest.param(lambda path: os.mkfifo(path), "pipe", marks=posix),
        pytest.param(lambda path: path.symlink_to("gone"), "missing", marks=posix),
        pytest.param(lambda path: path.symlink_to(path), "symbolic links", marks=posix),
    ],
)
def test_what_is_no_readable_file_closes_sight_and_hands(tmp_path, make, cause):
    (tmp_path / "config").mkdir()
    make(tmp_path / "config/exclusions.yaml")
    make(tmp_path / "config/motor.yaml")
    live = LiveSettings(tmp_path, Level.L3)
    with pytest.raises(ExclusionsUnreadable, match=f"cannot be read: .*{cause}"):
        live.exclusions()
    assert live.motor().ceiling is Level.L0
    assert cause in live.motor().problem


def test_motor_values():
    text = b"motor:\n  ceiling: validation\n  confirm_seconds: 0.5\n  trusted_apps: [XTerm]"
    assert parse_motor(text) == Motor(Level.L3, 0.5, frozenset({"xterm"}))
    assert parse_motor(b"motor: {ceiling: l2, confirm_seconds: 600}") == Motor(Level.L2, 50)


@pytest.mark.parametrize(
    "pair",
    ["ceiling: L4", "ceiling: autonomous", "ceiling: 3", "ceiling: [L1]", "confirm_seconds: 0", "x: 1"],
)
def test_bad_motor_values(pair):
    with pytest.raises(Malformed) as raised:
        parse_motor(f"motor:\n  {pair}".encode())
    assert raised.value.line == 2


PIECES = [
    *(
        b"exclusions:",
        b"motor:",
        b"apps:",
        b"regions:",
        b"ceiling:",
        b"x:",
        b"\n",
        b"\n  ",
        b"- ",
        b"? ",
        b"<<:",
    ),
    *(
        b"&a ",
        b"*a",
        b"!!binary ",
        b"!%c3%28 ",
        b"!%ed%a0%80 ",
        b"---",
        b"%YAML 9.9",
        b"%TAG",
        b"1e999",
        b"|",
    ),
    *(b'"\\ud800"', b"\xff\xfe", b"\xef\xbb\xbf", *(bytes([each]) for each in b"[]{},'\"#\t\0 ")),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    st.sampled_from([b"", CLEAN.encode(), b"motor:\n  ceiling: L2\n  confirm_seconds: 5\n"]),
    st.lists(st.tuples(st.integers(0, 200), st.sampled_from(PIECES) | st.binary(max_size=3)), max_size=8),
)
def test_any_bytes_give_settings_or_a_clear_error(content, insertions):
    for at, piece in insertions:
        content = content[:at] + piece + content[at:]
    with contextlib.suppress(Malformed):
        assert parse_motor(content).ceiling < Level.L4
    with contextlib.suppress(Malformed):
        rules = parse_exclusions(content)
        assert all(rules.apps | rules.window_titles)
        assert all(region.area for region in rules.regions)
