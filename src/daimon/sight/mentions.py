"""Places where others name a protected window: task bars, switchers, tooltips, a browser's tabs and menus.

Their words are read from the tree, else by OCR, and again only when their pixels change.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Element, Role, Walk, Wanted
from daimon.model.errors import Failed, OcrUnavailable, StaleRef
from daimon.model.framing import rescale
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.windows import Window, WindowKind, uncovered
from daimon.policy import privacy
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.ports import Ocr
from daimon.sight.exposure import Exposure, extent_of
from daimon.touch.scene import Scene
from daimon.touch.surveyor import Surveyor

_POPUPS = frozenset({WindowKind.MENU, WindowKind.TOOLTIP, WindowKind.NOTIFICATION})
_WALK = Walk(seconds=0.5, max_nodes=600)
_PING_SECONDS = 0.05
_LINGER_SECONDS = 2
"""A task bar drops an entry a moment after its window has gone."""
_ALIKE = 80
_THINNEST = 12
_ICON, _MARGIN = 36, 10
# A browser's tabs; with its tool bar, over which a tab's preview card begins; and that card.
_TABS, _BARS, _CARD = 42, 96, Rect(-40, -30, 340, 340)


@dataclass(frozen=True, slots=True)
class _Entry:
    text: str
    reach: Rect
    """What to tint if it gives something away."""


@dataclass(slots=True)
class _Reading:
    digest: int
    entries: list[_Entry]
    by_ocr: bool = False
    judged_by: object = None
    masks: set[Rect] = field(default_factory=set)
    """They stand for as long as the pixels do, as on a frozen panel."""


class Mentions:
    def __init__(self, surveyor: Surveyor, ocr: Ocr) -> None:
        self._surveyor = surveyor
        self._ocr = ocr
        self._readings: dict[tuple[int, Rect], _Reading] = {}
        self._hidden: dict[tuple[int, str], tuple[Window, float | None]] = {}

    def places(self, scene: Scene, area: Rect, secrets: Sequence[Rect]) -> dict[Window, Rect]:
        """What must be read, each as a whole, before `area` may be shown."""
        stack, hidden = scene.showing, self._lately_hidden(scene)
        self._readings = {key: read for key, read in self._readings.items() if scene.by_id(key[0])}
        telling = {number for (number, _), read in self._readings.items() if read.masks}
        places = {}
        for depth, window in enumerate(stack):
            if _may_tell(scene, window, bool(hidden) or window.id in telling) or _has_tab(window, secrets):
                place = reach = window.bounds
                if _is_frame(window):
                    place = window.content._replace(height=min(_BARS, window.content.height))
                    reach = place._replace(height=_BARS + _CARD.height)
                if (part := reach.overlap(area)) and uncovered(part, stack[:depth]):
                    places[window] = place
        return places

    def masks(self, scene: Scene, places: dict[Window, Rect], shot: Exposure) -> list[Rect]:
        masks = []
        for window, whole in places.items():
            if place := whole.overlap(shot.area):
                digest, reading = shot.digest(place), self._readings.get((window.id, place))
                if reading is None or reading.digest != digest:
                    reading = self._read(scene, window, place, shot, digest)
                    self._keep(window, place, reading)
                self._judge(scene, window, reading)
                covers = scene.showing[: scene.showing.index(window)]
                masks += [piece for mask in reading.masks for piece in uncovered(mask, covers)]
        return masks

    def fading(self, scene: Scene, trail: Iterable[Window]) -> list[Rect]:
        """Pop-ups that are too faint to read, but not to be seen."""
        popups = (window for window in trail if window.kind in _POPUPS or _is_browsers_panel(window))
        return [window.bounds for window in popups if _may_tell(scene, window, bool(self._hidden))]

    def _keep(self, window: Window, place: Rect, reading: _Reading) -> None:
        # One window has a place on each display that it spans, and none where it was before it moved.
        kept = self._readings.items()
        self._readings = {
            key: old for key, old in kept if key[0] != window.id or _is_beside(key[1], place, window)
        }
        self._readings[window.id, place] = reading

    def _lately_hidden(self, scene: Scene) -> list[Window]:
        now = time.monotonic()
        gone = {key: (window, since or now) for key, (window, since) in self._hidden.items()}
        self._hidden = {key: known for key, known in gone.items() if now - known[1] < _LINGER_SECONDS}
        self._hidden |= {(window.id, window.title): (window, None) for window in scene.hidden}
        return [window for window, _ in self._hidden.values()]

    def _read(self, scene: Scene, window: Window, place: Rect, shot: Exposure, digest: int) -> _Reading:
        if self._surveyor.windows.responds(window, _PING_SECONDS):
            with ignoring(Failed, StaleRef):
                if (entries := self._from_tree(scene, window)) is not None:
                    return _Reading(digest, entries)
        pixels = shot.part(place)
        try:
            lines = self._ocr.read(pixels, pixels.shape[1] / place.width)
        except (OcrUnavailable, Failed):
            swallowed()
            return _Reading(digest, [], masks={place})
        found = [_Entry(line.text, rescale(line.bounds, extent_of(pixels), place)) for line in lines]
        if _is_bar(window):
            found = _stacked(found)
        entries = [replace(entry, reach=_reach(window, entry.reach)) for entry in found]
        return _Reading(digest, entries, by_ocr=True)

    def _from_tree(self, scene: Scene, window: Window) -> list[_Entry] | None:
        """None if the tree does not tell all."""
        accessibility = self._surveyor.accessibility
        if _is_frame(window):
            # Protected tabs are tinted with the password fields, but their preview card is in no tree.
            secret: list[bool] = []

            def note(element: Element) -> bool:
                secret.append(privacy.is_secret_page(scene.rules, element))
                return False

            accessibility.secret_fields([window], Wanted(note, privacy.PAGES), _WALK.seconds)
            return [] if secret and not any(secret) else None
        tree = accessibility.tree(window, None, _WALK)
        entries = []
        for element in list(tree.root.walk())[1:]:
            # Beside a title, a pop-up may show a small picture of the window.
            alone = window.kind is WindowKind.PANEL or element.role is Role.MENUITEM
            reach = (alone and element.bounds) or window.bounds
            entries += [_Entry(text, reach) for text in (element.name, element.description) if text]
        return entries if entries and not tree.cut else None

    def _judge(self, scene: Scene, window: Window, reading: _Reading) -> None:
        titles = [other.title for other in scene.listed]
        # A browser names its own pages only.
        hidden = [known for known, _ in self._hidden.values()] if scene.is_desktops(window) else []
        grounds = scene.rules, titles, [other.title for other in hidden]
        if reading.judged_by == grounds:
            return
        reading.judged_by = grounds
        secrets = [*grounds[2], *scene.rules.window_titles, *scene.rules.site_titles]

        def tells(text: str) -> bool:
            if reading.by_ocr and _likeness(text, secrets) >= max(_ALIKE, _likeness(text, titles)):
                return True
            if not scene.is_desktops(window):
                return privacy.names_page(scene.rules, text) or privacy.is_manager_page(text)
            is_open = _likeness(text, titles) >= _ALIKE if reading.by_ocr else text in titles
            return text in secrets or (not is_open and privacy.mentions(scene.rules, hidden, text))

        telling = [entry for entry in reading.entries if tells(entry.text)]
        entitled = [other for other in scene.hidden if _is_frame(other)]
        if reading.by_ocr and window.kind is WindowKind.PANEL and len(telling) < len(entitled):
            # An entry was misread, so only those that are known to be harmless may show.
            telling += [
                e for e in reading.entries if _is_wordy(e.text) and _likeness(e.text, titles) < _ALIKE
            ]
        reading.masks |= {part for entry in telling if (part := entry.reach.overlap(window.bounds))}


def _may_tell(scene: Scene, window: Window, any_hidden: bool) -> bool:
    if window.id in scene.protected or min(window.bounds.width, window.bounds.height) < _THINNEST:
        return False
    if _is_browsers_panel(window):
        return True
    if scene.rules.names_pages and belongs_to(window, BROWSERS):
        return window.kind is WindowKind.NORMAL or window.kind in _POPUPS
    return (any_hidden or window.kind is WindowKind.NOTIFICATION) and scene.is_desktops(window)


def _is_frame(window: Window) -> bool:
    return window.kind is WindowKind.NORMAL and window.owner is None


def _is_browsers_panel(window: Window) -> bool:
    """Firefox's list of tabs, or an extension's pop-up."""
    is_plain = window.kind in (WindowKind.NORMAL, WindowKind.PANEL)
    return is_plain and window.owner is not None and belongs_to(window, BROWSERS)


def _has_tab(window: Window, secrets: Sequence[Rect]) -> bool:
    """A browser with a protected tab, which needs no rule if it is a password manager's."""
    tabs = window.content._replace(height=_TABS)
    is_browser = _is_frame(window) and belongs_to(window, BROWSERS)
    return is_browser and any(tabs.contains(secret.centre) for secret in secrets)


def _is_beside(old: Rect, place: Rect, window: Window) -> bool:
    return window.bounds.overlap(old) == old and not old.overlap(place)


def _is_bar(window: Window) -> bool:
    return window.kind is WindowKind.PANEL and window.bounds.width > window.bounds.height


def _stacked(lines: Sequence[_Entry]) -> list[_Entry]:
    """A task bar may wrap a title."""
    entries: list[_Entry] = []
    for line in lines:
        above = next(
            (e for e in entries if e.reach.x < line.reach.right and line.reach.x < e.reach.right), None
        )
        if above is not None:
            entries.remove(above)
        entries.append(_Entry(f"{above.text} {line.text}", above.reach.hull(line.reach)) if above else line)
    return entries


def _reach(window: Window, words: Rect) -> Rect:
    """The whole of the entry, tab or card that these words are on."""
    bounds = window.bounds
    entry = Rect.between(
        words.x - _ICON, words.y - _MARGIN, words.right + 2 * _MARGIN, words.bottom + _MARGIN
    )
    if _is_bar(window):
        return entry._replace(y=bounds.y, height=bounds.height)
    if window.kind is WindowKind.PANEL:
        return entry.grown(_MARGIN)._replace(x=bounds.x, width=bounds.width)
    if not _is_frame(window):
        return bounds
    return entry if words.centre.y < window.content.y + _TABS else entry.hull(_CARD.moved(words.x, words.y))


def _is_wordy(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 3


def _likeness(text: str, titles: Iterable[str]) -> float:
    """Either may be cut short, and OCR slips."""
    from rapidfuzz.fuzz import partial_ratio  # megabytes that a server without OCR never needs

    wanted = fold(text)
    return max((partial_ratio(wanted, fold(title)) for title in titles), default=0) if _is_wordy(text) else 0
