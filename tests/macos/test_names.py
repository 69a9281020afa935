"""Every name that the back end, its rig and its stage take from a framework, against pyobjc's metadata."""

import ast
import re
from pathlib import Path

import pytest

from daimon.backends import macos
from daimon.backends.macos import native
from tests.macos import metadata

_HERE = Path(__file__).parent
SOURCES = [
    *Path(macos.__path__[0]).glob("*.py"),
    *_HERE.glob("stage/*.py"),
    _HERE / "rig.py",
    _HERE / "display.py",
]
TREES = {path: ast.parse(path.read_text("utf-8")) for path in SOURCES}
LISTED = {
    line.split()[0]: set(line.split()[1:])
    for line in (_HERE / "selectors.txt").read_text().replace("\n  ", " ").splitlines()
    if line and not line.startswith("#")
}
UNDECLARED = {
    # Chromium's and Electron's.
    *("AXEnhancedUserInterface", "AXManualAccessibility"),
    # WebKit's, which the other browsers and AppKit have taken up.
    *(
        "AXUIElementsForSearchPredicate",
        "AXSearchKey",
        "AXTextFieldSearchKey",
        "AXFrameSearchKey",
        "AXDirection",
        "AXDirectionNext",
    ),
    *("AXResultsLimit", "AXVisibleOnly", "AXWebArea", "AXLandmarkForm", "AXListMarker", "AXScrollToVisible"),
    # AppKit's, for which it exports a variable or nothing.
    *("AXFullScreen", "AXTabButton", "AXLink", "AXPage"),
}
"""Accessibility names whose spelling is in no header."""


def framework_names(tree):
    """As (module, name, the call if it is called)."""
    modules = {name: name for name in metadata.PACKAGES} | {"Services": "ApplicationServices"}
    calls = {node.func: node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
            yield modules[node.value.id], node.attr, calls.get(node)


def selectors(tree):
    """As (selector, the call if it is called). One that is a plain word can't be told from Python's."""
    calls = {node.func: node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        named = isinstance(node, ast.Attribute) and re.fullmatch(r"[a-z]+[A-Z]\w*|[a-z]+_|CGEvent", node.attr)
        if named and getattr(node.value, "id", None) not in (*metadata.PACKAGES, "Services", "objc"):
            yield node.attr.replace("_", ":"), calls.get(node)


def miscounted(call, arity):
    return call and not any(isinstance(given, ast.Starred) for given in call.args) and len(call.args) != arity


def faults(tree):
    for module, name, call in framework_names(tree):
        known = metadata.framework(module)
        if name in known.functions or name in metadata.COMPILED:
            if miscounted(call, metadata.arity(module, name)):
                yield f"{name} takes {metadata.arity(module, name)}"
        elif name not in known.values and name not in known.written and name not in LISTED:
            yield f"{module} has no {name}"
    for selector, call in selectors(tree):
        if not any(selector in own for own in LISTED.values()) or miscounted(call, selector.count(":")):
            yield f"{selector} is not listed, or miscounted"


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_functions_constants_classes_and_selectors(path):
    assert not list(faults(TREES[path]))


@pytest.mark.parametrize(
    "code",
    [
        "Quartz.CGEventPost(event)",
        "Quartz.kCGNoSuchFlag",
        "Vision.CGEventPost(0, 1)",
        "a.setTitle_(1, 2)",
        "a.setTitel_(1)",
    ],
)
def test_a_mistake_is_caught(code):
    assert list(faults(ast.parse(code)))


def test_accessibility_names():
    declared = {v for v in metadata.framework("ApplicationServices").values.values() if isinstance(v, str)}
    strings = (n.value for tree in TREES.values() for n in ast.walk(tree) if isinstance(n, ast.Constant))
    used = {
        word
        for text in strings
        if isinstance(text, str) and re.fullmatch(r"(AX\w+ ?)+", text)
        for word in text.split()
    }
    assert used - declared == UNDECLARED


def test_pyobjc_knows_the_blocks_and_out_parameters():
    """Without that, it would pass a Python function as an object, and no error would come back."""
    told = {
        key: facts for name in metadata.PACKAGES for key, facts in metadata.framework(name).selectors.items()
    }
    special = [
        (owner, s)
        for owner, own in LISTED.items()
        for s in own
        if re.search(r"(Handler|Block|[eE]rror):$", s)
    ]
    assert len(special) >= 8
    for owner, selector in special:
        last = told[owner, selector]["arguments"][selector.count(":") + 1]
        assert last.get("type_modifier") == b"o" if selector.endswith("rror:") else "callable" in last


def test_calls_through_ctypes_match_their_table():
    calls = (n for tree in TREES.values() for n in ast.walk(tree) if isinstance(n, ast.Call))
    named = [c for c in calls if ast.unparse(c.func) == "native.call" and isinstance(c.args[0], ast.Constant)]
    assert len(named) > 10
    assert not [c.args[0].value for c in named if miscounted(c, len(native.SIGNATURES[c.args[0].value]) - 1)]
