"""Goes to an address in a browser's current tab."""

from daimon.hands.gestures import keyboard
from daimon.hands.gestures.typing import Typist
from daimon.hands.probe import Claim
from daimon.hands.runner import Result, Runner, done
from daimon.model import timing
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.keys import Chord
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.policy.chords import shortcut
from daimon.policy.fields import in_page, is_search
from daimon.touch.scene import WindowQuery


def go_to(runner: Runner, url: str) -> Result:
    window = keyboard.aim(runner, WindowQuery(), ensure_focus=False)
    if window is None or not belongs_to(window, BROWSERS):
        raise InvalidArguments(
            "The front window is no browser. Use main_activate, or main_launch with `open`."
        )

    def in_address_bar() -> bool:
        focus = runner.probe.focused().lineage
        return bool(focus) and is_search(focus[-1]) and not in_page(focus)

    keyboard.strike(runner, shortcut("l", runner.desktop.platform), window)
    # A page may have taken the shortcut for itself.
    if not runner.call.poll(in_address_bar, timing.RESPONSE):
        raise Failed("The address bar did not take the keyboard, so nothing was typed. Click it first.")
    Typist(runner, window, url).run(Claim())
    return done("navigate", keyboard.strike(runner, Chord("return"), window))
