"""The confirmation dialog, as the server sees it: a child process that is sent a question and answers."""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from queue import Empty, SimpleQueue

from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed
from daimon.model.prompts import Answer, Question

BEGUN = "begun"
FAILED = "failed "
LET_GO_SECONDS = 2.0
"""How long an answered dialog stays up while a key is still down."""

_START_SECONDS = 10.0
_SHOW_SECONDS = 2.0
_END_SECONDS = 1.0
_POLL_SECONDS = 0.03
_REMEDY = "Nothing was done. Run `daimon doctor`."


class Dialog:
    """`surface_module` shows the window, as `surface.py` describes. `env` replaces ours for the child."""

    def __init__(self, surface_module: str, env: Mapping[str, str] | None = None) -> None:
        self.surface_module = surface_module
        self._command = [sys.executable, "-P", "-m", f"{__name__}.child", surface_module]
        self._env = env

    def ask(self, question: Question, abandoned: Callable[[], bool]) -> Answer:
        try:
            child = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self._env,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise Failed(f"The confirmation dialog could not start: {error.strerror}. {_REMEDY}") from None
        lines: SimpleQueue[str | None] = SimpleQueue()
        talk = threading.Thread(target=_converse, args=(child, question, lines), daemon=True)
        talk.start()
        try:
            return _await_answer(lines, max(question.seconds, question.limit), abandoned)
        finally:
            child.kill()
            child.wait()
            talk.join(_END_SECONDS)


def _converse(child: subprocess.Popen[bytes], question: Question, lines: SimpleQueue[str | None]) -> None:
    """On its own thread, since a stuck child blocks both pipes."""
    assert child.stdin
    assert child.stdout
    # Its input stays open: the child takes the end of it for the server's death.
    with ignoring(OSError), child.stdin, child.stdout:
        with ignoring(OSError):  # a child that failed early still says why
            pickle.dump(question, child.stdin)
            child.stdin.flush()
        for line in child.stdout:
            lines.put(line.decode(errors="replace").strip())
    lines.put(None)


def _await_answer(lines: SimpleQueue[str | None], seconds: float, abandoned: Callable[[], bool]) -> Answer:
    deadline = time.monotonic() + _START_SECONDS
    while not abandoned():
        if time.monotonic() > deadline:
            raise Failed(f"The confirmation dialog stopped answering. {_REMEDY}")
        try:
            line = lines.get(timeout=_POLL_SECONDS)
        except Empty:
            continue
        if line is None:
            raise Failed(f"The confirmation dialog ended without an answer. {_REMEDY}")
        if line.startswith(FAILED):
            raise Failed(f"The confirmation dialog is unavailable. {line.removeprefix(FAILED)}")
        if line == BEGUN:
            deadline = time.monotonic() + seconds + _SHOW_SECONDS + LET_GO_SECONDS
        elif line in tuple(Answer) and not abandoned():
            return Answer(line)
    return Answer.DENIED
