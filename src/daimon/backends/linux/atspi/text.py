"""A node's text and caret, in code points."""

from __future__ import annotations

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.node_info import role_name
from daimon.backends.linux.atspi.protocol import (
    EMBEDDED,
    INTERFACES,
    LENGTH,
    PREFIX,
    ROLE,
    Is,
    common,
    get,
    method,
)
from daimon.model.elements import Caret

CARET = get("Text.CaretOffset")
SELECTIONS = common("Text.GetNSelections")
_SELECTION = common("Text.GetSelection", "i", 0)
BULLETS = "•●∙✱⬤"
_BLOCKS = ("paragraph", "section", "heading", "list_item", "list", "block_quote", "table_row")
_DEEPEST = 12


async def raw(node: Node, start: int, end: int, length: int | None = None) -> str:
    if length is None:
        length = await node.get(LENGTH) or 0
    if node.app.toolkit.utf16_offsets:
        # A code point takes one unit or two.
        units = min(length, 2 * end + 1)
        return (await _slice(node, 0, units))[start:end]
    # Some toolkits give nothing for a range that passes the end.
    return await _slice(node, start, min(end, length))


async def unless_masked(
    node: Node, state: int, start: int, end: int, length: int | None = None
) -> str | None:
    """A field's text, or None if it is drawn as bullets although its role does not say so."""
    if not state & Is.MULTI_LINE and await node.app.toolkit.is_masked(node):
        return None
    if node.app.toolkit.nested_text and state & Is.MULTI_LINE:
        return (await with_children(node, end))[start:end]
    words = await raw(node, start, end, length)
    masked = words and not state & Is.MULTI_LINE and not words.strip(BULLETS)
    return None if masked else words.replace(EMBEDDED, "")


async def native_caret(node: Node) -> Caret:
    """In the toolkit's own units."""
    length, offset, selections = await node.ask(LENGTH, CARET, SELECTIONS)
    length = length or 0
    start = end = length if offset is None or offset < 0 else offset
    if selections and (selection := await node.get(_SELECTION)) and selection[0] != selection[1]:
        start, end = sorted(selection)
    return Caret(start, end, length)


async def caret(node: Node, secret: bool) -> Caret:
    native = await native_caret(node)
    if node.app.toolkit.utf16_offsets and not secret:
        units = (await _slice(node, 0, native.length)).encode("utf-16-le")
        start, end, length = (
            len(units[: 2 * offset].decode("utf-16-le", "ignore"))
            for offset in (native.start, native.end, native.length)
        )
        return Caret(start, end, length)
    if node.app.toolkit.nested_text and not secret:
        return await _caret_among_children(node, native)
    return native


async def selected(node: Node, depth: int = 0) -> str:
    """The selected words in it, and in the children that its selection takes in."""
    native = await native_caret(node)
    if native.start == native.end:
        return ""
    own = await _slice(node, native.start, native.end)
    if EMBEDDED not in own or not node.app.toolkit.nested_text or depth > _DEEPEST:
        return own.replace(EMBEDDED, "")
    pieces = (await _pieces(node, 1 << 24, 0))[native.start : native.end]
    # Only the first and the last may be selected in part.
    for end in {0, len(pieces) - 1}:
        child, words = pieces[end]
        if child and words:
            pieces[end] = child, "\n" * words.startswith("\n") + await selected(child, depth + 1)
    return "".join(words for _, words in pieces)


async def _slice(node: Node, start: int, end: int) -> str:
    return (await node.get(method("Text.GetText", "ii", start, end)) or "") if start < end else ""


async def _pieces(node: Node, most: int, depth: int) -> list[tuple[Node | None, str]]:
    """What each character of its own text stands for: itself, or all the text of a child."""
    own = await raw(node, 0, most)
    if EMBEDDED not in own or depth > _DEEPEST:
        return [(None, character.replace(EMBEDDED, "")) for character in own]
    pieces: list[tuple[Node | None, str]] = []
    links = (method("Hypertext.GetLink", "i", index) for index in range(own.count(EMBEDDED)))
    pending, size = iter(await node.ask(*links)), 0
    for character in own:
        child, piece = None, character
        if character == EMBEDDED:
            link = node.app.node(next(pending))
            child = await link.follow(common("Hyperlink.GetObject", "i", 0)) if link else None
            piece = await _child_text(child, most - size, depth, bool(pieces)) if child else ""
        pieces.append((child, piece))
        if (size := size + len(piece)) >= most:
            break
    return pieces


async def _child_text(child: Node, most: int, depth: int, follows: bool) -> str:
    role, interfaces = await child.ask(ROLE, INTERFACES)
    if role_name(role) == "password_text" or PREFIX + "Text" not in (interfaces or ()):
        return ""
    words = await with_children(child, most, depth + 1)
    if role_name(role) not in _BLOCKS:
        return words
    # An empty line is a block that holds one line break.
    return "\n" * follows + words.removesuffix("\n")


async def with_children(node: Node, most: int, depth: int = 0) -> str:
    return "".join(piece for _, piece in await _pieces(node, most, depth))


async def innermost(node: Node, offset: int, depth: int = 0) -> tuple[Node, int]:
    """Which node has that character of `with_children` as its own, and where."""
    for index, (child, piece) in enumerate(await _pieces(node, 1 << 24, depth)):
        if offset < len(piece):
            if child is None:
                return node, index
            is_block = index > 0 and role_name(await child.get(ROLE)) in _BLOCKS
            return await innermost(child, max(offset - is_block, 0), depth + 1)
        offset -= len(piece)
    return node, 0


async def _caret_among_children(node: Node, native: Caret) -> Caret:
    """In an editable part of a page, a whole paragraph counts as one character of its parent."""
    pieces = await _pieces(node, 1 << 24, 0)
    if not any(child for child, _ in pieces):
        return native
    start, end, length = (
        sum(len(piece) for _, piece in pieces[:offset]) for offset in (native.start, native.end, len(pieces))
    )
    child, piece = pieces[native.start] if native.start < len(pieces) else (None, "")
    if child and native.end - native.start <= 1:
        inner = await _caret_among_children(child, await native_caret(child))
        # An empty line has a break of its own, which its piece leaves out.
        before = start + max(len(piece) - inner.length, piece == "\n")
        start, end = min(before + inner.start, length), min(before + inner.end, length)
    return Caret(start, end, length)
