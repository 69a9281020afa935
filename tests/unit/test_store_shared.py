"""What several servers share: the hands lock, the brake and the profiles."""

import errno
import os
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.geometry import Display, Rect
from daimon.model.settings import Level
from daimon.store import files
from daimon.store.audit import AuditLog
from daimon.store.brake import Brake
from daimon.store.ceiling_file import set_ceiling
from daimon.store.lock import HandsLock
from daimon.store.profiles import Profiles, signature

MAIN = Display(0, Rect(0, 0, 1920, 1080))
SIDE = Display(1, Rect(-1280, 0, 1280, 1024), 1.5, 144)


def test_the_lock_is_counted_and_released_from_any_thread():
    name = uuid.uuid4().hex
    lock, rival = HandsLock(name), HandsLock(name)
    assert [lock.acquire(0), lock.acquire(0)] == [True, True]
    lock.release()
    assert not rival.acquire(0.01)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lock.release).result()
    elsewhere = HandsLock(name + "other")
    assert [rival.acquire(0), elsewhere.acquire(0)] == [True, True]
    rival.release()
    elsewhere.release()
    with pytest.raises(RuntimeError):
        lock.release()


def test_the_lock_ignores_the_environment_and_dies_with_its_holder(tmp_path):
    name = uuid.uuid4().hex
    script = f"from daimon.store.lock import *; lock = HandsLock('{name}'); input(lock.acquire(0))"
    moved = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "XDG_RUNTIME_DIR", "DAIMON_DATA_DIR"), str(tmp_path))
    lock = HandsLock(name)
    with subprocess.Popen(
        [sys.executable, "-c", script], env=os.environ | moved, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.read(4) == b"True"
        assert not lock.acquire(0)
        holder.kill()
        assert lock.acquire(30)
    lock.release()


def refuse_new_files(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "open_private", full)


def test_the_brake_works_again_and_again_on_a_full_disk(tmp_path, monkeypatch):
    server = Brake(tmp_path / "new")
    refuse_new_files(monkeypatch)
    for _ in range(2):
        assert not server.stopped()
        Brake(tmp_path / "new").stop()
        assert server.stopped()
        Brake(tmp_path / "new").resume()


def test_a_brake_that_cannot_be_written_says_so_and_stops_its_own_server(tmp_path, monkeypatch):
    refuse_new_files(monkeypatch)
    brake = Brake(tmp_path)
    with pytest.raises(DaimonError, match="NOT stopped"):
        brake.stop()
    assert brake.stopped()


def test_profiles_come_back_most_recent_first(tmp_path):
    profiles = Profiles(tmp_path)
    assert profiles.all() == []
    profiles.save("desk", [MAIN])
    laptop = profiles.save("portátil", [MAIN])
    desk = profiles.save("desk", [MAIN, SIDE])
    assert Profiles(tmp_path).all() == [desk, laptop]
    assert (desk.displays, desk.signature) == ((MAIN, SIDE), signature([SIDE, MAIN]))
    with pytest.raises(InvalidArguments):
        profiles.save(" ", [MAIN])


def test_the_signature_covers_geometry_and_scale():
    others = [
        Display(0, Rect(0, 0, 1920, 1200)),
        Display(0, MAIN.bounds.moved(1, 0)),
        Display(0, MAIN.bounds, 2),
    ]
    assert len({signature([display]) for display in (MAIN, *others)}) == 4


def test_simultaneous_saves_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        saved = set(pool.map(lambda number: Profiles(tmp_path).save(str(number), [MAIN]), range(12)))
    assert set(Profiles(tmp_path).all()) == saved


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "profiles": [1]}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
)
def test_a_broken_or_newer_calibration_is_never_overwritten(tmp_path, content, cause):
    path = tmp_path / "config/calibration.json"
    path.parent.mkdir()
    path.write_text(content)
    for use in (Profiles(tmp_path).all, lambda: Profiles(tmp_path).save("desk", [MAIN])):
        with pytest.raises(DaimonError, match=f"calibration.json .*{cause}"):
            use()
    assert path.read_text() == content


@pytest.mark.skipif(sys.platform == "win32", reason="the profile folder's access list applies")
def test_everything_is_private(tmp_path):
    root = tmp_path / "share/daimon"
    AuditLog(root).append({})
    Brake(root).stop()
    Profiles(root).save("desk", [MAIN])
    set_ceiling(root, Level.L2, None)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")} == {0o600, 0o700}
