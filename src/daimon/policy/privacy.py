"""What is protected: one rule set for pixels, text and actions."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from daimon.model.elements import Element, Role
from daimon.model.prompts import DIALOG_TITLE
from daimon.model.roles import has_role
from daimon.model.settings import Exclusions
from daimon.model.system import ClipboardOrigin
from daimon.model.windows import Window, WindowKind
from daimon.policy.applications import BROWSERS, MANAGER_BRANDS, PROTECTED_BY_DEFAULT, belongs_to, spellings

PAGES = frozenset({Role.TAB, Role.DOCUMENT})

_SATELLITES = frozenset({WindowKind.MENU, WindowKind.TOOLTIP, WindowKind.DIALOG, WindowKind.NOTIFICATION})
_BRANDS = "|".join(map(re.escape, sorted(MANAGER_BRANDS)))
# The brand as a whole part of a title, so that an article about it stays visible.
_MANAGER_PAGE = re.compile(
    rf"(?:^|[-–—|:(] ?)(?:{_BRANDS})(?: (?:web|vault|password manager))*(?:$|\)| [-–—|])"
    rf"|^extension:.*(?:{_BRANDS})"
)
_PORTAL = "xdg-desktop-portal-"
_PORTAL_CHOOSER = re.compile(
    r"\b(?:open|save|select|choose|upload|export|import)\b.*\b(?:files?|folders?|as)\b"
)


def is_manager_page(title: str) -> bool:
    """A password manager's pop-up, tab or web vault."""
    return _MANAGER_PAGE.search(title.casefold()) is not None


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


def mentions(rules: Exclusions, protected: Iterable[Window], text: str) -> bool:
    """Whether a task-bar entry or a notification speaks of something protected."""
    folded = text.casefold()
    if not folded:
        return False
    words = {*re.findall(r"\w+", folded), *re.findall(r"[\w.-]+", folded), folded}
    if protects_title(rules, text) or not words.isdisjoint(rules.apps | MANAGER_BRANDS):
        return True
    # A task bar cuts long titles short.
    start = folded.rstrip(".… ")
    return any(
        (title := window.title.casefold())
        and (title in folded or (len(start) > 3 and title.startswith(start)))
        for window in protected
    ) or any(window.bundle.casefold() in words for window in protected)


def guards_clipboard(rules: Exclusions, origin: ClipboardOrigin) -> bool:
    return not origin.ours and (origin.concealed or protects_names(rules, origin.names))
