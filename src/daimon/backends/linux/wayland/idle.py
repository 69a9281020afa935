"""Time since the last input, from the compositor's idle notifications."""

import math
import time

from daimon.backends.linux.wayland.wire import Wire
from daimon.model import timing
from daimon.model.polling import poll

_MILLISECONDS = 20
_LATE_SECONDS = 0.5
"""A notification later than this after our own input means that the person kept going."""
_STANDARD, _OLDER = "ext_idle_notifier_v1", "org_kde_kwin_idle"


class Idle:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._since: float | None = None
        self._ours: float | None = None
        self._began, self._has_heard = time.monotonic(), False
        self._known = wire.offers(_STANDARD) or wire.offers(_OLDER)
        arguments: tuple[object, ...]
        handlers = {"idled": self._idled, "resumed": self._resumed}
        if wire.offers(_STANDARD):
            # From version 2, a variant that a playing video doesn't hold back.
            request = (
                "get_input_idle_notification" if wire.version(_STANDARD) > 1 else "get_idle_notification"
            )
            arguments = (_MILLISECONDS, wire.bind("wl_seat"))
            wire.bind(_STANDARD, 2).create(request, "ext_idle_notification_v1", *arguments, **handlers)
        elif self._known:
            arguments = (wire.bind("wl_seat"), _MILLISECONDS)
            wire.bind(_OLDER).create("get_idle_timeout", "ext_idle_notification_v1", *arguments, **handlers)
        wire.flush()

    def seconds(self) -> float | None:
        if not self._known:
            return None

        def has_heard() -> bool:
            self._wire.sync()
            return self._has_heard

        # The compositor counts from our request, so only listening for a pause shows that there is one.
        if not poll(has_heard, self._began + timing.PAUSE - time.monotonic()) and self._since is not None:
            return math.inf
        now, ours = time.monotonic(), self._ours
        if self._since is None:
            return now - ours if ours and now - ours < _LATE_SECONDS else 0.0
        return now - self._since

    def seconds_heard(self) -> float | None:
        """Does not wait. None if there has been no input since it began to listen."""
        self._wire.sync()
        # Input that never rests sends no notification at all.
        is_restless = self._since is None and time.monotonic() - self._began > timing.LATE
        if not (self._known and (self._has_heard or is_restless)):
            return None
        return 0.0 if self._since is None else time.monotonic() - self._since

    def we_acted(self) -> None:
        """To be called once the compositor has handled our input, and so has told of it."""
        self._ours = time.monotonic()

    def undisturbed(self) -> bool:
        """Whether the last input is known to have been ours."""
        self._wire.drain()
        ours = self._ours
        return self._known and ours is not None and (self._since or time.monotonic()) - ours < _LATE_SECONDS

    def _idled(self) -> None:
        now, ours = time.monotonic(), self._ours
        self._since = ours if ours and now - ours < _LATE_SECONDS else now - _MILLISECONDS / 1000

    def _resumed(self) -> None:
        self._since = self._ours = None
        self._has_heard = True
