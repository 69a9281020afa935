"""The only holder of the ports that act. Nothing but a release passes unless it is allowed and recorded."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence

from daimon.hands.held import Held, cancel_drag
from daimon.model.elements import Element
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.keys import Chord
from daimon.model.system import Application
from daimon.model.windows import Window
from daimon.ports import Button, Desktop
from daimon.touch.target import Target


class Device:
    """Lent to one action. `permit` raises if its call has ended, the brake is on, or there is no record."""

    def __init__(self, desktop: Desktop, held: Held, permit: Callable[[], None]) -> None:
        self._ports = desktop
        self._held = held
        self._permit = permit

    @property
    def _allowed(self) -> Desktop:
        self._permit()
        return self._ports

    def move(self, point: Point) -> None:
        self._allowed.input.move(point)

    def click(
        self, point: Point, button: Button = "left", clicks: Iterable[int] = (1,), keys: Iterable[str] = ()
    ) -> None:
        """`clicks` numbers each one: 2 is the second of a double click."""
        self.move(point)
        with self._holding(keys):
            for number in clicks:
                self._ports.input.button(button, True, number)
                self._ports.input.button(button, False, number)

    @contextlib.contextmanager
    def dragging(self, origin: Target, button: Button, keys: Iterable[str]) -> Iterator[None]:
        """Drops at the end of the block. If that raises, the drag is cancelled."""
        self.move(origin.aimed)
        with self._holding(keys):
            self._ports.input.button(button, True)
            try:
                yield
                self._permit()
            except Exception:
                cancel_drag(self._ports.input, button, origin)
                raise
            self._ports.input.button(button, False)

    def scroll(self, dx: int, dy: int) -> None:
        self._allowed.input.scroll(dx, dy)

    def press_keys(self, *chords: Chord) -> None:
        bare = (Chord(c.key, frozenset(m for m in c.modifiers if not self._held.holds(m))) for c in chords)
        self._allowed.input.keys([stroke for chord in bare for stroke in chord.strokes])

    @contextlib.contextmanager
    def typing(self, window: Window | None) -> Iterator[Callable[[str], None]]:
        with self._allowed.input.typing(window) as send:

            def type_text(text: str) -> None:
                self._permit()
                send(text)

            yield type_text

    def hold_keys(self, chord: Chord) -> None:
        self._permit()
        self._held._press_keys(chord)

    def hold_button(self, origin: Target) -> None:
        self.move(origin.aimed)
        self._held._press_button(origin)

    def drop(self, point: Point) -> bool:
        """False if the button was no longer down."""
        self._permit()
        return self._held._drop(point)

    def press(self, element: Element) -> None:
        self._allowed.accessibility.press(element)

    def grab_focus(self, element: Element) -> None:
        self._allowed.accessibility.grab_focus(element)

    def scroll_into_view(self, element: Element, align: Alignment = "nearest") -> None:
        self._allowed.accessibility.scroll_into_view(element, align)

    def show_page(self, document: Element, number: int) -> None:
        self._allowed.accessibility.show_page(document, number)

    def scroll_text(self, document: Element, position: int | None) -> tuple[int, int]:
        return self._allowed.accessibility.scroll_text(document, position)

    def insert_text(self, element: Element, text: str) -> None:
        self._allowed.accessibility.insert_text(element, text)

    def select_words(self, element: Element, words: str, earlier: int) -> None:
        self._allowed.accessibility.select_words(element, words, earlier)

    def set_number(self, element: Element, number: float) -> None:
        self._allowed.accessibility.set_number(element, number)

    def choose(self, element: Element, option: Element) -> None:
        self._allowed.accessibility.choose(element, option)

    def activate(self, window: Window) -> None:
        self._allowed.windows.activate(window)

    def minimize(self, window: Window) -> None:
        self._allowed.windows.minimize(window)

    def hide(self, windows: Sequence[Window]) -> None:
        self._allowed.windows.hide(windows)

    def place(self, window: Window, bounds: Rect) -> None:
        self._allowed.windows.place(window, bounds)

    def maximize(self, window: Window) -> None:
        self._allowed.windows.maximize(window)

    def close(self, window: Window) -> None:
        self._allowed.windows.close(window)

    def write_clipboard(self, text: str) -> None:
        self._allowed.clipboard.write(text)

    def borrowed_clipboard(self, text: str) -> contextlib.AbstractContextManager[None]:
        return self._allowed.clipboard.borrowed(text)

    def launch(self, application: Application, document: str) -> int:
        return self._allowed.launcher.launch(application, document)

    @contextlib.contextmanager
    def _holding(self, modifiers: Iterable[str]) -> Iterator[None]:
        keys = [key for key in sorted(modifiers) if not self._held.holds(key)]
        if keys:
            self._ports.input.keys([(key, True) for key in keys])
        try:
            yield
        finally:
            if keys:
                self._ports.input.keys([(key, False) for key in reversed(keys)])
