"""`ceiling`, `protect`, `stop` and `resume`."""

import sys
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.settings import Level
from daimon.store.brake import Brake
from daimon.store.ceiling_file import read_ceiling
from daimon.store.settings import LiveSettings


def test_ceiling_shows_and_sets(run, root):
    server = LiveSettings(root, Level.L4)
    assert run("ceiling").startswith("L0")
    run("ceiling", "input")
    assert run("ceiling").startswith("L2")
    assert (root / "config/motor.yaml").read_text() == "motor:\n  ceiling: L2\n"
    assert server.motor().ceiling is Level.L2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("motor:\n  ceiling: 'L1'  # low\n", "motor:\n  ceiling: L3  # low\n"),
        ("motor:\n  ceiling: # unset\n", "motor:\n  ceiling: L3 # unset\n"),
        (
            "motor:\n    # why\n    trusted_apps: []",
            "motor:\n    ceiling: L3\n    # why\n    trusted_apps: []",
        ),
    ],
)
def test_ceiling_keeps_the_rest_of_the_file(run, root, before, after):
    (root / "config/motor.yaml").write_text(before)
    run("ceiling", "L3")
    assert (root / "config/motor.yaml").read_text() == after


@pytest.mark.parametrize(("arguments", "seconds"), [(["L4"], 1800), (["L2", "--for", "1h30m"], 5400)])
def test_a_timed_ceiling_is_not_saved(run, root, arguments, seconds):
    start = time.time()
    assert "expires" in run("ceiling", *arguments)
    assert start + seconds <= read_ceiling(root).expires <= time.time() + seconds
    assert not (root / "config/motor.yaml").exists()


@pytest.mark.parametrize(
    "line", ["L5", "--for 5m", "L3 --for 30", "L3 --for 0s", "L4 --for 25h", "L3 --for=-1m"]
)
def test_bad_ceiling_arguments_change_nothing(run, root, line):
    with pytest.raises(InvalidArguments):
        run("ceiling", *line.split())
    assert [path.name for path in root.rglob("*")] == ["config"]


LAYOUTS = [
    ("", "exclusions:\n  apps: [new]\n"),
    ("# note", "# note\nexclusions:\n  apps: [new]\n"),
    ("{}\n", "{exclusions: {apps: [new]}}\n"),
    ("exclusions: # none\n", "exclusions: # none\n  apps: [new]\n"),
    ("exclusions: {}\n", "exclusions: {apps: [new]}\n"),
    ("exclusions:\n  apps: # none\n", "exclusions:\n  apps: [new] # none\n"),
    ("exclusions:\n  apps: []\n", "exclusions:\n  apps: [new]\n"),
    ("exclusions:\n  apps: [é😀, b,] # two\n", "exclusions:\n  apps: [é😀, b, new,] # two\n"),
    ("exclusions:\n apps:\n - a # one\n # end\n", "exclusions:\n apps:\n - a # one\n - new\n # end\n"),
    ("exclusions:\n  apps:\n    - a", "exclusions:\n  apps:\n    - a\n    - new"),
    ("exclusions:\n    regions: []\n", "exclusions:\n    apps: [new]\n    regions: []\n"),
    ('{"exclusions": {"apps": ["a"]}}\n', '{"exclusions": {"apps": ["a", new]}}\n'),
]


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\n"), ("\ufeff", "utf-16-be", "\r\n")],
)
@pytest.mark.parametrize(("before", "after"), LAYOUTS)
def test_protect_keeps_comments_layout_and_encoding(run, root, before, after, mark, encoding, newline):
    def saved(text):
        return (mark + text.replace("\n", newline if "\n" in before else "\n")).encode(encoding)

    path = root / "config/exclusions.yaml"
    path.write_bytes(saved(before))
    assert "Added" in run("protect", "new", "--force")
    assert "already" in run("protect", "NEW", "--force")
    assert path.read_bytes() == saved(after)


@settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
@given(
    st.text("aZ0 '\"\\:#,[]{}&*!-~é銀", min_size=1).filter(str.strip)
    | st.sampled_from(["null", "C:\\new\\a.exe"])
)
def test_protect_takes_any_name_as_text(run, root, name):
    run("protect", "--force", "--", name)
    assert name.strip().casefold() in LiveSettings(root, None).exclusions().apps


@pytest.mark.parametrize("name", ["", " ", "a\nb", "\x1b[2J"])
def test_protect_refuses_what_is_no_name(run, root, name):
    with pytest.raises(InvalidArguments):
        run("protect", name)


def test_protect_leaves_a_broken_file_alone(run, root):
    path = root / "config/exclusions.yaml"
    path.write_text("exclusions:\n  aps: [a]\n")
    with pytest.raises(DaimonError, match=r"line 2.*left alone"):
        run("protect", "new")
    assert path.read_text() == "exclusions:\n  aps: [a]\n"


def test_stop_and_resume(run, root):
    server = Brake(root)
    for _ in range(2):
        run("stop")
        assert server.stopped()
    assert "daimon resume" in run("ceiling")
    assert "Resumed" in run("resume")
    assert not server.stopped()
    assert "Nothing" in run("resume")


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries")
def test_protect_says_what_it_matched_or_names_the_nearest(run, root, home):
    entry = home / ".local/share/applications/ledger.desktop"
    entry.parent.mkdir(parents=True)
    entry.write_text("[Desktop Entry]\nType=Application\nName=Home Accounts\nExec=true\nStartupWMClass=Lgr\n")
    with pytest.raises(InvalidArguments, match=r"Nearest: Home Accounts.*--force"):
        run("protect", "Home Acounts")
    assert not LiveSettings(root, None).exclusions()
    assert "Home Accounts (ledger, Lgr, true)" in run("protect", "home accounts")


def test_protect_takes_a_pasted_address(run, root):
    assert "bank.example" in run("protect", "--site", "https://www.Bank.example/login?next=1")
    assert LiveSettings(root, None).exclusions().sites == {"bank.example"}
    with pytest.raises(InvalidArguments):
        run("protect", "--site", "my bank")
