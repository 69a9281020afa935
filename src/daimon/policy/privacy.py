"""What is protected: one rule set for pixels, text and actions."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from urllib.parse import unquote

from daimon.model.elements import Element, Role, State
from daimon.model.labels import as_typed
from daimon.model.prompts import ASKING_TITLES
from daimon.model.roles import has_role
from daimon.model.secrets import Secret
from daimon.model.settings import Exclusions
from daimon.model.windows import Window, WindowKind
from daimon.policy import sites
from daimon.policy.applications import (
    BROWSERS,
    FILE_MANAGERS,
    MANAGER_BRANDS,
    PROTECTED_BY_DEFAULT,
    belongs_to,
    spellings,
)
from daimon.policy.rule_names import is_named
from daimon.policy.secrets.names import is_secret_file, titles_secret_file

PAGES = frozenset({Role.TAB, Role.DOCUMENT})

_SATELLITES = frozenset(
    {WindowKind.MENU, WindowKind.TOOLTIP, WindowKind.DIALOG, WindowKind.NOTIFICATION, WindowKind.OVERLAY}
)
_PAGE_LISTS = frozenset({"tab search", "omnibox popup"})
_PAGE_LIST_ADDRESSES = ("chrome://tab-search", "chrome://omnibox-popup")
_RECORDS_OF_PAGES = ("chrome://history", "chrome://bookmarks", "about:firefoxview")
_BRANDS = "|".join(map(re.escape, sorted(MANAGER_BRANDS)))
# The brand as a whole part of a title, so that an article about it stays visible.
_MANAGER_PAGE = re.compile(
    rf"(?:^|[-–—|:(] ?)(?:{_BRANDS})(?: (?:web|vault|password manager))*(?:$|\)| [-–—|])"
    rf"|^extension:.*(?:{_BRANDS})"
)
_ABOUT_A_MANAGER = re.compile(r"[-–—|] (?:google search|search|bing|wikipedia|youtube)(?:$| [-–—|])")
_HEADING_HEIGHT = 40
_PORTAL = "xdg-desktop-portal-"
_PORTAL_CHOOSER = re.compile(
    r"\b(?:open|save|select|choose|upload|export|import|attach|insert|add)\b.*\b(?:files?|folders?|as|with)\b"
    r"|^file upload\b"
)


def is_manager_page(title: str) -> bool:
    """A password manager's pop-up, tab or web vault."""
    folded = title.casefold()
    return bool(_MANAGER_PAGE.search(folded)) and not _ABOUT_A_MANAGER.search(folded)


def protects_names(rules: Exclusions, names: Iterable[str]) -> bool:
    """Whether the application that answers to these is protected."""
    names = tuple(names)
    return excludes_names(rules, names) or not _is_allowed(rules, names)


def excludes_names(rules: Exclusions, names: tuple[str, ...]) -> bool:
    """Whether it is protected in its own right, and not just left out of `only_apps`."""
    return is_named(rules.apps, names) or not spellings(*names).isdisjoint(PROTECTED_BY_DEFAULT)


def _is_allowed(rules: Exclusions, names: tuple[str, ...]) -> bool:
    return all(is_named(only, names) for only in rules.only_apps)


def protects_title(rules: Exclusions, title: str) -> bool:
    if not rules.window_titles:
        return False
    typed = as_typed(title)
    return any(part in typed for part in _as_typed(rules.window_titles))


@lru_cache(maxsize=8)
def _as_typed(parts: frozenset[str]) -> list[str]:
    return [as_typed(part) or part for part in parts]


def names_page(rules: Exclusions, text: str) -> bool:
    """Whether a tab, a suggestion or a bookmark with these words stands for a protected page."""
    if protects_title(rules, text) or sites.is_named_in(text, rules.sites):
        return True
    # A browser adds its notes to a tab's title after a dash.
    return any(text == title or text.startswith(f"{title} - ") for title in rules.site_titles)


def is_portal(window: Window) -> bool:
    return any(name.startswith(_PORTAL) for name in spellings(window.bundle, *window.names))


def may_ask_consent(window: Window) -> bool:
    """A portal shows consent prompts, and file choosers whose title is up to the application."""
    return is_portal(window) and not _PORTAL_CHOOSER.search(window.title.casefold())


def is_chooser(root: Element) -> bool:
    """In any language: no consent prompt has a list with columns."""
    elements = list(root.walk())
    columns = sum(element.role is Role.HEADER for element in elements)
    if columns > 1 or any(element.native_role == "file chooser" for element in elements):
        return True
    # GTK 4 gives the headings as buttons, beside a list of places.
    panes = [list(element.walk()) for element in elements if element.role is Role.SCROLLAREA]
    return any(map(_has_headings, panes)) and any(part.role is Role.LISTITEM for p in panes for part in p)


def _has_headings(parts: Sequence[Element]) -> bool:
    low = [
        p.bounds for p in parts if p.role is Role.BUTTON and p.bounds and p.bounds.height <= _HEADING_HEIGHT
    ]
    return len(low) > 2 and len({box.y for box in low}) == 1


@lru_cache(maxsize=1024)
def _protects(rules: Exclusions, window: Window) -> bool:
    if window.private or window.title.startswith(ASKING_TITLES) or protects_title(rules, window.title):
        return True
    if belongs_to(window, BROWSERS) and is_manager_page(window.title):
        return True
    return excludes_names(rules, (window.bundle, *window.names))


def _left_out(rules: Exclusions, windows: Sequence[Window]) -> set[int]:
    """By `only_apps`. A dialog may go by another name than its application, or come from a portal."""
    allowed = {w.id for w in windows if _is_allowed(rules, (w.bundle, *w.names))}
    pids = {window.pid for window in windows if window.id in allowed} - {0}
    known = {window.id for window in windows}
    loose = [window for window in windows if window.owner not in known]
    allowed |= {w.id for w in loose if (w.kind in _SATELLITES and w.pid in pids) or (pids and is_portal(w))}
    while owned := {window.id for window in windows if window.owner in allowed} - allowed:
        allowed |= owned
    return known - allowed


def protected_windows(rules: Exclusions, windows: Sequence[Window], found: Collection[int] = ()) -> set[int]:
    """The ids of those that a rule names or that were `found` to be so, and of their menus and dialogs."""
    ids = {window.id for window in windows if window.id in found or _protects(rules, window)}
    known = {window.id for window in windows}
    pids = {window.pid for window in windows if window.id in ids and not window.private} - {0}
    # A pop-up that names no owner may belong to any window of its process.
    ids |= {w.id for w in windows if w.kind in _SATELLITES and w.owner not in known and w.pid in pids}
    while owned := {window.id for window in windows if window.owner in ids} - ids:
        ids |= owned
    return ids | _left_out(rules, windows) if rules.only_apps else ids


def shows_secret_file(rules: Exclusions, window: Window) -> bool:
    """By its title. A browser's title is the page's to choose, and a file manager's names a folder."""
    if Secret.SECRET_FILES not in rules.built_in or not titles_secret_file(window.title):
        return False
    return not belongs_to(window, BROWSERS | FILE_MANAGERS)


def is_secret_file_page(rules: Exclusions, element: Element) -> bool:
    if not element.address or Secret.SECRET_FILES not in rules.built_in:
        return False
    address = element.address.removeprefix("view-source:")
    return address.startswith("file:") and is_secret_file(unquote(re.split("[?#]", address)[0]))


def is_secret(rules: Exclusions, element: Element) -> bool:
    """Its value is neither shown nor read."""
    return element.role is Role.PASSWORD or any(has_role(element, role) for role in rules.secret_roles)


def is_secret_page(rules: Exclusions, element: Element) -> bool:
    """A tab, or a page such as an extension's pop-up, that is protected inside a window that is not."""
    if element.role not in PAGES:
        return False
    if element.address:
        named = protects_title(rules, element.name) or sites.is_on(element.address, rules.sites)
        named |= rules.names_pages and element.address.startswith(_RECORDS_OF_PAGES)
    else:
        named = names_page(rules, element.name)
    return named or is_manager_page(element.name)


def lists_pages(element: Element) -> bool:
    """A browser's own pop-up that shows the titles of other tabs, or of the history."""
    suggests = element.role is Role.LIST and State.SEARCH in element.states
    named = element.name.casefold() in _PAGE_LISTS or element.address.startswith(_PAGE_LIST_ADDRESSES)
    return suggests or (element.role is Role.DOCUMENT and named)


def mentions(rules: Exclusions, hidden: Iterable[Window], text: str) -> bool:
    """Whether a task-bar entry, a tooltip or a notification speaks of something protected."""
    folded = text.casefold()
    if names_page(rules, text) or any(_has_phrase(folded, name) for name in rules.apps | MANAGER_BRANDS):
        return True
    # A task bar cuts long titles short.
    start = folded.rstrip(".… ")
    for window in hidden:
        title = window.title.casefold()
        if _has_phrase(folded, title) or (len(start) > 3 and title.startswith(start)):
            return True
        # A window that is protected for its title says nothing of its application's other windows.
        if _has_phrase(folded, window.bundle.casefold()) and protects_names(rules, window.names):
            return True
    return False


def _has_phrase(text: str, phrase: str) -> bool:
    return bool(phrase and phrase in text and re.search(rf"(?<![a-z]){re.escape(phrase)}(?![a-z])", text))
