"""Large parts of a window that its tree says nothing about, such as a file manager's own view of icons."""

from daimon.model.elements import Element, Role
from daimon.model.geometry import Rect
from daimon.model.roles import is_control

_MUTE = frozenset({Role.GROUP, Role.CANVAS, Role.UNKNOWN})
_SMALLEST_SHARE = 0.2


def blanks(root: Element) -> list[Rect]:
    least = root.bounds.area * _SMALLEST_SHARE if root.bounds else 0
    leaves = [(each, each.bounds) for each in root.walk() if each.bounds and not each.children]
    large = (box for each, box in leaves if each.role in _MUTE and box.area > least)
    described = [box for each, box in leaves if each.role not in _MUTE and (each.name or is_control(each))]
    # An empty overlay lies on what is described.
    return [box for box in large if not any(box.contains(other.centre) for other in described)]
