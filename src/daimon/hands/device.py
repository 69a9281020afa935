"""The only holder of the ports that act. Nothing but a release passes unless it is allowed and recorded."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence

from daimon.hands.held import Held, cancel_drag
from daimon.hands.sharing import Sharing
from daimon.model.elements import Element
from daimon.model.errors import Unsupported
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.keys import Chord
from daimon.model.system import Application
from daimon.model.windows import Window
from daimon.ports import Accessibility, Button, Desktop, Input, Windows
from daimon.touch.target import Target

Addressed = Callable[[Sequence[Chord] | str], None]


class Device:
    """Lent to one action. `permit` raises if its call has ended, the brake is on, or there is no record.

    What would take the pointer or the focus also raises while the person is using them.
    """

    def __init__(self, desktop: Desktop, held: Held, permit: Callable[[], None], sharing: Sharing) -> None:
        self._ports = desktop
        self._held = held
        self._permit = permit
        self._sharing = sharing
        self._addressed: Addressed | None = None

    @property
    def _allowed(self) -> Desktop:
        self._permit()
        return self._ports

    @contextlib.contextmanager
    def _real_input(self, *, commits: bool = True) -> Iterator[Input]:
        self._permit()
        self._sharing.require_input()
        try:
            yield self._ports.input
        finally:
            self._sharing.committed |= commits
            self._sharing.presence.sent()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[Accessibility]:
        yield self._allowed.accessibility
        self._sharing.committed = True

    def _on_window(self, window: Window) -> Windows:
        self._permit()
        self._sharing.require_apart(window)
        return self._ports.windows

    def move(self, point: Point) -> None:
        with self._real_input(commits=False) as hands:
            hands.move(point)

    def click(
        self, point: Point, button: Button = "left", clicks: Iterable[int] = (1,), keys: Iterable[str] = ()
    ) -> None:
        """`clicks` numbers each one: 2 is the second of a double click."""
        with self._real_input() as hands:
            hands.move(point)
            with self._holding(keys):
                for number in clicks:
                    hands.button(button, True, number)
                    hands.button(button, False, number)

    @contextlib.contextmanager
    def dragging(self, origin: Target, button: Button, keys: Iterable[str]) -> Iterator[None]:
        """Drops at the end of the block. If that raises, the drag is cancelled."""
        self.move(origin.aimed)
        with self._real_input() as hands, self._holding(keys):
            hands.button(button, True)
            self._sharing.committed = True
            self._sharing.presence.sent()
            try:
                yield
                self._permit()
                self._sharing.require_input()
            except Exception:
                cancel_drag(self._ports, button, origin)
                raise
            hands.button(button, False)

    def scroll(self, dx: int, dy: int) -> None:
        with self._real_input() as hands:
            hands.scroll(dx, dy)

    def press_keys(self, *chords: Chord) -> None:
        self._permit()
        if self._addressed:
            return self._addressed(chords)
        bare = (Chord(c.key, frozenset(m for m in c.modifiers if not self._held.holds(m))) for c in chords)
        with self._real_input() as hands:
            return hands.keys([stroke for chord in bare for stroke in chord.strokes])

    @contextlib.contextmanager
    def typing(self, window: Window | None) -> Iterator[Callable[[str], None]]:
        self._permit()
        if addressed := self._addressed:

            def address_text(text: str) -> None:
                self._permit()
                self._sharing.committed = True
                addressed(text)

            yield address_text
            return
        with self._real_input(commits=False) as hands, hands.typing(window) as send:
            self._sharing.presence.sent()

            def type_text(text: str) -> None:
                with self._real_input():
                    send(text)

            yield type_text

    @contextlib.contextmanager
    def addressing(self, window: Window, text: str) -> Iterator[None]:
        """In the block, keys go to that window alone. `Unsupported` if `text` can't be typed so."""
        if (shared := self._allowed.shared_input) is None:
            raise Unsupported("This desktop sends keys only to the window in front.")
        self._sharing.require_apart(window)
        with shared.addressing(window, text) as self._addressed:
            self._sharing.is_addressing = True
            try:
                yield
            finally:
                self._addressed, self._sharing.is_addressing = None, False

    @contextlib.contextmanager
    def postponing_input(self) -> Iterator[None]:
        """The person's keys and clicks wait until the block ends, if the desktop can queue them."""
        shared = self._allowed.shared_input
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(shared.postponing() if shared else contextlib.nullcontext())
            except Unsupported:
                self._sharing.require_input()
                raise
            yield

    def lock_focus(self, window: Window, seconds: float) -> None:
        if (lock := self._allowed.focus_lock) and lock.is_offered():
            lock.hold(window, seconds)

    def hold_keys(self, chord: Chord) -> None:
        with self._real_input():
            self._held._press_keys(chord)

    def hold_button(self, origin: Target) -> None:
        with self._real_input() as hands:
            hands.move(origin.aimed)
            self._held._press_button(origin)

    def drop(self, point: Point) -> bool:
        """False if the button was no longer down."""
        with self._real_input():
            return self._held._drop(point)

    def press(self, element: Element) -> None:
        with self._writing() as tree:
            tree.press(element)

    def grab_focus(self, element: Element) -> None:
        self._permit()
        if not self._addressed:
            self._sharing.require_input()  # a toolkit may raise the window with it
        self._ports.accessibility.grab_focus(element)

    def scroll_into_view(self, element: Element, align: Alignment = "nearest") -> None:
        self._allowed.accessibility.scroll_into_view(element, align)

    def show_page(self, document: Element, number: int) -> None:
        self._allowed.accessibility.show_page(document, number)

    def scroll_text(self, document: Element, position: int | None) -> tuple[int, int]:
        return self._allowed.accessibility.scroll_text(document, position)

    def insert_text(self, element: Element, text: str) -> None:
        with self._writing() as tree:
            tree.insert_text(element, text)

    def set_text(self, element: Element, text: str) -> None:
        with self._writing() as tree:
            tree.set_text(element, text)

    def select_words(self, element: Element, words: str, earlier: int) -> None:
        self._allowed.accessibility.select_words(element, words, earlier)

    def set_number(self, element: Element, number: float) -> None:
        with self._writing() as tree:
            tree.set_number(element, number)

    def choose(self, element: Element, option: Element) -> None:
        with self._writing() as tree:
            tree.choose(element, option)

    def activate(self, window: Window) -> None:
        self._permit()
        self._sharing.require_input()
        self._ports.windows.activate(window)

    def give_back(self, window: Window) -> None:
        """Activates the window from which Daimon's own doing took the keyboard."""
        self._allowed.windows.activate(window)

    def minimize(self, window: Window) -> None:
        self._on_window(window).minimize(window)

    def hide(self, windows: Sequence[Window]) -> None:
        self._on_window(windows[0]).hide(windows)

    def place(self, window: Window, bounds: Rect) -> None:
        self._on_window(window).place(window, bounds)

    def maximize(self, window: Window) -> None:
        self._on_window(window).maximize(window)

    def close(self, window: Window) -> None:
        self._permit()
        self._sharing.require_input()  # it may ask whether to save, in a window that takes the keyboard
        self._ports.windows.close(window)

    def write_clipboard(self, text: str) -> None:
        self._allowed.clipboard.write(text)

    def borrowed_clipboard(self, text: str) -> contextlib.AbstractContextManager[None]:
        clipboard = self._allowed.clipboard
        if self._sharing.in_background:
            raise Unsupported("The person may be about to paste.")
        return clipboard.borrowed(text)

    def launch(self, application: Application, document: str) -> int:
        self._permit()
        self._sharing.require_input()  # its window takes the keyboard
        self._sharing.committed = True
        return self._ports.launcher.launch(application, document)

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
