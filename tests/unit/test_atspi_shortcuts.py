import pytest

from daimon.backends.linux.atspi.shortcuts import read_binding


@pytest.mark.parametrize(
    ("binding", "mnemonic", "chords"),
    [
        ("s;<Alt>f:s;<Primary>s", "s", ["ctrl+s"]),
        ("<Alt>f;<Alt>f;", "f", []),
        (";;<Primary><Shift>Delete", "", ["ctrl+shift+delete"]),
        ("z;<Alt>v:z;<Primary>plus", "z", ["ctrl++"]),
        (";;<Alt>Left", "", ["alt+left"]),
        ("<Alt>d", "d", []),
        ("Alt+D", "d", []),
        ("Ctrl+Shift+Del", "", ["ctrl+shift+delete"]),
        ("Strg+Umschalt+Entf", "", ["ctrl+shift+delete"]),
        ("<VoidSymbol>", "", []),
        (";;XF86Nonsense", "", []),
    ],
)
def test_bindings(binding, mnemonic, chords):
    found, shortcuts = read_binding(binding)
    assert (found, [str(chord) for chord in shortcuts]) == (mnemonic, chords)
