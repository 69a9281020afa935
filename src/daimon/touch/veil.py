"""The one exit for text from the accessibility tree: what is protected stops here."""

from dataclasses import replace

from daimon.model.elements import Element, Lineage
from daimon.model.errors import Refused
from daimon.model.roles import FIELDS
from daimon.model.windows import Window, WindowKind
from daimon.policy import privacy
from daimon.touch.scene import PROTECTED, Scene

_MESSENGERS = frozenset({WindowKind.PANEL, WindowKind.NOTIFICATION})


def conceals(scene: Scene, window: Window, element: Element) -> bool:
    """Whether the element is protected whole, though its window is not."""
    if privacy.is_secret_page(scene.rules, element):
        return True
    if window.kind not in _MESSENGERS:
        return False
    hidden = [other for other in scene.stack if other.id in scene.protected]
    return any(privacy.mentions(scene.rules, hidden, text) for text in (element.name, element.description))


def require_unveiled(scene: Scene, window: Window, lineage: Lineage) -> None:
    scene.require_open(window)
    if any(conceals(scene, window, element) for element in lineage):
        raise Refused(PROTECTED.format("that element"))
    if lineage and _inside_zone(scene, lineage[-1]):
        raise Refused(PROTECTED.format("that part of the screen"))


def may_read(scene: Scene, lineage: Lineage) -> bool:
    """Whether the last element's content may be read."""
    secret = any(privacy.is_secret(scene.rules, element) for element in lineage)
    return not secret and not scene.in_zone(lineage[-1].bounds)


def require_readable(scene: Scene, lineage: Lineage) -> None:
    if not may_read(scene, lineage):
        raise Refused("That is a password, or lies in a zone that the person protects. It is never read.")


def veil(scene: Scene, window: Window, element: Element) -> Element | None:
    """The element and its descendants as a model may see them."""
    if window.id in scene.protected or conceals(scene, window, element) or _inside_zone(scene, element):
        return None
    if privacy.is_secret(scene.rules, element):
        # Only a field's name is a label. Elsewhere the name is the content.
        element = replace(element, value="", children=(), name=element.name if element.role in FIELDS else "")
    if scene.in_zone(element.bounds):
        element = replace(element, name="", value="", description="")
    seen = tuple(shown for child in element.children if (shown := veil(scene, window, child)))
    same = len(seen) == len(element.children) and all(
        a is b for a, b in zip(seen, element.children, strict=True)
    )
    return element if same else replace(element, children=seen)


def veil_last(scene: Scene, window: Window, lineage: Lineage) -> Element:
    """The lineage's own element, blank if it or an ancestor is secret."""
    element = replace(lineage[-1], children=())
    inside_secret = any(privacy.is_secret(scene.rules, above) for above in lineage[:-1])
    shown = None if inside_secret else veil(scene, window, element)
    return shown or replace(element, name="", value="", description="")


def _inside_zone(scene: Scene, element: Element) -> bool:
    bounds = element.bounds
    return bounds is not None and any(zone.overlap(bounds) == bounds for zone in scene.rules.regions)
