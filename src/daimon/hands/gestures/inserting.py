"""Puts text in as one piece, which a field neither completes, corrects nor indents."""

import contextlib
from collections.abc import Callable

from daimon.hands.device import Device
from daimon.hands.gestures import readback
from daimon.hands.gestures.readback import Bookmark, Progress, Shortfall
from daimon.hands.runner import Runner
from daimon.model.diagnostics import ignoring
from daimon.model.elements import State
from daimon.model.errors import Failed, Unsupported
from daimon.policy.chords import shortcut
from daimon.touch.target import Target

_INSERTION = 4000


class Inserter:
    def __init__(self, runner: Runner, progress: Progress, is_still: Callable[[Target], bool]) -> None:
        self._runner, self._progress, self._is_still = runner, progress, is_still
        self.keys_only: set[object] = set()
        """The fields that take no insertion."""

    def put(self, device: Device, target: Target, text: str, *, paste: bool) -> bool:
        """By accessibility, else by the clipboard. False, with nothing changed, if neither works."""
        progress, start = self._progress, self._progress.sent
        mark = None if target.is_terminal else readback.bookmark(self._runner, target)
        if mark is not None and mark.readable and State.EDITABLE in mark.field.states:
            try:
                for offset in range(0, len(text), _INSERTION):
                    if offset and not self._is_still(target):
                        raise Failed("The focus left the field. Look again before you go on.")
                    device.insert_text(mark.field, text[offset : offset + _INSERTION])
                    progress.sent = start + min(offset + _INSERTION, len(text))
            except Unsupported:
                if progress.sent > start:
                    raise
                if not paste or self._paste(device, target, mark, text):
                    return paste
            else:
                progress.verify(mark, text, start)
                return True
        self.keys_only.add(target.element and target.element.handle)
        return False

    def paste_cell(self, device: Device, target: Target, text: str) -> bool:
        """False, with nothing changed, if the clipboard can't be had."""
        with contextlib.ExitStack() as stack:
            if not self._press_paste(stack, device, target, text):
                return False
            shown = readback.verify_cell(self._runner, target, text)
        self._progress.sent += len(text)
        if shown != text:
            self._progress.became(shown)
        return True

    def _paste(self, device: Device, target: Target, mark: Bookmark, text: str) -> bool:
        with contextlib.ExitStack() as stack:
            if not self._press_paste(stack, device, target, text):
                return False
            try:
                self._progress.verify(mark, text, self._progress.sent)
            except Shortfall:
                if self._runner.desktop.accessibility.caret(mark.field) == mark.before:
                    return False  # the field takes no paste
                raise
        return True

    def _press_paste(self, stack: contextlib.ExitStack, device: Device, target: Target, text: str) -> bool:
        """The clipboard is borrowed until the stack closes."""
        desktop, borrowed = self._runner.desktop, False
        with ignoring(Unsupported):
            # Once put back, a secret would no longer be its owner's to clear, nor known as one.
            if not target.scene.guards(desktop.clipboard.origin()):
                stack.enter_context(device.borrowed_clipboard(text))
                borrowed = True
        if borrowed:
            device.press_keys(shortcut("v", desktop.platform))
        return borrowed
