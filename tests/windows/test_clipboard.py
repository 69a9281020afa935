import contextlib

import pytest
import win32clipboard as board
import win32con

from daimon.backends.windows import api
from daimon.backends.windows.clipboard import Clipboard
from daimon.backends.windows.pump import message_window
from daimon.model.errors import Refused
from tests.support.waiting import wait_for


@contextlib.contextmanager
def opened():
    with message_window() as window:
        wait_for(lambda: api.OpenClipboard(window), "any clipboard viewer to finish")
        try:
            yield
        finally:
            board.CloseClipboard()


def copy(text, **formats):
    with opened():
        board.EmptyClipboard()
        board.SetClipboardText(text, win32con.CF_UNICODETEXT)
        for name, data in formats.items():
            board.SetClipboardData(board.RegisterClipboardFormat(name), data)


def pasted(kind=win32con.CF_UNICODETEXT):
    with opened():
        return board.GetClipboardData(kind)


def test_line_ends_are_those_of_windows_on_the_clipboard_only(ports):
    ports.clipboard.write("é\n😀")
    assert (pasted(), ports.clipboard.read()) == ("é\r\n😀", "é\n😀")


def test_only_the_server_that_wrote_it_owns_it(ports):
    ports.clipboard.write("ours")
    assert (ports.clipboard.origin().ours, Clipboard().origin().ours) == (True, False)
    copy("ours")
    assert not ports.clipboard.origin().ours


@pytest.mark.parametrize(
    "mark",
    [
        {"ExcludeClipboardContentFromMonitorProcessing": b"\1"},
        {"Clipboard Viewer Ignore": b"\0"},
        {"CanIncludeInClipboardHistory": bytes(4)},
        {"CanUploadToCloudClipboard": bytes(4)},
    ],
    ids=str,
)
def test_what_a_password_manager_marks_is_never_read(ports, mark):
    copy("hunter2", **mark)
    assert ports.clipboard.origin().concealed
    with pytest.raises(Refused):
        ports.clipboard.read()


def test_leave_to_keep_it_in_the_history_is_no_such_mark(ports):
    copy("plain", CanIncludeInClipboardHistory=b"\1\0\0\0")
    assert ports.clipboard.read() == "plain"


def test_borrowing_puts_every_format_back(ports):
    copy("kept", Drawing=b"\x01\x02\x03\x04")
    with ports.clipboard.borrowed("passing"):
        assert pasted() == "passing"
    assert (pasted(), pasted(board.RegisterClipboardFormat("Drawing"))[:4]) == ("kept", b"\x01\x02\x03\x04")


def test_borrowing_leaves_what_the_person_copied_meanwhile(ports):
    with ports.clipboard.borrowed("passing"):
        copy("theirs")
    assert pasted() == "theirs"
