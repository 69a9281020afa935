from pathlib import Path

import pytest

from daimon.store import files
from daimon.store.paths import data_root


@pytest.fixture
def profile(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "person"))
    monkeypatch.delenv("DAIMON_DATA_DIR", raising=False)
    (tmp_path / "person").mkdir()
    return tmp_path / "person"


def test_the_data_is_outside_appdata_unless_it_is_there_already(profile):
    assert data_root() == profile / ".local/share/daimon"
    (profile / "AppData/Local/Daimon").mkdir(parents=True)
    assert data_root() == profile / "AppData/Local/Daimon"


def test_a_folder_in_the_profile_inherits_its_access_list(profile, monkeypatch):
    modes = []
    monkeypatch.setattr(Path, "mkdir", lambda _, mode, exist_ok: modes.append(mode))
    files.make_folder(profile / "inside")
    files.make_folder(profile.parent / "outside")
    assert modes == [0o777, 0o700]
