"""The generic AT-SPI code asks a toolkit what to do, never which one it is."""

import ast
import re
from pathlib import Path

import pytest

from daimon.backends.linux import atspi
from daimon.backends.linux.atspi.toolkits.default import DEFAULT, Toolkit
from daimon.backends.linux.atspi.toolkits.registry import toolkit_for

GENERIC = sorted(Path(atspi.__file__).parent.glob("*.py"))
A_TOOLKIT = re.compile(r"gtk|(?<![a-z])qt|chrom|gecko|firefox|office|browser", re.IGNORECASE)
ALLOWED_IMPORTS = ("toolkits.default", "toolkits.registry")


def questions(source):
    """The lines that name a toolkit in code, or that compare one with something."""

    def is_toolkit(node):
        return getattr(node, "attr", getattr(node, "id", "")) == "toolkit"

    for node in ast.walk(ast.parse(source)):
        word = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", None)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " not in node.value:
            word = node.value
        module = node.module if isinstance(node, ast.ImportFrom) else ""
        tested = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("isinstance", "type")
        if (
            (word and A_TOOLKIT.search(word))
            or ("toolkits" in module and not module.endswith(ALLOWED_IMPORTS))
            or (isinstance(node, ast.Compare) and is_toolkit(node.left))
            or (tested and is_toolkit(node.args[0]))
        ):
            yield node.lineno


@pytest.mark.parametrize("path", GENERIC, ids=lambda path: path.name)
def test_generic_code_never_asks_which_toolkit_it_faces(path):
    assert not list(questions(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "source",
    [
        "app.toolkit is DEFAULT",
        "isinstance(toolkit, kind)",
        "name == 'Gecko'",
        "is_gtk3 = True",
        "from daimon.backends.linux.atspi.toolkits.other import Other",
    ],
)
def test_such_a_question_is_noticed(source):
    assert list(questions(source))


def test_each_toolkit_has_a_class_of_its_own():
    names = [("gtk", "a"), ("GTK", "a"), ("Qt", "a"), ("Chromium", "a"), ("Gecko", "a"), ("gtk", "soffice")]
    assert len({type(toolkit_for(*pair)) for pair in names} - {Toolkit}) == len(names)
    assert toolkit_for("Swing", None) is DEFAULT
