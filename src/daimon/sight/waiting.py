"""Waits for an element, some text or a window to come or go, or for the picture to settle."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from daimon.model.call import Call
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Role, State
from daimon.model.errors import NotAnswering, NoTree, OcrUnavailable, StaleRef
from daimon.model.framing import display_under
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.windows import Window
from daimon.touch import finder, folding, prose
from daimon.touch.blanks import blanks
from daimon.touch.reader import Fields, Reader, name_window
from daimon.touch.scene import Scene, WindowQuery
from daimon.touch.surveyor import SHOWING, Surveyor
from daimon.touch.veil import may_read

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_MOST_WINDOWS = 6


def settle(eyes: "Eyes", call: Call, quiet: float, seconds: float) -> bool:
    """Whether the picture stayed the same for `quiet` seconds. A blinking caret is slower than that."""
    last, since = eyes.fingerprint(), time.monotonic()

    def is_still() -> bool:
        nonlocal last, since
        if (now := eyes.fingerprint()) != last:
            last, since = now, time.monotonic()
        return time.monotonic() - since >= quiet

    return call.poll(is_still, seconds)


@dataclass(frozen=True, slots=True)
class Watch:
    eyes: "Eyes"
    surveyor: Surveyor
    reader: Reader
    label: str
    roles: frozenset[Role] | None
    text: str
    window_title: str

    def until(self, call: Call, seconds: float, *, gone: bool) -> Fields | None:
        """What was found (nothing, if it went), or None once the time is up."""

        def look() -> list[Fields]:
            try:
                found = self._found()
            except (NotAnswering, StaleRef):
                swallowed()
                return []  # an application that does not answer has neither shown nor removed anything
            return [found or {}] if (found is None) == gone else []

        return next(iter(call.poll(look, seconds)), None)

    def _found(self) -> Fields | None:
        scene = self.surveyor.scene()
        if scene.unplaced and not self.window_title:
            return self._on_screen(scene, None)
        windows = [w for w in scene.candidates(WindowQuery(title=self.window_title)) if not w.minimized]
        if not (self.label or self.roles or self.text):
            return {"window": name_window(scene, windows[0])} if windows else None
        return next(filter(None, (self._in(scene, window) for window in windows[:_MOST_WINDOWS])), None)

    def _in(self, scene: Scene, window: Window) -> Fields | None:
        try:
            surveys = self.surveyor.survey_with_menus(scene, window)
        except NoTree:
            swallowed()
            return self._on_screen(scene, window) if self.label or self.text else None
        wanted = fold(self.text)
        root, only_text = surveys[-1].root, not (self.label or self.roles)
        # The address bar and the tabs tell of a page before it is there, and of other pages.
        frame = folding.browser_frame(root) if only_text and folding.is_browser(window, root) else ()
        beside_page = {element.handle for element in frame}
        for match in finder.find(surveys, self.label, self.roles):
            element = match.element
            if element.handle in beside_page:
                continue
            if match.whole and (wanted in fold(element.name) or wanted in fold(self._content(scene, match))):
                return {"element": self.reader.describe(match.window, element)}
        for holder in root.walk() if only_text else ():
            is_prose = len(holder.children) > 1 and any(State.INLINE in c.states for c in holder.children)
            if is_prose and holder.handle not in beside_page and wanted in fold(prose.flatten(holder)):
                return {"element": self.reader.describe(window, holder)}
        if surveys[-1].cut and not surveys[-1].root.children:
            raise NotAnswering(surveys[-1].cut)
        with ignoring(OcrUnavailable):
            for area in [] if self.roles else blanks(surveys[-1].root):
                if found := self._on_screen(scene, window, area):
                    return found
        return None

    def _content(self, scene: Scene, match: finder.Match) -> str:
        """A tree holds only the start of a long text."""
        element = match.element
        words = element.name if element.role is Role.TEXT else element.value
        if len(words) < SHOWING.value_chars and element.role is not Role.TERMINAL:
            return element.value
        with ignoring(StaleRef):  # a run of text may have no node to ask
            if may_read(scene, match.lineage):
                return self.surveyor.accessibility.text(element, 0, 1_000_000)
        return ""

    def _on_screen(self, scene: Scene, window: Window | None, area: Rect | None = None) -> Fields | None:
        wanted = self.text or self.label
        area = area or (window.content if window else self.eyes.displays()[0].bounds)
        if display_under(self.eyes.displays(), area) is None:
            return None
        hits = self.eyes.read(self.eyes.framing_of(area), wanted).find(wanted).hits
        hits = [hit for hit in hits if window is None or scene.shows(window, hit.bounds.centre)]
        return {"text": hits[0].text, **hits[0].bounds.centre._asdict()} if hits else None
