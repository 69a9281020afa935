"""The diagnostic log says why, quotes nothing, and stays small."""

import ast
import logging
from pathlib import Path

import pytest

import daimon
from daimon.model.diagnostics import ignoring, log
from daimon.model.errors import Failed
from daimon.store.diagnostics import MOST_BYTES, keep_log


@pytest.fixture
def logged(tmp_path):
    handlers, level = log.handlers[:], log.level

    def start(verbose=False):
        keep_log(tmp_path, verbose=verbose)
        return tmp_path / "logs" / "daimon.log"

    yield start
    for handler in set(log.handlers) - set(handlers):
        log.removeHandler(handler)
        handler.close()
    log.setLevel(level)


def test_a_swallowed_error_leaves_its_type_and_place_but_not_its_words(logged):
    path = logged()
    with ignoring(Failed):
        raise Failed("The button reads hunter2")
    assert "went on after Failed at" in path.read_text()
    assert "test_diagnostics" in path.read_text()
    assert "hunter2" not in path.read_text()


def test_only_the_verbose_log_has_every_step(logged):
    path = logged()
    log.debug("a step")
    assert not path.exists()
    log.setLevel(logging.DEBUG)
    log.debug("a step")
    assert "a step" in path.read_text()


def test_the_log_is_bounded(logged):
    path = logged(verbose=True)
    for number in range(4000):
        log.info("%d %s", number, "x" * 1000)
    assert sum(file.stat().st_size for file in path.parent.iterdir()) <= 2 * MOST_BYTES
    assert "3999 " in path.read_text()


def test_no_error_is_swallowed_without_a_line():
    """Except where it only says that there is nothing to read, or no file."""
    ordinary = ("BlockingIOError", "Empty", "FileNotFoundError", "StopIteration", "KeyboardInterrupt")
    silent = []
    for path in Path(daimon.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ExceptHandler):
                code = ast.unparse(node)
                told = node.name or "swallowed()" in code or "raise" in code
                kinds = "" if told else ast.unparse(node.type)
            else:
                suppresses = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("suppress")
                kinds = ast.unparse(node) if suppresses else ""
            if kinds and not any(name in kinds for name in ordinary):
                silent.append(f"{path.name}:{node.lineno}")
    assert silent == []
