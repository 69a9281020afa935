"""The one exit for text from the accessibility tree: what is protected stops here."""

from dataclasses import replace

from daimon.model.elements import Element, Lineage, Role
from daimon.model.errors import Refused
from daimon.model.roles import FIELDS, SURFACES
from daimon.model.windows import Window
from daimon.policy import privacy
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.touch.scene import PROTECTED, Scene

MASK = "•"
"""What stands for each character of a password, in the name of a cell or label that holds its field."""

_PAGE_ENTRIES = frozenset({Role.LISTITEM, Role.MENUITEM, Role.TOOLTIP, Role.BUTTON})
_TITLED = SURFACES | {Role.WINDOW, Role.DIALOG, Role.TAB}


def conceals(scene: Scene, window: Window, element: Element) -> bool:
    """Whether the element is protected whole, though its window is not."""
    rules = scene.rules
    if privacy.is_secret_page(rules, element):
        return True
    if element.role in _PAGE_ENTRIES and rules.names_pages and privacy.names_page(rules, element.name):
        return belongs_to(window, BROWSERS) or scene.is_desktops(window)
    if element.role is not Role.WINDOW and scene.lies_in_protected(window, element):
        return True
    if element.role is Role.WINDOW or not scene.is_desktops(window):
        return False
    return any(scene.is_given_away_by(text) for text in (element.name, element.description) if text)


def require_unveiled(scene: Scene, window: Window, lineage: Lineage) -> None:
    scene.require_open(window)
    if any(conceals(scene, window, element) for element in lineage):
        raise Refused(PROTECTED.format("that element"))
    if lineage and _inside_zone(scene, lineage[-1]):
        raise Refused(PROTECTED.format("that part of the screen"))


def is_in_secret(scene: Scene, lineage: Lineage) -> bool:
    return any(privacy.is_secret(scene.rules, element) for element in lineage)


def may_read(scene: Scene, lineage: Lineage) -> bool:
    """Whether the last element's content may be read as one piece."""
    return not is_in_secret(scene, lineage) and not _touches_zone(scene, lineage)


def require_no_secret(scene: Scene, lineage: Lineage) -> None:
    if is_in_secret(scene, lineage):
        raise Refused("That is a password, or has a role that the person protects. It is never read.")


def require_readable(scene: Scene, lineage: Lineage) -> None:
    require_no_secret(scene, lineage)
    if _touches_zone(scene, lineage):
        raise Refused("That reaches into a zone that the person protects. vue_read gives the rest.")


def veil(scene: Scene, window: Window, element: Element) -> Element | None:
    """The element and its descendants as a model may see them."""
    return None if window.id in scene.protected else _veil(scene, window, element, False, [])


def veil_last(scene: Scene, window: Window, lineage: Lineage) -> Element:
    """The lineage's own element, blank if it or an ancestor is secret."""
    element, above = replace(lineage[-1], children=()), lineage[:-1]
    withheld = is_in_secret(scene, above) or any(conceals(scene, window, one) for one in above)
    shown = None if withheld or _touches_zone(scene, lineage) else veil(scene, window, element)
    return shown or _blank(element)


def _veil(scene: Scene, window: Window, element: Element, zoned: bool, secrets: list[str]) -> Element | None:
    """`zoned` is the parent's state, for an element with no place. Adds what it withholds to `secrets`."""
    if conceals(scene, window, element) or _inside_zone(scene, element):
        return None
    zoned = scene.in_zone(element.bounds) if element.bounds else zoned
    if privacy.is_secret(scene.rules, element):
        # Only a field's name is a label. Elsewhere the name is the content.
        label = element.name if element.role in FIELDS and not zoned else ""
        texts = (text for one in element.walk() for text in (one.name, one.value) if text != label)
        secrets += [MASK] if element.role is Role.PASSWORD else [w for t in texts for w in t.split()[:1]]
        return replace(_blank(element), name=label, children=())
    known = len(secrets)
    seen = tuple(shown for one in element.children if (shown := _veil(scene, window, one, zoned, secrets)))
    if zoned:
        element = _blank(element)
    elif len(secrets) > known and element.role not in _TITLED:
        element = _without(element, set(secrets[known:]))
    same = len(seen) == len(element.children) and all(
        a is b for a, b in zip(seen, element.children, strict=True)
    )
    return element if same else replace(element, children=seen)


def _without(element: Element, secrets: set[str]) -> Element:
    """A link, a cell or a paragraph takes its words from what it holds."""
    if MASK in secrets:
        element = replace(element, name=element.name.replace(MASK, ""), value=element.value.replace(MASK, ""))
    return _blank(element) if any(word in element.name + element.value for word in secrets) else element


def _blank(element: Element) -> Element:
    return replace(element, name="", value="", description="")


def _touches_zone(scene: Scene, lineage: Lineage) -> bool:
    return scene.in_zone(next((element.bounds for element in reversed(lineage) if element.bounds), None))


def _inside_zone(scene: Scene, element: Element) -> bool:
    bounds = element.bounds
    return bounds is not None and any(zone.overlap(bounds) == bounds for zone in scene.rules.regions)
