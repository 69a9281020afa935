"""Waits for what the last input set off, so that no step or reading runs on what is being taken away."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from daimon.model import timing
from daimon.model.call import Call
from daimon.model.changes import PageActivity
from daimon.model.diagnostics import describe, ignoring, log
from daimon.model.elements import Lineage, State
from daimon.model.errors import DaimonError, Failed, NotAnswering, NoTree, StaleRef
from daimon.model.windows import Window
from daimon.policy.aftermath import NO_LAG, Lag
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.policy.fields import in_page, is_plain_field
from daimon.ports import ReadOnlyDesktop
from daimon.touch.scene import NoWindow, Scene
from daimon.touch.surveyor import Surveyor
from daimon.touch.target import Target

Found = TypeVar("Found")

_LOADING = "The page is being left, and the next has not come. Use vue_wait, or stop it in the browser."
_TELLING = 0.02
"""A little more than a frame."""
_BURST = 0.005
"""Events that are closer than this belong together."""


class _Busy(NamedTuple):
    why: str
    until: float = 0
    """When that will be over if nothing more happens, where only quiet is awaited."""


_AT_REST = _Busy("")


@dataclass(frozen=True, slots=True)
class _Input:
    time: float = -math.inf
    target: Target | None = None
    window: Window | None = None
    """For a menu, the window that it serves."""
    lag: Lag = NO_LAG
    page: PageActivity | None = None
    """As it was just before."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.time

    @property
    def is_forgotten(self) -> bool:
        """A page that has not gone by now is taken to stay."""
        return self.age > 3 * timing.LOADING

    def require_page_staying(self, now: PageActivity | None) -> None:
        if _is_leaving(self.page, now) and not self.is_forgotten:
            raise Failed(_LOADING)


class Settling:
    """An action answers as soon as it is delivered. Whatever comes next does the waiting."""

    def __init__(self, desktop: ReadOnlyDesktop, surveyor: Surveyor) -> None:
        self._desktop, self._surveyor = desktop, surveyor
        self._last = self._focus_move = self._page_settled = self._windows_settled = _Input()
        self._idle_command: object = None
        """The last that showed no effect in all the time that it was given."""
        self._last_look = self._seen_leaving = 0.0
        self._far_reaching = time.monotonic()
        """When something last happened that may bring new elements seconds later. At first, who knows."""

    @property
    def focus_lag(self) -> Lag:
        return self._focus_move.lag

    @property
    def is_on_page(self) -> bool:
        """Whether the last input went to a page whose activity can be followed."""
        return self._last.page is not None

    @property
    def is_at_rest(self) -> bool:
        """Whether the last input has been waited for, or is long past."""
        return self._last is self._windows_settled or self._last.age > timing.RESPONSE

    @property
    def is_after_plain_text(self) -> bool:
        """Whether the last input only wrote in a plain field of a page."""
        last = self._last
        return bool(last.page and last.target and last.lag is NO_LAG and is_plain_field(last.target.lineage))

    def sent(self, target: Target, lag: Lag | None, page: PageActivity | None, when: float) -> None:
        window = target.scene.active if target.in_menu else target.window
        if page and self._last.page and page.page != self._last.page.page:
            self._far_reaching = -math.inf  # the page that it was to bring is in use already
        self._last = _Input(when, target, window, lag or NO_LAG, page)
        if lag is not None and lag.seconds:
            self._focus_move = replace(self._last, time=time.monotonic())
        if lag is not None or not is_plain_field(target.lineage):
            self.requested()

    def requested(self) -> None:
        """Something was asked of the desktop, such as a launch."""
        self._far_reaching = time.monotonic()

    def may_bring_more(self) -> bool:
        """Whether anything is under way that might yet bring an element that is missing."""
        now, idle = time.monotonic(), self._desktop.input.idle_seconds()
        if idle is None or now - self._far_reaching < timing.PENDING:
            return True
        # Input that is later than ours is the person's, or another server's.
        if idle < min(timing.PENDING, self._last.age - timing.LATE):
            return True
        if min(idle, now - self._desktop.changes.last) < timing.RESPONSE / 2:
            return True
        window = self._surveyor.scene().active
        page = window and belongs_to(window, BROWSERS) and self._activity(window, now - timing.LOADING)
        return bool(page and (page.loading or page.working))

    def require_staying(self, target: Target) -> PageActivity | None:
        """Raises if the target is on a page that the last input is taking away. Gives that page's state."""
        window = target.scene.active if target.in_menu else target.window
        if window is None or not (in_page(target.lineage) or belongs_to(window, BROWSERS)):
            return None
        now = self._activity(window, math.inf)
        if in_page(target.lineage):
            self._last.require_page_staying(now)
        return now

    def await_page(self, call: Call, *, looks: bool = True, seconds: float = timing.LOADING) -> None:
        """Until the page has answered the last input, or given way to the next. Keys need no `looks`."""
        last = self._last
        if last is self._page_settled or last.is_forgotten:
            return
        if last.page is None:
            if last.target and in_page(last.target.lineage) and looks:
                self.await_focus(call, blindly=True)  # this desktop does not tell what a page is doing
            return

        busy = _AT_REST

        def is_settled() -> bool:
            nonlocal busy
            if (busy := self._page_is(last, looks)).why:
                log.info("waits for a page that is %s", busy.why)
            if looks and busy.until:
                self._read_ahead(busy.until)
            return not busy.why

        if call.poll(is_settled, seconds, lambda: busy.until) and looks:
            self._page_settled = last

    def await_windows(self, call: Call, *, reading: bool) -> None:
        """Until the application has taken the last input, and has stopped opening and changing things."""
        last, changes = self._last, self._desktop.changes
        if last is self._windows_settled or last.window is None or last.age > timing.RESPONSE:
            return
        self._desktop.windows.responds(last.window, timing.RESPONSE * 2 / 3)
        # A page's events tell when its browser was last at work.
        stack, since = self._surveyor.scene().stack, last.time if last.page else time.monotonic()
        # A reading can't tell an old state from a new one, so it waits for a sign of the new.
        expected = last.lag.effect if reading and last.page is None else 0

        def due() -> float:
            return max(since, changes.last) + max(timing.QUIET, last.lag.quiet)

        def is_quiet() -> bool:
            nonlocal stack, since
            if (now := self._surveyor.scene().stack) != stack:
                stack, since = now, time.monotonic()
            if changes.last < last.time and last.age < min(expected, timing.LATE):
                return False
            if last.page and not last.lag.effect:
                self._read_ahead(due())
            return time.monotonic() >= due()

        call.poll(is_quiet, 2 * timing.LATE, due)
        self._windows_settled = last

    def await_focus(self, call: Call, *, blindly: bool) -> None:
        """Until what the last key or click did to the focus can be seen. `blindly`: even with no sign."""
        move = self._focus_move

        def is_over() -> bool:
            active = self._surveyor.scene().active
            if active is None or move.window is None or active.id != move.window.id:
                return active is not None
            return move.lag.is_watched and move.lag.is_over(self._surveyor.focus_in(active))

        if move.age < move.lag.seconds and (move.lag.is_watched or blindly):
            log.debug("waits for the focus")
            call.poll(is_over, move.lag.seconds - move.age)
        self._focus_move = _Input()

    def read(self, call: Call, reading: Callable[[], Found]) -> Found:
        """Makes a reading once things have settled, and again if its window or page went meanwhile."""
        self.await_page(call)
        last = self._last
        if last is not self._page_settled and last.window and last.page:
            last.require_page_staying(self._activity(last.window, math.inf))
        self.await_windows(call, reading=True)
        if last.age < timing.RESPONSE and last.target:
            known = last.target.scene
            call.poll(lambda: self._is_readable(known), timing.RESPONSE - last.age)
        try:
            return reading()
        except (StaleRef, NoWindow) as error:
            if last.age > timing.LOADING:
                raise
            log.info("reads again after %s", describe(error))
            return reading()

    def _read_ahead(self, until: float) -> None:
        """What follows a wait nearly always reads the front window, which can as well be done meanwhile."""
        now, scene = time.monotonic(), self._surveyor.scene()
        is_lull = now < until and now - self._desktop.changes.last > _BURST
        if is_lull and scene.active and scene.active.id not in scene.protected:
            with ignoring(DaimonError):  # the reading that follows meets it too
                self._surveyor.showing_tree(scene.active)
                self._surveyor.kept_tree.keep(until)

    def _is_readable(self, before: Scene) -> bool:
        """Between two windows none is in front, and a new window's tree comes a moment after the window."""
        scene = self._surveyor.scene()
        if (window := scene.active) is None:
            return before.active is None
        if before.by_id(window.id) is None and window.id not in scene.protected:
            try:
                self._desktop.accessibility.focus(window)
            except (NoTree, StaleRef, NotAnswering) as error:
                log.info("waits for a new window's tree: %s", describe(error))
                return False
        return True

    def _page_is(self, last: _Input, looks: bool) -> _Busy:
        """What it is still busy with, if anything."""
        assert last.window
        assert last.target
        assert last.page
        scene = self._surveyor.scene()
        window = scene.by_id(last.window.id)
        if window is None or (scene.active and not last.target.scene.by_id(scene.active.id)):
            return _AT_REST
        now = self._activity(window, last.time)
        if _is_leaving(last.page, now):
            self._seen_leaving = time.monotonic()
            return _Busy("being left")
        # Between two pages there is none, or an empty one, however late the next has come.
        is_between = self._seen_leaving > max(last.time, time.monotonic() - 2 * timing.RESPONSE)
        if now is None:
            return _Busy("not there yet") if is_between or last.age < 2 * timing.RESPONSE else _AT_REST
        if is_between and now.working and now.page == last.page.page:
            return _Busy("being left")
        if now.page != last.page.page:
            # Some pages never stop loading, and some never stop changing. One that does both is still coming.
            quiet, is_new = time.monotonic() - now.changed, time.monotonic() - now.came < 2 * timing.RESPONSE
            if (is_new and (now.loading or now.working)) or (now.loading and quiet < timing.RESPONSE):
                return _Busy("loading")
            return self._changing(now.changed) if is_new else _AT_REST
        lag, lineage = last.lag, last.target.lineage
        commands = lag.is_command
        if lag is NO_LAG and looks and last.age < 2 * timing.LATE:
            # Text may change the rest of its form, and the names in that follow a frame later.
            reshaped = self._desktop.changes.reshaped
            return self._changing(reshaped, timing.QUIET) if reshaped > last.time else _AT_REST
        if not (looks or commands) or not lag.effect:
            return _AT_REST
        if last.age < 2 * timing.RESPONSE:
            if commands and now.working:
                return _Busy("showing progress")
            if time.monotonic() - now.computed < timing.PAGE_QUIET:
                return _Busy("running a script")
        # A click gives its own control the focus, which says nothing of what the command does.
        moved = now.focused is not None and not (commands and any(e.handle == now.focused for e in lineage))
        moved |= window.title != last.window.title
        if now.changed < last.time and not moved and len(scene.menus) <= len(last.target.scene.menus):
            command = lineage[-1].handle if commands and lineage else None
            if last.age < (timing.LATE if command and command == self._idle_command else lag.effect):
                return _Busy("yet to answer")
            self._idle_command = command
            return _AT_REST
        if last.age > timing.RESPONSE:
            return _AT_REST
        if commands and self._was_disabled(window, lineage):
            return _Busy("keeping the command disabled")
        return (
            self._changing(max(now.changed, last.time)) if last.age < lag.effect + timing.LATE else _AT_REST
        )

    def _changing(self, changed: float, quiet: float = timing.PAGE_QUIET) -> _Busy:
        """A browser may hold changes back until it is asked, so the answer to the last look is waited for."""
        now, until = time.monotonic(), changed + quiet
        if until <= now < changed + timing.LATE:
            asked = self._last_look if self._last_look >= until else now
            self._last_look, until = asked, asked + _TELLING
        return _Busy("changing", until) if now < until else _AT_REST

    def _was_disabled(self, window: Window, lineage: Lineage) -> bool:
        with ignoring(DaimonError):
            now = self._desktop.accessibility.lineage(window, lineage[-1]) if lineage else ()
            return bool(now) and State.DISABLED in now[-1].states
        return False

    def _activity(self, window: Window, since: float) -> PageActivity | None:
        with ignoring(Failed, StaleRef):  # the step itself then meets it, and says so
            return self._desktop.pages(window, since)
        return None


def _is_leaving(before: PageActivity | None, now: PageActivity | None) -> bool:
    return bool(before and now and now.loading and not before.loading and now.page == before.page)
