"""The text of a field or document, and the cells of a table, a page at a time."""

from collections.abc import Collection, Iterator

from daimon.model.budget import CONTENT_BYTES, Item, clipped, fitting
from daimon.model.cells import parse_range
from daimon.model.elements import Element, Lineage, Role, State, Walk
from daimon.model.errors import InvalidArguments, Refused, Unsupported
from daimon.model.geometry import Rect
from daimon.model.roles import COLLECTIONS, COMMANDS, TEXT_FIELDS, has_role, nearest
from daimon.model.windows import Window
from daimon.policy.layout import gap_after
from daimon.touch.scene import Scene
from daimon.touch.surveyor import SHOWING, Surveyor
from daimon.touch.veil import MASK, may_read, require_no_secret, require_readable

_WHOLE = Walk(seconds=2.5, max_nodes=20_000, value_chars=100_000, offscreen=True)
_PAGE_CELLS = 600
_UNRANGED_COLUMNS = 26


def read(
    surveyor: Surveyor, scene: Scene, window: Window, lineage: Lineage, cells: str, offset: int
) -> dict[str, object]:
    element = lineage[-1]
    require_no_secret(scene, lineage)
    # What the application hands over in one piece can't be veiled in part.
    is_text = element.role in TEXT_FIELDS or element.role is Role.TERMINAL
    is_cell = element.role is Role.CELL and bool(element.value or State.EDITABLE in element.states)
    if cells or is_text or is_cell or (element.role in COLLECTIONS and State.EDITABLE in element.states):
        require_readable(scene, lineage)
    whole = bool(is_text or is_cell or cells or element.role in COLLECTIONS) and may_read(scene, lineage)
    if whole and scene.rules.secret_roles and _holds(surveyor, window, lineage, scene.rules.secret_roles):
        if cells:
            raise Refused("That table may hold a role that the person protects. Read it without a range.")
        whole = False
    if whole and (cells or element.role in COLLECTIONS):
        try:
            return _rows(surveyor, window, lineage, cells, offset)
        except Unsupported:
            if cells:
                raise
    cut = ""
    if whole and is_text:
        rest = surveyor.accessibility.text(element, offset, offset + CONTENT_BYTES + 1)
    elif whole and is_cell:
        rest = element.value[offset:]
    else:
        survey = surveyor.survey(scene, window, element, _WHOLE)
        rest, cut = _flattened(survey.root)[offset:], survey.cut
    text = clipped(rest)
    page = {"text": text, "next_offset": offset + len(text) if len(text) < len(rest) else None}
    return page | ({"truncated": cut} if cut else {})


def _holds(surveyor: Surveyor, window: Window, lineage: Lineage, roles: Collection[str]) -> bool:
    """Whether it may have a descendant of these roles. The rows of a sheet or a native list are all alike."""
    element = lineage[-1]
    in_page = nearest(lineage, Role.DOCUMENT) and State.EDITABLE not in element.states
    alike = element.role in COLLECTIONS and not in_page
    tree = surveyor.accessibility.tree(window, element, SHOWING if alike else _WHOLE)
    found = any(has_role(inner, role) for inner in tree.root.walk() for role in roles)
    return found or (bool(tree.cut) and not alike)


def _rows(surveyor: Surveyor, window: Window, lineage: Lineage, cells: str, offset: int) -> dict[str, object]:
    table = lineage[-1]
    height, width = surveyor.accessibility.table_size(table)
    rows, columns = parse_range(cells) if cells else (range(height), range(min(width, _UNRANGED_COLUMNS)))
    if cells and (rows.start >= height or columns.start >= width):
        raise InvalidArguments(f"The table has only {height} rows and {width} columns.")
    rows, columns = range(rows.start, min(rows.stop, height)), range(columns.start, min(columns.stop, width))
    if len(columns) > _PAGE_CELLS:
        raise InvalidArguments(f"Read at most {_PAGE_CELLS} columns at a time.")
    wanted = rows[offset : offset + _PAGE_CELLS // max(len(columns), 1)]
    found = surveyor.accessibility.cells(table, wanted, columns) if wanted else []
    if any(MASK in cell for row in found for cell in row) and _holds(
        surveyor, window, lineage, [Role.PASSWORD]
    ):
        found = [[cell.replace(MASK, "") for cell in row] for row in found]
    # A sheet has a million rows, nearly all empty.
    is_sheet = not cells and width > _UNRANGED_COLUMNS
    if is_sheet:
        found = _trimmed([_trimmed(row) for row in found])
    page = fitting(found)[0] or [[clipped(cell, CONTENT_BYTES // len(r)) for cell in r] for r in found[:1]]
    following = offset + len(page)
    ended = following >= len(rows) or (is_sheet and len(page) == len(found) < len(wanted))
    reply: dict[str, object] = {"rows": page, "next_offset": None if ended else following}
    if is_sheet:
        reply["truncated"] = f"Read A{offset + 1}:Z{offset + len(wanted)} only. Give a range for other cells."
    return reply


def _trimmed(items: list[Item]) -> list[Item]:
    return items[: max((index + 1 for index, item in enumerate(items) if item), default=0)]


def _flattened(root: Element) -> str:
    """Pieces on one row are joined by a space, and others by a line break."""
    parts: list[str] = []
    previous: Rect | None = None
    for element, text in _pieces(root):
        same_row = previous and element.bounds and gap_after(previous, element.bounds) is not None
        parts += [" " if same_row else "\n", text.strip(" ")]
        previous = element.bounds
    return "".join(parts[1:])


def _pieces(element: Element) -> Iterator[tuple[Element, str]]:
    inside = [piece for child in element.children for piece in _pieces(child)]
    own = element.value or (element.name if element.role not in TEXT_FIELDS else "")
    speaks_first = element.role is Role.TEXT or element.role in COMMANDS or element.role in TEXT_FIELDS
    if own.strip() and (speaks_first or not inside):
        yield element, own
        inside = [piece for piece in inside if piece[1] not in own]
    yield from inside
