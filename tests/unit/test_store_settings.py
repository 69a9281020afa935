"""A running server only tightens."""

import os
import subprocess
import sys
import time

import pytest

from daimon.model.errors import DaimonError, ExclusionsUnreadable
from daimon.model.settings import Level
from daimon.store import paths, watched
from daimon.store.ceiling_file import set_ceiling
from daimon.store.settings import LiveSettings

L0, L1, L2, L3, L4 = Level


@pytest.fixture
def write(tmp_path):
    def write(section, body):
        path = tmp_path / f"config/{section}.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"{section}: {{{body}}}")
        return path

    return write


@pytest.fixture
def advance(monkeypatch):
    def advance(seconds, clocks=("time", "monotonic")):
        for name in clocks:
            monkeypatch.setattr(time, name, lambda clock=getattr(time, name): clock() + seconds)  # noqa: B008

    return advance


def state(live):
    return live.motor().ceiling, live.offered_ceiling()


def test_no_file_is_needed_and_yaml_stays_unloaded(tmp_path):
    script = (
        "import pathlib, sys; from daimon.store.settings import LiveSettings;"
        "live = LiveSettings(pathlib.Path(sys.argv[1]), None);"
        "print(live.motor().ceiling.name, bool(live.exclusions()), 'yaml' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]).split() == [
        b"L0",
        b"False",
        b"False",
    ]
    assert not list(tmp_path.iterdir())


def test_the_root_ignores_what_clients_withhold(monkeypatch, tmp_path):
    monkeypatch.delenv("DAIMON_DATA_DIR", raising=False)
    plain = paths.data_root()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert paths.data_root() == plain
    monkeypatch.setenv("DAIMON_DATA_DIR", str(tmp_path))
    assert paths.data_root() == tmp_path


def test_a_lower_ceiling_applies_and_a_higher_one_is_offered(tmp_path, write):
    write("motor", "ceiling: L2")
    live = LiveSettings(tmp_path, None)
    write("motor", "ceiling: L1")
    assert state(live) == (L1, None)
    write("motor", "ceiling: L3")
    assert state(live) == (L1, L3)
    live.approve_ceiling(L3)
    assert state(live) == (L3, None)
    write("motor", "").unlink()
    assert state(live) == (L0, None)


def test_a_declined_ceiling_waits_until_it_is_set_again(tmp_path, write):
    live = LiveSettings(tmp_path, None)
    write("motor", "ceiling: L3")
    live.decline_ceiling(live.offered_ceiling())
    write("motor", "ceiling: L3, confirm_seconds: 5")
    live.approve_ceiling(L3)
    assert state(live) == (L0, None)
    set_ceiling(tmp_path, L3, None)
    assert state(live) == (L0, L3)


def test_an_offer_withdrawn_during_the_dialog_is_not_granted(tmp_path):
    live = LiveSettings(tmp_path, None)
    set_ceiling(tmp_path, L3, None)
    offered = live.offered_ceiling()
    set_ceiling(tmp_path, L1, None)
    live.approve_ceiling(offered)
    assert state(live) == (L0, L1)


def test_a_repaired_file_is_compared_with_the_last_valid_one(tmp_path, write):
    write("motor", "ceiling: L2, trusted_apps: [a, b]")
    live = LiveSettings(tmp_path, None)
    write("motor", "ceiling: L4")
    assert state(live) == (L0, None)
    assert "motor.yaml, line 1" in live.motor().problem
    write("motor", "ceiling: L3, trusted_apps: [b, c]")
    assert state(live) == (L2, L3)
    assert (live.motor().trusted_apps, live.motor().problem) == ({"b"}, "")


def test_exclusions_accumulate(tmp_path, write):
    write("exclusions", "apps: [a]")
    live = LiveSettings(tmp_path, None)
    write("exclusions", "apps: b")
    for _ in range(2):
        with pytest.raises(ExclusionsUnreadable):
            live.exclusions()
    path = write("exclusions", "apps: [b]")
    assert live.exclusions().apps == {"a", "b"}
    path.unlink()
    assert live.exclusions().apps == {"a", "b"}
    assert not LiveSettings(tmp_path, None).exclusions()


def test_an_edit_is_seen_when_the_file_system_stamps_it_the_same(tmp_path, write, monkeypatch):
    frozen = os.stat(write("exclusions", "apps: [a]"))
    real = watched.files.status
    monkeypatch.setattr(watched.files, "status", lambda path: real(path) and frozen)
    live = LiveSettings(tmp_path, None)
    write("exclusions", "apps: [b]")
    assert live.exclusions().apps == {"a", "b"}


def test_a_resting_file_is_not_read_again(tmp_path, write, monkeypatch, advance):
    write("exclusions", "apps: [a]")
    advance(10)
    monkeypatch.setattr(watched, "_TRUST_SECONDS", 1000)
    live = LiveSettings(tmp_path, None)
    with monkeypatch.context() as patch:
        patch.delattr(watched.files, "read")
        assert live.exclusions().apps == {"a"}
    write("exclusions", "apps: [bb]")
    assert live.exclusions().apps == {"a", "bb"}


def test_the_flag_replaces_the_file_but_obeys_the_command(tmp_path, write):
    write("motor", "ceiling: L2")
    live = LiveSettings(tmp_path, L3)
    write("motor", "ceiling: L1")
    assert state(live) == (L3, None)
    set_ceiling(tmp_path, L1, None)
    assert state(live) == (L1, None)
    assert state(LiveSettings(tmp_path, L4)) == (L4, None)
    set_ceiling(tmp_path, L4, 60)
    assert state(live) == (L1, L3)


def test_an_idle_server_misses_no_order(tmp_path):
    live = LiveSettings(tmp_path, L4)
    set_ceiling(tmp_path, L0, None)
    set_ceiling(tmp_path, L2, None)
    assert state(live) == (L0, L2)


def test_the_command_lowers_even_when_the_file_is_broken(tmp_path, write):
    live = LiveSettings(tmp_path, L4)
    write("motor", "oops")
    with pytest.raises(DaimonError, match="left alone"):
        set_ceiling(tmp_path, L1, None)
    write("motor", "ceiling: L3")
    assert state(live) == (L1, None)


@pytest.mark.parametrize("clocks", [("time",), ("monotonic",)])
def test_a_timed_raise_expires_on_either_clock(tmp_path, write, advance, clocks):
    write("motor", "ceiling: L1")
    earlier = LiveSettings(tmp_path, None)
    set_ceiling(tmp_path, L4, 600)
    later = LiveSettings(tmp_path, None)
    assert (state(earlier), state(later)) == ((L1, L4), (L4, None))
    earlier.approve_ceiling(L4)
    assert state(earlier) == (L4, None)
    advance(601, clocks)
    assert state(earlier) == state(later) == (L1, None)


def test_a_timed_lowering_lasts_its_term_even_if_its_file_goes(tmp_path, write, advance):
    write("motor", "ceiling: L3")
    flagged = LiveSettings(tmp_path, L4)
    set_ceiling(tmp_path, L0, 600)
    later = LiveSettings(tmp_path, None)
    assert state(flagged) == state(later) == (L0, None)
    (tmp_path / paths.ORDERS).unlink()
    assert state(flagged) == state(later) == (L0, None)
    advance(601)
    assert (state(flagged), state(later)) == ((L4, None), (L3, None))


def test_lowering_the_file_by_hand_ends_a_timed_raise(tmp_path, write):
    write("motor", "ceiling: L3")
    idle = LiveSettings(tmp_path, None)
    set_ceiling(tmp_path, L4, 600)
    raised = LiveSettings(tmp_path, None)
    write("motor", "ceiling: L1")
    assert state(idle) == state(raised) == state(LiveSettings(tmp_path, None)) == (L1, None)


def test_a_damaged_order_file_means_l0_until_the_command_replaces_it(tmp_path):
    set_ceiling(tmp_path, L3, None)
    live = LiveSettings(tmp_path, None)
    endless = '{"version": 1, "orders": [{"id": "a", "level": 4, "expires": null, "saved": 0}]}'
    (tmp_path / paths.ORDERS).write_text(endless)
    assert state(live) == (L0, None)
    assert "daimon ceiling" in live.motor().problem
    set_ceiling(tmp_path, L3, None)
    assert state(live) == (L3, None)
