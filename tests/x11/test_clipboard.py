import subprocess
import sys

import pytest

from daimon.model.errors import NotAnswering, Refused, Unsupported
from tests.support.waiting import wait_equal, wait_for
from tests.x11.helpers import connected, press, stopped

XCLIP = ("xclip", "-selection", "clipboard")
LARGE = "naïve 😀 0123456789\n" * 100_000


@pytest.fixture
def copy(ports, start, rig):
    def by_another(data, target="UTF8_STRING"):
        ports.clipboard.write("ours")
        owner = start(*XCLIP, "-quiet", "-t", target, stdin=subprocess.PIPE)
        owner.stdin.write(data)
        owner.stdin.close()
        wait_for(lambda: not ports.clipboard.origin().ours)
        return owner

    return by_another


def pasted(rig, target="UTF8_STRING"):
    return rig.tool(*XCLIP, "-o", "-t", target, check=False)


def test_an_application_pastes_what_was_written(ports, stage):
    ports.clipboard.write("déjà 漢字")
    press(ports, "ctrl+v")
    stage.wait_value("name", "déjà 漢字")
    assert ports.clipboard.origin().ours
    assert ports.clipboard.read() == "déjà 漢字"


def test_a_copy_is_read_and_names_its_application(ports, stage):
    stage.do("copy", text="from the stage ✓")
    wait_equal(ports.clipboard.read, "from the stage ✓")
    origin = ports.clipboard.origin()
    assert (origin.ours, origin.concealed) == (False, False)
    assert "stage" in map(str.lower, origin.names)


def test_large_text_passes_both_ways(rig, ports, copy):
    ports.clipboard.write(LARGE)
    assert pasted(rig) == LARGE
    assert ports.clipboard.read() == LARGE
    copy(LARGE[::-1].encode())
    assert ports.clipboard.read() == LARGE[::-1]


def test_a_password_is_known_as_one_and_never_borrowed(rig, ports, copy):
    copy(b"secret", "x-kde-passwordManagerHint")
    assert ports.clipboard.origin().concealed
    with pytest.raises(Refused, match="password"):
        ports.clipboard.read()
    with pytest.raises(Unsupported, match="password"), ports.clipboard.borrowed("text"):
        pass
    assert pasted(rig, "x-kde-passwordManagerHint") == "secret"


def test_borrowing_puts_back_other_formats_and_their_origin(rig, ports, copy, enter):
    copy(b"not really a picture", "image/png")
    assert ports.clipboard.read() == ""
    with ports.clipboard.borrowed("meanwhile"):
        assert pasted(rig) == "meanwhile"
    assert pasted(rig, "image/png") == "not really a picture"
    assert pasted(rig) == ""
    for desktop in (ports, enter(connected())):
        origin = desktop.clipboard.origin()
        assert not origin.ours
        assert "xclip" in origin.names


def test_what_the_person_copies_during_a_borrow_stays(ports, stage):
    ports.clipboard.write("before")
    with ports.clipboard.borrowed("meanwhile"):
        stage.do("copy", text="newer")
        wait_equal(ports.clipboard.read, "newer")
    assert ports.clipboard.read() == "newer"


def test_a_frozen_owner_is_an_error_not_an_empty_clipboard(ports, copy, monkeypatch):
    owner = copy(b"late")
    with monkeypatch.context() as patch, stopped(owner.pid):
        patch.setattr("daimon.backends.linux.x11.selection._ANSWER_SECONDS", 0.2)
        with pytest.raises(NotAnswering):
            ports.clipboard.read()
    assert ports.clipboard.read() == "late"


def test_written_text_outlives_the_process(rig):
    script = "import daimon.backends as b; d = b.open_desktop(); d.clipboard.write('kept ✓'); d.close()"
    rig.tool(sys.executable, "-c", script)
    assert pasted(rig) == "kept ✓"
