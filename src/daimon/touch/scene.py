"""The windows at one moment, with what is protected among them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from daimon.model.elements import Element, Role
from daimon.model.errors import InvalidArguments, Refused, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.prompts import ASKING_TITLES
from daimon.model.secrets import Secret, blanked, marked
from daimon.model.settings import Exclusions
from daimon.model.system import PLATFORM, ClipboardOrigin
from daimon.model.windows import Window, WindowKind
from daimon.policy import privacy, secrets
from daimon.policy.applications import belongs_to, spellings
from daimon.policy.secrets import entered
from daimon.touch import front, readings

PROTECTED = "The person protects {}. Leave it alone, or ask them to do this step."
_UNADDRESSED = (
    "The person protects some sites, and this browser does not tell which one it shows. Wait for its page to "
    "load, or ask them to quit it, and start it with main_launch."
)

_LISTED = frozenset({WindowKind.NORMAL, WindowKind.DIALOG})
_TITLE_BAR, _LETTER_WIDTH = 40, 8
_LONGEST_TITLE = 200
_SHELLS = ("gnome-shell", "plasmashell", "cinnamon")


class NoWindow(InvalidArguments):
    """No window matches, though one may yet open."""


@dataclass(frozen=True, slots=True)
class WindowQuery:
    bundle: str = ""
    title: str = ""
    pid: int = 0

    def __bool__(self) -> bool:
        return bool(self.bundle or self.title or self.pid)


@dataclass(frozen=True, slots=True)
class Scene:
    rules: Exclusions
    stack: Sequence[Window]
    """Front first. Empty when `unplaced`."""
    protected: set[int]
    unplaced: str = ""
    """Why this desktop does not tell where its windows are."""
    unaddressed: Collection[int] = ()
    """The browser windows that are protected only because their address can't be seen."""

    @property
    def showing(self) -> list[Window]:
        return [window for window in self.stack if not window.minimized]

    @property
    def listed(self) -> list[Window]:
        """The windows that a model may know of."""
        if self.unplaced:
            raise Unsupported(self.unplaced)
        return [w for w in self.stack if w.kind in _LISTED and w.id not in self.protected]

    @property
    def hidden(self) -> list[Window]:
        """The protected windows that a task bar or a window switcher may name."""
        named = (w for w in self.stack if w.id in self.protected and w.kind in _LISTED and not w.private)
        return [window for window in named if window.title not in ASKING_TITLES]

    @property
    def active(self) -> Window | None:
        return next((window for window in self.stack if window.active and not window.minimized), None)

    @property
    def in_front(self) -> Window | None:
        """The active one. For a call that works in the background, its own window or that one's dialog."""
        if (assumed := front.assumed()) is None:
            return self.active
        own = self.by_id(assumed.id) or self.by_id(assumed.owner)
        family = (w for w in self.showing if own and own.id in (w.id, w.owner) and w.kind in _LISTED)
        return (own and self.modal_over(own)) or next(family, None)

    @property
    def menus(self) -> list[Window]:
        return [window for window in self.showing if window.kind is WindowKind.MENU]

    def by_id(self, window_id: int | None) -> Window | None:
        return next((window for window in self.stack if window.id == window_id), None)

    def at(self, point: Point) -> Window | None:
        """The window that a click there would reach."""
        return next((window for window in self.showing if window.takes_click(point)), None)

    def shows(self, window: Window, point: Point) -> bool:
        """Whether what is drawn there is the window's own, or its menu's or dialog's."""
        found = self.at(point)
        if found is None:
            return False
        popup = found.kind in (WindowKind.MENU, WindowKind.PANEL)
        return window.id in (found.id, found.owner) or (popup and found.pid == window.pid)

    def is_covered(self, window: Window) -> bool:
        """By a part of another application's window."""
        above = takewhile(lambda other: other.id != window.id, self.showing)
        others = (other for other in above if other.kind in _LISTED and other.owner != window.id)
        return any(other.bounds.overlap(window.content) for other in others)

    def with_in_front(self, window_id: int) -> Scene:
        """As it would be if that window were brought forward, which closes the menus of others."""
        if (window := self.by_id(window_id)) is None:
            return self
        own = [w for w in self.stack if window.id in (w.id, w.owner) or w in self.menus_of(window)]
        active, ids = self.modal_over(window) or window, {w.id for w in own}
        front = [replace(w, active=w.id == active.id, behind=True) for w in own]
        rest = [replace(w, active=False) for w in self.stack if w.id not in ids and w not in self.menus]
        return replace(self, stack=[*front, *rest])

    def menus_of(self, window: Window) -> list[Window]:
        own = (menu for menu in self.menus if menu.owner == window.id or menu.pid == window.pid)
        return [menu for menu in own if menu.id not in self.protected and menu.id != window.id]

    def modal_over(self, window: Window) -> Window | None:
        """The dialog that keeps input from the window."""
        if window.kind not in _LISTED:
            return None
        for dialog in self.showing:
            if not dialog.modal or dialog.id == window.id:
                continue
            unowned = dialog.owner is None and dialog.pid == window.pid != 0 and window.owner is None
            if dialog.owner == window.id or (unowned and not window.modal):
                return dialog
        return None

    def is_desktops(self, window: Window) -> bool:
        """A panel, or a pop-up of no application's window: what it shows is about the others."""
        if window.kind in _LISTED or window.kind in (
            WindowKind.DESKTOP,
            WindowKind.SPLASH,
            WindowKind.OVERLAY,
        ):
            return False
        kin = {w.kind for w in self.stack if w.id == window.owner or w.pid == window.pid != 0}
        # On Windows the task bar's process is the file manager's too.
        return window.kind is WindowKind.PANEL or WindowKind.PANEL in kin or kin.isdisjoint(_LISTED)

    def lies_in_protected(self, window: Window, element: Element) -> bool:
        """A shell has one tree for all that it draws, so its desktop's tree holds its notifications too."""
        for other in self.stack if self.protected else ():
            if (
                other.id in self.protected
                and other.kind is WindowKind.NOTIFICATION
                and _shares_tree(window, other)
            ):
                inside = element.bounds is not None and other.bounds.overlap(element.bounds) == element.bounds
                if element.role is Role.NOTIFICATION or inside:
                    return not other.minimized
        return False

    def is_given_away_by(self, text: str) -> bool:
        """Whether words on a panel name something protected, and are not just an open window's title."""
        if not privacy.mentions(self.rules, self.hidden, text):
            return False
        return {w.id in self.protected for w in self.stack if w.title == text} != {False}

    def guards(self, origin: ClipboardOrigin) -> bool:
        """Whether the clipboard was filled by something protected, or by an application that shows such."""
        own = (window for window in self.stack if window.bundle in origin.names)
        shows_secrets = any(w.id in self.protected or privacy.shows_secret_file(self.rules, w) for w in own)
        named = origin.concealed or privacy.protects_names(self.rules, origin.names)
        return not origin.ours and (named or shows_secrets)

    def in_zone(self, rect: Rect | None) -> bool:
        return rect is not None and any(zone.overlap(rect) for zone in self.rules.regions)

    def title_of(self, window: Window) -> str:
        """Its title, unless that is protected, or drawn inside a protected zone."""
        bar = window.bounds._replace(height=max(window.content.y - window.bounds.y, 0) or _TITLE_BAR)
        width = min(len(window.title) * _LETTER_WIDTH, bar.width)
        words = Rect(bar.centre.x - width // 2, bar.centre.y - 4, width, 8)
        if PLATFORM == "windows":
            words = words._replace(x=bar.x, width=width + _TITLE_BAR)  # after its icon
        if window.id in self.protected or self.in_zone(words):
            return ""
        return marked(self.redacted(window.title))[:_LONGEST_TITLE]

    def redacted(self, title: str) -> str:
        return _redacted(title, self.rules.built_in, self.rules.entered)

    def require_open(self, window: Window | None, point: Point | None = None) -> None:
        if window is not None and window.id in self.unaddressed:
            raise Refused(_UNADDRESSED)
        if window is not None and window.id in self.protected:
            raise Refused(PROTECTED.format("that window"))
        if point is not None and any(zone.contains(point) for zone in self.rules.regions):
            raise Refused(PROTECTED.format("that part of the screen"))

    def candidates(self, query: WindowQuery) -> list[Window]:
        """Front first. A protected window is refused by its application's name, and unknown by its title."""
        title = query.title.casefold()

        def of_application(window: Window) -> bool:
            named = not query.bundle or belongs_to(window, spellings(query.bundle))
            return named and query.pid in (0, window.pid)

        found = [w for w in self.listed if of_application(w) and title in self.title_of(w).casefold()]
        if query and not found:
            self.require_open(self._protected_by(query, [w for w in self.stack if of_application(w)]))
        return [window for window in found if title and window.title.casefold() == title] or found

    def window(self, query: WindowQuery) -> Window:
        """The one that the query names, else the front one."""
        window = self._named(query) if query else self._front()
        readings.note([window])
        return window

    def _named(self, query: WindowQuery) -> Window:
        found = self.candidates(query)
        if not found:
            raise NoWindow(f"No window matches. {self._choices(self.listed)}")
        # An application stands for its front window, and a window for the dialogs that it owns.
        ids = {window.id for window in found}
        rivals = [window for window in found if window.owner not in ids]
        if len(rivals) > 1 and (query.title or len({window.pid for window in rivals}) > 1):
            raise InvalidArguments(f"Several windows match: add a title or pid. {self._choices(found)}")
        return next((window for window in found if not window.minimized), found[0])

    def _front(self) -> Window:
        others = (window for window in self.listed if not window.minimized and not front.assumed())
        if (window := self.in_front or next(others, None)) is None:
            raise NoWindow("No window is showing. Use main_launch, or main_window_show.")
        self.require_open(window)
        return window

    def _protected_by(self, query: WindowQuery, of_application: list[Window]) -> Window | None:
        # Only a whole title counts: answering for a part would spell the title out, guess by guess.
        hidden = [window for window in of_application if window.id in self.protected]
        # A portal's file chooser passes for a prompt until it has a tree, and is worth waiting for.
        hidden = [window for window in hidden if not (query.title and privacy.may_ask_consent(window))]
        return next(
            (w for w in hidden if not query.title or w.title.casefold() == query.title.casefold()), None
        )

    def _choices(self, windows: Sequence[Window]) -> str:
        names = [f"{self.title_of(w)[:60]!r} ({w.bundle}, pid {w.pid})" for w in windows[:15]]
        return f"Windows: {', '.join(names)}." if names else "None is open: use main_launch."


def _shares_tree(window: Window, notification: Window) -> bool:
    return notification.pid == window.pid != 0 or belongs_to(window, _SHELLS)


@lru_cache(maxsize=256)
def _redacted(title: str, kinds: frozenset[Secret], stored: frozenset[str]) -> str:
    return blanked(title, secrets.merged([*secrets.find(title, kinds), *entered.find(title, stored)]))
