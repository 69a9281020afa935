from tests.guard.bench import Scripted, click, shown, write
from tests.support.waiting import wait_equal


def test_return_waits_for_a_default_button_that_is_enabled_late(bench):
    with Scripted.started(bench, "naming.py", "Naming") as app:
        bench.run(bench.l2, shown(label="Save"), click("Name"), write("notes\n"))
        wait_equal(app.effects, ["notes"])
