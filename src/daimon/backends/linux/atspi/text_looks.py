"""Where a stretch of text is drawn, and which stretches are drawn so that nobody can read them."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Sequence

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.node_info import Placement
from daimon.backends.linux.atspi.protocol import EMBEDDED, LENGTH, common, method
from daimon.model.errors import Unsupported
from daimon.model.geometry import Rect

_FIRST_RUN = common("Text.GetAttributeRun", "ib", 0, True)
_MOST_RUNS = 60
_LEAST_CONTRAST = 16
_SMALLEST_POINTS = 3


async def span_boxes(
    node: Node, placement: Placement, spans: Sequence[tuple[int, int]], whole: Rect
) -> list[Rect]:
    """One that runs over several lines takes their whole width."""
    ends = (at for start, end in spans for at in (start, end - 1))
    found = await node.ask(*(method("Text.GetCharacterExtents", "iu", at, placement.origin) for at in ends))
    if not all(box and box[3] > 0 for box in found):
        raise Unsupported("The application does not tell where its characters are.")
    places, boxes = [placement.to_global(box) for box in found], []
    for first, last in zip(places[::2], places[1::2], strict=True):
        if first == last:
            raise Unsupported("The application puts all its characters in one place.")
        hull = first.hull(last)
        boxes.append(hull if first.y == last.y else hull._replace(x=whole.x, width=whole.width))
    return boxes


async def faint_runs(nodes: Sequence[Node]) -> list[list[str]]:
    """For each, the runs of its own text that are tiny, or have the colour of their background."""
    answers = await ask_each(nodes, _FIRST_RUN, LENGTH)
    return await asyncio.gather(*(_faint_in(node, *each) for node, each in zip(nodes, answers, strict=True)))


async def _faint_in(node: Node, run: Sequence[object] | None, length: int | None) -> list[str]:
    faint: list[str] = []
    done = 0
    for _ in range(_MOST_RUNS):
        match run:
            case [dict(attributes), int(start), int(end)] if end > done:
                if _is_faint(attributes):
                    faint += (await node.get(method("Text.GetText", "ii", start, end)) or "").split(EMBEDDED)
                done = end
            case _:
                break
        run = (
            await node.get(method("Text.GetAttributeRun", "ib", done, True)) if done < (length or 0) else None
        )
    return [words.strip() for words in faint if words.strip()]


def _is_faint(attributes: dict[str, str]) -> bool:
    size = re.match(r"[\d.]+", attributes.get("size") or attributes.get("font-size") or "")
    if size and float(size[0]) < _SMALLEST_POINTS:
        return True
    ink, paper = (re.findall(r"\d+", attributes.get(key, ""))[:3] for key in ("fg-color", "bg-color"))
    apart = [abs(int(one) - int(other)) for one, other in zip(ink, paper, strict=False)]
    return len(apart) == 3 and max(apart) < _LEAST_CONTRAST
