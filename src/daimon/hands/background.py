"""Acts through accessibility in a window that stays behind, while the person works in another."""

import contextlib
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from daimon.hands.device import Device
from daimon.model import timing
from daimon.model.aim import is_web
from daimon.model.diagnostics import ignoring, log
from daimon.model.elements import Element, Role, State
from daimon.model.errors import Failed, StaleRef, Unsupported
from daimon.model.keys import Chord
from daimon.model.roles import is_command
from daimon.model.windows import Window, WindowKind
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.hands.runner import Runner

_PRESSED = frozenset(
    {Role.BUTTON, Role.TOGGLE, Role.LINK, Role.CHECKBOX, Role.RADIO, Role.MENUITEM, Role.TAB}
)
_SWITCHES = frozenset({Role.TOGGLE, Role.CHECKBOX, Role.RADIO, Role.TAB})
_OPENS_LIST = State.SUBMENU | State.COLLAPSED | State.EXPANDED
_BUTTON_SECONDS = 2 * timing.QUIET
"""Qt shows a button as down for 0.1 s before it acts."""


def can_press(runner: "Runner", target: Target) -> bool:
    """Whether its own action does what a click would, and opens nothing that takes the keyboard."""
    element, lineage = target.element, target.lineage
    if element is None or target.ocr_text or (target.in_menu and target.point):
        return False
    if is_web(lineage):
        # A page draws its own menus. But the list of a `select` is a window.
        pressed = element.role in _PRESSED | {Role.LISTITEM} or is_command(element)
    else:
        # An expander is a toggle.
        opens_list = element.states & (State.SUBMENU if element.role is Role.TOGGLE else _OPENS_LIST)
        pressed = element.role in _PRESSED and not opens_list
    acts = State.PRESSABLE in element.states or is_web(lineage) or element.role is Role.TAB
    return pressed and acts and not _risks_keys(runner, target)


def _risks_keys(runner: "Runner", target: Target) -> bool:
    """Whether it may open a window that this desktop would give the person's keys to."""
    element, lock = target.lineage[-1], runner.desktop.focus_lock
    if runner.desktop.shared_input is not None or (lock and lock.is_offered()):
        return False
    # Many commands open a window with no "…" to say so.
    return _asks_more(element) or bool(lock and element.role not in _SWITCHES and not is_web(target.lineage))


def press(runner: "Runner", device: Device, target: Target) -> None:
    element = target.lineage[-1]
    with _keeping_focus(runner, device, target.window, _asks_more(element)), ignoring(Unsupported):
        if element.role is Role.TAB and State.PRESSABLE not in element.states and not is_web(target.lineage):
            return device.choose(target.lineage[-2], element)
        return device.press(element)
    return runner.sharing.require_input()


def focus(runner: "Runner", device: Device, window: Window, element: Element) -> None:
    """Within a window whose keys are addressed to it. A toolkit may take the real focus along."""
    if not runner.sharing.is_addressing:
        return device.grab_focus(element)
    with _keeping_focus(runner, device, window, opens_window=False):
        return device.grab_focus(element)


def require_effect(runner: "Runner", target: Target) -> None:
    """A tab tells whether it is in front, and a toggle whether it is down. No button tells what it did."""
    before, window = target.lineage[-1], target.window
    if window is None or before.role not in (Role.TAB, Role.TOGGLE) or is_web(target.lineage):
        return

    def has_answered() -> bool:
        with ignoring(StaleRef):
            now = runner.desktop.accessibility.lineage(window, before)[-1].states
            if before.role is Role.TAB:
                return bool(now & (State.SELECTED | State.FOCUSED)) or State.PRESSABLE in now
            return now != before.states
        return True

    if not runner.call.poll(has_answered, timing.RESPONSE):
        raise Failed(
            f"The {before.role} was pressed in the background, and did not change. If it opens a menu, "
            "try again once the person has paused."
        )


def _asks_more(element: Element) -> bool:
    """By convention, as in "Save As…", such a command opens a window."""
    return element.name.rstrip().endswith(("…", "..."))


@contextlib.contextmanager
def _keeping_focus(
    runner: "Runner", device: Device, window: Window | None, opens_window: bool
) -> Iterator[None]:
    """A window that the application opens may take the keyboard, which is given back.

    Where the desktop can, the person's input waits meanwhile, or that window is kept from the focus.
    """
    surveyor = runner.surveyor
    assert window
    with device.postponing_input():
        before = surveyor.scene()
        theirs, end = before.active, time.monotonic() + timing.RESPONSE
        runner.sharing.persons_window = theirs
        runner.sharing.require_apart(window)
        device.lock_focus(window, timing.PENDING)
        yield

        def opened() -> list[Window]:
            return [w for w in surveyor.scene().showing if w.pid == window.pid and not before.by_id(w.id)]

        def is_taken() -> bool:
            active = surveyor.scene().active
            return active is not None and active.pid == window.pid

        runner.call.poll(is_taken, _BUTTON_SECONDS)
        runner.desktop.windows.responds(window, max(end - time.monotonic(), timing.QUIET))
        expected = end - time.monotonic() if opens_window else 0
        if runner.call.poll(opened, expected):
            runner.call.poll(is_taken, timing.LATE)
        if any(each.kind is WindowKind.MENU for each in opened()):
            with ignoring(Unsupported), device.addressing(window, ""):
                device.press_keys(Chord("escape"))
            raise Failed("That opens a menu, which would take the person's keys. Try again once they pause.")
        if theirs and is_taken():
            log.info("gives the keyboard back to the person's window")
            device.give_back(theirs)
            runner.call.poll(lambda: (now := surveyor.scene().active) and now.id == theirs.id, timing.LATE)
