import pytest

from daimon.model.elements import Walk
from daimon.model.errors import NotAnswering
from tests.atspi.bench import eventually
from tests.support.waiting import wait_for


@pytest.fixture(params=["gtk3.py", "gtk4.py", "qt.py"])
def app(request, bench):
    with bench.script(request.param) as started:
        yield started


def test_a_stopped_application(app, port):
    window, button = app.window, app.find("Delete")
    with app.stopped():
        with pytest.raises(NotAnswering):
            port.press(button)
        with pytest.raises(NotAnswering):
            port.frame_count(window, 0.05)
        # This would outlast the test if it waited.
        assert port.secret_fields([window], None, 3600) == {window.id: None}
        if app.process.args[-1].endswith("gtk3.py"):
            with pytest.raises(NotAnswering):
                port.tree(window, None, Walk(3600, 100))
    wait_for(app.secrets, lambda: f"a field, but have {app.secrets()}")
    assert port.frame_count(window, 5) == 1
    port.press(app.find("On first"))
    app.heard("clicked On first")
    assert app.lines == []
    eventually(lambda: port.frame_count(window, 5))
