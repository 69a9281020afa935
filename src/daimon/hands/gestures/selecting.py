"""Selects words in a text, or a range of cells, and reads the selection back."""

from dataclasses import replace

from daimon.hands.device import Device
from daimon.hands.gestures import keyboard
from daimon.hands.locating import Address, named_window
from daimon.hands.probe import require_unblocked
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.cells import address as cell_address
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role
from daimon.model.errors import Failed, InvalidArguments, Unsupported
from daimon.model.keys import Chord
from daimon.model.roles import takes_text
from daimon.model.spans import Span
from daimon.policy.aftermath import AFTER_MOTION
from daimon.touch.contents import WHOLE, is_sheet
from daimon.touch.passages import Passage, find_passage
from daimon.touch.target import Target
from daimon.touch.veil import require_readable

_MOST_PRESSES = 20_000
_BATCH = 200
_FURTHER = Chord("right", frozenset({"shift"}))
_NAME_BOX = Chord("f5", frozenset({"ctrl", "shift"}))


def select_words(runner: Runner, where: Address, text: str, to: str, occurrence: int) -> Result:
    passages: list[Passage] = []

    def aim() -> Target:
        target = _holder(runner, where, Span())
        assert target.window
        root = runner.surveyor.survey(target.scene, target.window, target.element, WHOLE).root
        passages[:] = [passage := find_passage(root, text, to, occurrence)]
        if len(passage.words) - len(passage.head) > _MOST_PRESSES:
            raise InvalidArguments(f"Select at most {_MOST_PRESSES:,} characters beyond the first line.")
        return target

    def send(device: Device, target: Target) -> None:
        passage, holder = passages[0], target.lineage[-1]
        with ignoring(Unsupported):
            device.grab_focus(passage.element if takes_text(passage.element) else holder)
        device.select_words(passage.element, passage.head, passage.earlier)
        if not _extend(runner, device, target, _bare(passage.words), _bare(passage.head)):
            with ignoring(Failed):
                device.select_words(passage.element, "", 0)
            raise Failed("The application did not select those words, and no selection was left.")

    target = runner.run(Step("select words", aim, send, lag=lambda target: AFTER_MOTION))
    words = passages[0].words
    return done("select", target, selected=words if len(words) <= 300 else f"{words[:150]}…{words[-150:]}")


def select_cells(runner: Runner, where: Address, span: Span) -> Result:
    corners = (cell_address(span.numbers[end], span.columns[end]) for end in (0, -1))
    wanted = ":".join(dict.fromkeys(corners))

    def aim() -> Target:
        target = _holder(runner, where, span)
        if not is_sheet(target.lineage):
            raise InvalidArguments("That is no spreadsheet. Click its rows, with shift for the last.")
        rows, columns = runner.desktop.accessibility.table_size(target.lineage[-1])
        if span.numbers.stop > rows or span.columns.stop > columns:
            raise InvalidArguments(f"The sheet has only {rows} rows and {columns} columns.")
        return target

    def in_name_box() -> bool:
        focus = runner.probe.focused().lineage
        return bool(focus) and takes_text(focus[-1]) and all(e.role is not Role.DOCUMENT for e in focus)

    def send(device: Device, target: Target) -> None:
        device.press_keys(_NAME_BOX)
        if not runner.call.poll(in_name_box, timing.RESPONSE):
            raise Failed("The sheet's name box did not take the keys. Click one corner, then shift-click.")
        with device.typing(target.window) as type_text:
            type_text(wanted)
        device.press_keys(Chord("forwarddelete"), Chord("return"))
        if not runner.call.poll(lambda: _selection(runner, target.lineage[-1]) == wanted, timing.RESPONSE):
            raise Failed('The sheet did not select that range. See touche_read with range "selection".')

    target = runner.run(Step("select cells", aim, send, lag=lambda target: AFTER_MOTION))
    return done("select", target, selected=wanted)


def _holder(runner: Runner, where: Address, span: Span) -> Target:
    """The field, document or sheet, with its window in front."""
    named_window(runner, where.window, ensure_focus=True)
    scene = runner.probe.scene()
    window, lineage = runner.hands.reader.holder(scene, where.window, where.ref, where.label, span)
    require_unblocked(scene, window)
    require_readable(scene, lineage)
    if not window.active:
        runner.bring_forward(window)
    runner.probe.settled(window)
    return replace(keyboard.focused(runner, window), window=window, lineage=lineage)


def _extend(runner: Runner, device: Device, target: Target, wanted: str, head: str) -> bool:
    """Accessibility selects within one element. Keys go on from there, and never further than is missing."""
    holder = target.lineage[-1]

    def start() -> str:
        return now if head.startswith(now := _bare(_selection(runner, holder))) else ""

    runner.call.poll(lambda: start() == head, timing.LATE)
    if not (seen := runner.call.poll(start, timing.RESPONSE)):
        return False
    while seen != wanted and wanted.startswith(seen):
        runner.probe.require_in_place(target)
        before = _selection(runner, holder)
        device.press_keys(*[_FURTHER] * min(len(wanted) - len(seen), _BATCH))
        if not runner.call.poll(lambda: _selection(runner, holder) != before, timing.RESPONSE):  # noqa: B023
            return False
        # The rest of the batch may still be on its way.
        while runner.call.poll(lambda: _selection(runner, holder) != before, timing.LATE):  # noqa: B023
            before = _selection(runner, holder)
        seen = _bare(before)
    return seen == wanted


def _selection(runner: Runner, holder: Element) -> str:
    return runner.desktop.accessibility.selection(holder)


def _bare(text: str) -> str:
    return "".join(text.split())
