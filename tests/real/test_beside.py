"""Real applications take a task in the background, and the person's letter stays exact."""

import pytest

from tests.real import beside, beside_tasks
from tests.support.waiting import wait_for


@pytest.mark.parametrize("name", ["GTK", "LibreOffice", "Chromium"])
def test_a_task_is_done_behind_the_persons_editor(bench, home, name):
    with beside_tasks.TASKS[name](bench, home) as (steps, is_right), beside.writing(bench, home) as person:
        replies = [person.attend(step).expect("done") for step in steps]
        wait_for(is_right, "the task's result")
        assert [reply for reply in replies if "background" not in reply["result"]] == []
        assert (person.saved(), person.pointer_moved) == (person.typed, False)
