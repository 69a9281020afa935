import pytest


@pytest.fixture(scope="module", autouse=True)
def _sees_the_real_screen(inside):
    """The oracle connects to the test's desktop from this process."""
