"""Which browser windows show a protected site. One that does not tell counts as showing it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from daimon.model import stopwatch, timing
from daimon.model.elements import Element, Role, Wanted
from daimon.model.labels import as_typed
from daimon.model.settings import Exclusions
from daimon.model.windows import Window, WindowKind
from daimon.policy import sites
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.ports import AccessibilityReader

_DOCUMENTS = frozenset({Role.DOCUMENT})
_TITLE_START = 40
_MOST_TITLES = 200


class _Seen(NamedTuple):
    address: str | None
    when: float


class Addresses:
    def __init__(self, accessibility: AccessibilityReader) -> None:
        self._accessibility = accessibility
        self._seen: dict[tuple[int, str], _Seen] = {}
        self._titles: tuple[str, ...] = ()

    def with_titles(self, rules: Exclusions) -> Exclusions:
        return replace(rules, site_titles=frozenset(self._titles)) if self._titles else rules

    def judge(self, rules: Exclusions, stack: Sequence[Window]) -> tuple[set[int], set[int]]:
        """The ids of those on a protected site, and of those whose address can't be seen.

        A window that is listed twice is there in an earlier state too, which the pixels may still show.
        """
        on_site: set[int] = set()
        unseen: set[int] = set()
        asked: set[int] = set()
        for window in stack if rules.sites else ():
            if window.kind is WindowKind.NORMAL and window.owner is None and belongs_to(window, BROWSERS):
                address = self._address(rules, window, may_ask=window.id not in asked)
                if address is None and window.id not in asked:
                    unseen.add(window.id)
                elif address and sites.is_on(address, rules.sites):
                    on_site.add(window.id)
                asked.add(window.id)
        return on_site, unseen

    def _address(self, rules: Exclusions, window: Window, *, may_ask: bool) -> str | None:
        key = window.id, window.title
        known = self._seen.get(key)
        if not may_ask or window.minimized or (known and time.monotonic() - known.when < timing.QUIET):
            return known.address if known else None
        # A new title comes before its page does, so the first look at one is patient.
        patience = time.monotonic() + (0 if known else timing.RESPONSE)
        had_page = any(number == window.id and seen.address for (number, _), seen in self._seen.items())
        while (page := _shown(pages := self._pages(window), window.title)) is None:
            if not (pages or had_page) or time.monotonic() > patience:
                break
            stopwatch.sleep(timing.QUIET / 2)
        seen = _Seen(page.address if page else None, time.monotonic())
        self._seen = dict([*self._seen.items(), (key, seen)][-_MOST_TITLES:])
        if page and page.name and page.name not in self._titles and sites.is_on(page.address, rules.sites):
            self._titles = (*self._titles, page.name)[-_MOST_TITLES:]
        return seen.address

    def _pages(self, window: Window) -> list[Element]:
        pages = []

        def note(element: Element) -> bool:
            if element.role is Role.DOCUMENT and element.bounds:
                pages.append(element)
            # A back end first offers an element by its name alone, to spare itself the rest.
            return element.role is Role.DOCUMENT and not element.bounds

        self._accessibility.secret_fields([window], Wanted(note, _DOCUMENTS), timing.RESPONSE)
        return pages


def _shown(pages: Sequence[Element], title: str) -> Element | None:
    """The page that the window is titled after. Any other is a frame in it, or is on its way out."""

    def is_titled(page: Element) -> bool:
        untitled = page.name in page.address or page.name in unquote(page.address)
        return untitled or as_typed(page.name)[:_TITLE_START] in as_typed(title)

    largest = max((page.bounds.area for page in pages if page.bounds), default=0)
    titled = (page for page in pages if page.address and is_titled(page))
    # An untitled frame fits any title, but is smaller than its page.
    return next((p for p in titled if p.name or (p.bounds and p.bounds.area == largest)), None)
