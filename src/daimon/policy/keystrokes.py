"""What a key would activate, given the tree around the focus."""

from collections.abc import Iterator

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.keys import Chord
from daimon.model.roles import is_command, is_control, nearest, takes_text
from daimon.policy import words
from daimon.policy.chords import carries
from daimon.policy.controls import Subtree, label_of
from daimon.policy.layout import gap_after, gap_below

_SENDING = frozenset({"send", "submit", "publish", "pay"})
_TALLEST_CHAT_FIELD = 160
_REACH = 120


def lineages(root: Element, above: Lineage = ()) -> Iterator[Lineage]:
    lineage = (*above, root)
    yield lineage
    for child in root.children:
        yield from lineages(child, lineage)


def is_spreadsheet(focus: Lineage) -> bool:
    if focus[-1].role not in (Role.CELL, Role.TABLE):
        return False
    return any("spreadsheet" in element.native_role or State.EDITABLE in element.states for element in focus)


def writes_into(focus: Lineage) -> bool:
    return bool(focus) and ((takes_text(focus[-1]) and not is_display(focus[-1])) or is_spreadsheet(focus))


def is_display(element: Element) -> bool:
    """A field that can't be edited, though keys may change it, as on a calculator."""
    return element.role is Role.TEXTBOX and State.EDITABLE not in element.states


def is_search(field: Element) -> bool:
    return State.SEARCH in field.states or (takes_text(field) and words.is_search(field.name))


def is_multiline(field: Element) -> bool:
    return State.MULTILINE in field.states


def is_editor(focus: Lineage) -> bool:
    """Return makes a line or moves to the next cell, whatever buttons stand around."""
    field = focus[-1]
    if is_spreadsheet(focus):
        return True
    if not takes_text(field) or not is_multiline(field):
        return False
    in_word_processor = any(e.role is Role.DOCUMENT and State.EDITABLE in e.states for e in focus)
    return in_word_processor or field.bounds is None or field.bounds.height > _TALLEST_CHAT_FIELD


def activated_by_return(focus: Lineage, root: Element, subtree: Subtree) -> list[Lineage]:
    """The buttons that Return may work while focus is on something that is not itself a command."""
    everything = list(lineages(root))
    buttons = [found for found in everything if is_command(found[-1]) and found[-1].role is not Role.MENUITEM]
    field = focus[-1] if focus else root
    found = [button for button in _beside(focus, everything) if _sends(button[-1], subtree)] if focus else []
    if takes_text(field) and is_multiline(field):
        return found
    if form := nearest(focus, Role.FORM):
        # Its button may be scrolled out of view.
        inside = lineages(subtree(form), focus[: focus.index(form)])
        in_form = [button for button in inside if button[-1].role is Role.BUTTON]
        found += in_form[:1] + [button for button in in_form if _sends(button[-1], subtree)]
    dialog = nearest(focus, Role.DIALOG)
    defaults = [button for button in buttons if State.DEFAULT in button[-1].states]
    if dialog and not defaults:
        # Not every toolkit marks its default button.
        own = (button for button in buttons if any(above.handle == dialog.handle for above in button))
        defaults = [b for b in own if words.is_assent(b[-1].name) or _sends(b[-1], subtree)]
    return found + defaults


def activated_by_letter(letter: str, root: Element) -> list[Lineage]:
    """The commands with this mnemonic. If none owns it, those that may, as their toolkit does not tell."""
    everything = [found for found in lineages(root) if State.OFFSCREEN not in found[-1].states]
    if owners := [found for found in everything if found[-1].mnemonic == letter]:
        return owners
    silent = (found for found in everything if found[-1].role in (Role.BUTTON, Role.MENUITEM))
    return [found for found in silent if not found[-1].mnemonic and letter in found[-1].name.lower()]


def activated_by_shortcut(chord: Chord, root: Element) -> list[Lineage]:
    return [found for found in lineages(root) if any(carries(bound, chord) for bound in found[-1].shortcuts)]


def _sends(button: Element, subtree: Subtree) -> bool:
    return words.command_risk(label_of(button, subtree)) in _SENDING


def _beside(focus: Lineage, everything: list[Lineage]) -> Iterator[Lineage]:
    field = focus[-1]
    if field.bounds is None or not takes_text(field):
        return
    controls = [found for found in everything if is_control(found[-1])]
    handles = [found[-1].handle for found in controls]
    following = controls[handles.index(field.handle) + 1 :][:1] if field.handle in handles else []
    # Under a note, a row of buttons is usual. Under a chat box or a one-line field, it belongs to it.
    owns_row_below = words.is_message(field.name) or nearest(focus, Role.DOCUMENT) is not None
    for found in controls:
        button = found[-1]
        if not is_command(button) or button.bounds is None:
            continue
        gaps = [gap_after(field.bounds, button.bounds), 0 if field.bounds.overlap(button.bounds) else None]
        if owns_row_below or (not is_multiline(field) and found in following):
            gaps.append(gap_below(field.bounds, button.bounds))
        if any(gap is not None and gap <= _REACH for gap in gaps):
            yield found
