"""What is protected: one rule set for pixels, text and actions."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from daimon.model.elements import Element, Role, State
from daimon.model.prompts import DIALOG_TITLE
from daimon.model.roles import has_role
from daimon.model.settings import Exclusions
from daimon.model.windows import Window, WindowKind
from daimon.policy.applications import BROWSERS, MANAGER_BRANDS, PROTECTED_BY_DEFAULT, belongs_to, spellings

PAGES = frozenset({Role.TAB, Role.DOCUMENT})

_SATELLITES = frozenset(
    {WindowKind.MENU, WindowKind.TOOLTIP, WindowKind.DIALOG, WindowKind.NOTIFICATION, WindowKind.OVERLAY}
)
_PAGE_LISTS = frozenset({"tab search", "omnibox popup"})
_BRANDS = "|".join(map(re.escape, sorted(MANAGER_BRANDS)))
# The brand as a whole part of a title, so that an article about it stays visible.
_MANAGER_PAGE = re.compile(
    rf"(?:^|[-–—|:(] ?)(?:{_BRANDS})(?: (?:web|vault|password manager))*(?:$|\)| [-–—|])"
    rf"|^extension:.*(?:{_BRANDS})"
)
_ABOUT_A_MANAGER = re.compile(r"[-–—|] (?:google search|search|bing|wikipedia|youtube)(?:$| [-–—|])")
_PORTAL = "xdg-desktop-portal-"
_PORTAL_CHOOSER = re.compile(
    r"\b(?:open|save|select|choose|upload|export|import)\b.*\b(?:files?|folders?|as)\b"
)


def is_manager_page(title: str) -> bool:
    """A password manager's pop-up, tab or web vault."""
    folded = title.casefold()
    return bool(_MANAGER_PAGE.search(folded)) and not _ABOUT_A_MANAGER.search(folded)


def protects_names(rules: Exclusions, names: Iterable[str]) -> bool:
    spelled = spellings(*names)
    return not (spelled.isdisjoint(rules.apps) and spelled.isdisjoint(PROTECTED_BY_DEFAULT))


def protects_title(rules: Exclusions, title: str) -> bool:
    folded = title.casefold()
    return any(part in folded for part in rules.window_titles)


@lru_cache(maxsize=1024)
def _protects(rules: Exclusions, window: Window) -> bool:
    if window.private or window.title.startswith(DIALOG_TITLE) or protects_title(rules, window.title):
        return True
    if any(name.startswith(_PORTAL) for name in spellings(window.bundle, *window.names)):
        # A portal shows consent prompts. Only its file chooser is known to be something else.
        return not _PORTAL_CHOOSER.search(window.title.casefold())
    if belongs_to(window, BROWSERS) and is_manager_page(window.title):
        return True
    return protects_names(rules, (window.bundle, *window.names))


def protected_windows(rules: Exclusions, windows: Sequence[Window]) -> set[int]:
    """The ids of those that a rule names, and of their menus, tooltips and dialogs."""
    ids = {window.id for window in windows if _protects(rules, window)}
    known = {window.id for window in windows}
    pids = {window.pid for window in windows if window.id in ids and not window.private} - {0}
    # A pop-up that names no owner may belong to any window of its process.
    ids |= {w.id for w in windows if w.kind in _SATELLITES and w.owner not in known and w.pid in pids}
    while owned := {window.id for window in windows if window.owner in ids} - ids:
        ids |= owned
    return ids


def is_secret(rules: Exclusions, element: Element) -> bool:
    """Its value is neither shown nor read."""
    return element.role is Role.PASSWORD or any(has_role(element, role) for role in rules.secret_roles)


def is_secret_page(rules: Exclusions, element: Element) -> bool:
    """A tab, or a page such as an extension's pop-up, that is protected inside a window that is not."""
    return element.role in PAGES and (protects_title(rules, element.name) or is_manager_page(element.name))


def lists_pages(element: Element) -> bool:
    """A browser's own pop-up that shows the titles of other tabs, or of the history."""
    suggests = element.role is Role.LIST and State.SEARCH in element.states
    return suggests or (element.role is Role.DOCUMENT and element.name.casefold() in _PAGE_LISTS)


def mentions(rules: Exclusions, hidden: Iterable[Window], text: str) -> bool:
    """Whether a task-bar entry, a tooltip or a notification speaks of something protected."""
    folded = text.casefold()
    if protects_title(rules, text) or any(_has_phrase(folded, name) for name in rules.apps | MANAGER_BRANDS):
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
