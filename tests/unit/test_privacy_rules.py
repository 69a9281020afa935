"""Which words give a protected window away, and which only seem to."""

import pytest

from daimon.model.geometry import Rect
from daimon.model.settings import Exclusions
from daimon.model.windows import Window
from daimon.policy.privacy import is_manager_page, protected_windows
from daimon.touch.scene import Scene


@pytest.mark.parametrize(
    ("title", "protected"),
    [
        ("Bitwarden", True),
        ("Vaults | Bitwarden Web vault - Chromium", True),
        ("Extension: (Bitwarden Password Manager) - Bitwarden — Mozilla Firefox", True),
        ("bitwarden - Google Search - Chromium", False),
        ("1Password - Wikipedia", False),
        ("Why I left LastPass last year - Chromium", False),
    ],
)
def test_a_managers_page_is_told_from_a_page_about_it(title, protected):
    assert is_manager_page(title) is protected


@pytest.mark.parametrize(
    ("text", "tells"),
    [
        ("Savings at My Bank - Chromium", True),
        ("Savings at M…", True),
        ("Alice", True),
        ("Signal (3)", True),
        ("Proton Pass", True),
        ("Chromium", False),
        ("Signal theory - Chromium", False),
        ("Signals", False),
        ("Malice", False),
    ],
)
def test_what_a_task_bar_may_say(text, tells):
    rules, place = Exclusions(frozenset({"signal"}), frozenset({"my bank"})), Rect(0, 0, 9, 9)
    titled = {
        "Savings at My Bank - Chromium": "Chromium",
        "Signal theory - Chromium": "Chromium",
        "Alice": "Signal",
    }
    stack = [Window(n, *pair, n + 1, place, place, pair[1:]) for n, pair in enumerate(titled.items())]
    assert Scene(rules, stack, protected_windows(rules, stack)).is_given_away_by(text) is tells
