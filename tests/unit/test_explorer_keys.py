import pytest

from daimon.guard import keystrokes, shortcuts
from daimon.model.elements import Role
from daimon.model.keys import parse_chord
from tests.support.trees import node, textbox


@pytest.mark.parametrize(
    ("key", "platform", "focus", "deletes"),
    [
        ("ctrl+d", "windows", node(Role.LISTITEM, "Report"), True),
        ("ctrl+shift+d", "windows", node(Role.LISTITEM, "Report"), True),
        ("ctrl+d", "windows", textbox("Search"), False),
        ("alt+d", "windows", node(Role.LISTITEM, "Report"), False),
        ("ctrl+d", "linux", node(Role.LISTITEM, "Report"), False),
    ],
)
def test_ctrl_d_deletes_in_explorer(key, platform, focus, deletes):
    meant = shortcuts.among_files(parse_chord(key), platform)
    assert bool(list(keystrokes.deleting(meant, (focus,), on_files=True))) == deletes
