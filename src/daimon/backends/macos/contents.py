"""The text of fields and tables, and changes to it. Accessibility counts in UTF-16 units."""

from itertools import islice

from daimon.backends.macos import ax
from daimon.backends.macos.node import Node, words
from daimon.backends.walking import Walker
from daimon.model.elements import Caret, Role, Walk
from daimon.model.errors import Failed, Refused, Unsupported

_NEVER_READ = "A password field is never read. It can be typed into."
_CELL = Walk(seconds=1.0, max_nodes=30, value_chars=10_000)


def text(node: Node) -> str:
    if node.role is Role.PASSWORD:
        raise Refused(_NEVER_READ)
    return words(ax.get(node.ref, "AXValue"))


def selection(node: Node) -> str:
    """A page marks its selection with objects of its own."""
    if node.role is Role.PASSWORD:
        raise Refused(_NEVER_READ)
    if node.role is Role.DOCUMENT and (marked := ax.get(node.ref, "AXSelectedTextMarkerRange")):
        return words(ax.get_for(node.ref, "AXStringForTextMarkerRange", marked))
    if node.role is Role.TABLE or (selected := ax.get(node.ref, "AXSelectedText")) is None:
        raise Unsupported("That element does not tell its selection. Give a field's ref or label.")
    return words(selected)


def caret(node: Node) -> Caret:
    selection, length = ax.get_many(node.ref, ("AXSelectedTextRange", "AXNumberOfCharacters")).values()
    if selection is None or (length is None and node.role is Role.PASSWORD):
        raise Unsupported("That element does not tell where its caret is.")
    start, end = selection[0], sum(selection)
    if node.role is Role.PASSWORD:
        return Caret(min(start, length), min(end, length), int(length))
    whole = text(node)
    units = whole.encode("utf-16-le", "surrogatepass")
    start, end = (len(units[: 2 * index].decode("utf-16-le", "surrogatepass")) for index in (start, end))
    return Caret(start, end, len(whole))


def insert_text(node: Node, inserted: str) -> None:
    # A page's scripts may not hear of a change made this way.
    if node.on_web or not ax.settable(node.ref, "AXSelectedText"):
        raise Unsupported("That field takes text only from keys.")
    before = caret(node)
    ax.put(node.ref, "AXSelectedText", inserted)
    if inserted and caret(node) == before:
        raise Unsupported("That field takes text only from keys.")


def set_text(node: Node, whole: str) -> None:
    if node.on_web or not ax.settable(node.ref, "AXValue"):
        raise Unsupported("That field takes text only from keys.")
    ax.put(node.ref, "AXValue", whole)


def table_size(node: Node) -> tuple[int, int]:
    rows = ax.count(node.ref, "AXRows")
    if rows is None:
        raise Unsupported("That element has no rows. Read it without a range.")
    first = ax.some(node.ref, "AXRows", range(1)) if rows else []
    return int(rows), int(
        ax.count(node.ref, "AXColumns") or (first and ax.count(first[0], "AXChildren")) or 0
    )


def row(node: Node, index: int, columns: range) -> list[str]:
    rows = ax.some(node.ref, "AXRows", range(index, index + 1))
    cells = islice(Node(rows[0], node.pid).children(), columns.start, columns.stop) if rows else ()
    texts = list(map(_cell_text, cells))
    return texts + [""] * (len(columns) - len(texts))


def _cell_text(cell: Node) -> str:
    walker = Walker(_CELL)
    root = walker.tree(cell)
    if walker.cut and not root.children:
        raise Failed(f"A cell could not be read. {walker.cut} Try again.")
    texts = (part.value or (part.name if part.role is Role.TEXT else "") for part in root.walk())
    return " ".join(dict.fromkeys(filter(None, texts))) or root.name
