"""What differs between two readings of a window, in as few lines as will do."""

from collections.abc import Hashable

from daimon.model.budget import fitting
from daimon.model.elements import Element, Role, State
from daimon.model.roles import FIELDS
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.touch.folding import FEW_TOOLS
from daimon.touch.outline import Lines, Summary
from daimon.touch.refs import Refs

ROOM = 3500


def between(before: Lines, after: Lines, refs: Refs, *, only_focus: bool) -> dict[str, object]:
    groups: dict[str, list[str]] = {"focus": [], "values": [], "new": []}
    furniture, folded = _furniture(after), 0
    for handle, (window, line) in after.items():
        now, was = line.element, before[handle][1].element if handle in before else None
        if was is None and not only_focus:
            group = "new"
        elif was is not None and _content(was) != _content(now):
            group = "values"
        elif State.FOCUSED in now.states and not (was and State.FOCUSED in was.states):
            group = "focus"
        else:
            continue
        if (
            handle in furniture
            and State.FOCUSED not in now.states
            and State.CHECKED not in _flipped(was, now)
        ):
            folded += group == "new"
        else:
            text = line.text(window, refs)
            groups[group].append(text if group == "new" else text.lstrip())
    found: dict[str, object] = {}
    for group, texts in groups.items():
        kept, cut = fitting(texts, ROOM)
        if more := len(texts) - len(kept) + folded * (group == "new"):
            kept.append(f"… {more} more{'' if cut else ' in bars'}: see touche_tree")
        found[group] = "\n".join(kept)
    if before.keys() & after.keys():
        found["elements_gone"] = len(before.keys() - after.keys())
    return found


def _content(element: Element) -> Hashable:
    words = element.handle.words if isinstance(element.handle, Summary) else element.name
    return words, element.value, element.states | State.FOCUSED | State.MORE


def _flipped(was: Element | None, now: Element) -> State:
    return was.states ^ now.states if was else State.NONE


def _furniture(lines: Lines) -> set[Hashable]:
    """What is the same at every visit: a browser's own frame, and the buttons of large tool bars."""
    if not lines:
        return set()
    window = next(reversed(lines.values()))[0]
    own = [line.element for holder, line in lines.values() if holder == window]
    pages = [element for element in own if element.role is Role.DOCUMENT]
    if pages and belongs_to(window, BROWSERS):
        # The frame has one dialog of its own, the bar of notices.
        asking = [element for element in own if element.role is Role.DIALOG and element.name != "Infobar"]
        return {e.handle for e in own} - {e.handle for top in (*pages, *asking) for e in top.walk()}
    tools = {e.handle for bar in own if bar.role is Role.TOOLBAR for e in bar.walk() if e.role not in FIELDS}
    return tools if len(tools) > FEW_TOOLS else set()
