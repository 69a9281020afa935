"""What a key would activate, given the tree around the focus, and the risk of that."""

from collections.abc import Iterable, Iterator

from daimon.model.elements import Element, Lineage, Role, State, lineages
from daimon.model.keys import Chord
from daimon.model.roles import COLLECTIONS, ITEMS, TEXT_FIELDS, is_command, is_control, nearest, takes_text
from daimon.policy import words
from daimon.policy.chords import carries
from daimon.policy.controls import Surroundings, commands, is_part, judge_control, label_of
from daimon.policy.fields import in_page, is_editor, is_multiline, is_search, writes_into
from daimon.policy.layout import gap_after, gap_below
from daimon.policy.verdict import HARMLESS, Verdict, cannot_tell, irreversible, worst

# The classifier tells no kind, so what it flags may send.
_SENDING = frozenset({"send", "submit", "publish", "pay", "irreversible"})
_REACH = 120


def judge_key(chord: Chord, focus: Lineage, around: Surroundings) -> Verdict:
    """`chord` is normalised. Raises `NoTree`, through `around`, in a window that has none."""
    if writes_into(focus) and (chord.printable or chord.key in ("backspace", "delete")):
        return HARMLESS
    verdicts = []
    if chord.key in ("return", "space") and focus and commands(focus):
        verdicts.append(judge_control(focus, around))
    elif chord.key == "return":
        verdicts.append(_judge_return(chord, focus, around))
    elif chord.key == "space" and not focus:
        around.subtree()
    if chord.key in ("return", "space") and focus and chord.modifiers <= {"shift"}:
        return worst(*verdicts)  # the focused control takes these before any menu does
    found: list[Lineage] = []
    if len(chord.key) == 1 and chord.modifiers <= {"alt", "shift"}:
        # Without Alt, a letter is a mnemonic only in a menu or a dialog.
        if "alt" in chord.modifiers or around.is_menu or around.is_dialog:
            found += _by_mnemonic(chord.key.lower(), around.subtree())
        found += _by_shortcut(chord, around.subtree())
    elif around.is_dialog:
        found += _by_shortcut(chord, around.subtree())
    found = [lineage for lineage in found if State.DISABLED not in lineage[-1].states]
    # A menu item's state is often brought up to date only when its menu opens, so a disabled one counts.
    return worst(*verdicts, _judge_all([*found, *_by_shortcut(chord, around.menu_bar())], around))


def judge_delete(chord: Chord, focus: Lineage, *, on_files: bool) -> Verdict:
    """The Delete key, which the keypad's decimal point is too while Num Lock is off."""
    if chord.key not in ("delete", "kpdecimal") or writes_into(focus):
        return HARMLESS
    on_items = bool(focus) and focus[-1].role in ITEMS | COLLECTIONS
    deletes = "shift" in chord.modifiers or on_items or on_files
    return irreversible("it deletes what is selected") if deletes else HARMLESS


def _judge_all(found: Iterable[Lineage], around: Surroundings) -> Verdict:
    return worst(*(judge_control(lineage, around) for lineage in found))


def _judge_return(chord: Chord, focus: Lineage, around: Surroundings) -> Verdict:
    """Focus is on something that is not itself a command."""
    field = focus[-1] if focus else None
    if field and (is_search(field) or is_editor(focus)):
        return HARMLESS
    if field is None or not takes_text(field):
        return _judge_all(_submitting(focus, around) + _defaults(focus, around), around)
    if is_multiline(field) and "shift" in chord.modifiers:
        return HARMLESS
    remark = is_multiline(field) and _in_longer_form(focus, around)
    # A chat's button is often disabled until there is text, and its state is reported late.
    buttons = [found for found in _beside(focus, around, below=not remark) if _may_send(found, around)]
    if not is_multiline(field):
        buttons += _submitting(focus, around) + _defaults(focus, around)
    verdict = _judge_all(buttons, around)
    if words.is_message(field.name) and not remark:
        return worst(verdict, irreversible("Return in a message field sends it", field.name))
    if not buttons and not is_multiline(field) and nearest(focus, Role.FORM):
        return cannot_tell("Return submits a form that has no button")
    return verdict


def _in_longer_form(focus: Lineage, around: Surroundings) -> bool:
    """A chat's form holds its one box. Among other fields, Return makes a line."""
    form = nearest(focus, Role.FORM)
    return form is not None and sum(part.role in TEXT_FIELDS for part in around.subtree(form).walk()) > 1


def _submitting(focus: Lineage, around: Surroundings) -> list[Lineage]:
    """A form's default button is its first submit button, which the tree does not tell from the others."""
    form = nearest(focus, Role.FORM)
    if form is None:
        return []
    inside = lineages(around.subtree(form), focus[: focus.index(form)])
    buttons = [found for found in inside if found[-1].role is Role.BUTTON and not is_part(found)]
    marked = [found for found in buttons if State.DEFAULT in found[-1].states]
    return marked + [b for b in buttons if b in (buttons[0], buttons[-1]) or _sends(b[-1], around)]


def _defaults(focus: Lineage, around: Surroundings) -> list[Lineage]:
    if nearest(focus, Role.FORM):
        return []
    buttons = [found for found in lineages(around.subtree()) if found[-1].role is Role.BUTTON]
    # In a page, each form marks its own.
    marked = [b for b in buttons if State.DEFAULT in b[-1].states and not nearest(b, Role.FORM)]
    dialog = nearest(focus, Role.DIALOG)
    if marked or not (dialog or around.is_dialog):
        return marked
    # Not every toolkit marks its default button.
    own = (b for b in buttons if dialog is None or any(above.handle == dialog.handle for above in b))
    return [b for b in own if words.is_assent(b[-1].name) or words.command_risk(b[-1].name)]


def _by_mnemonic(letter: str, root: Element) -> list[Lineage]:
    """The commands with this mnemonic. If none owns it, those that may, as their toolkit does not tell."""
    everything = [found for found in lineages(root) if State.OFFSCREEN not in found[-1].states]
    if owners := [found for found in everything if found[-1].mnemonic == letter]:
        return owners
    # A page does tell.
    silent = (f for f in everything if f[-1].role in (Role.BUTTON, Role.MENUITEM) and not in_page(f))
    return [found for found in silent if not found[-1].mnemonic and letter in found[-1].name.lower()]


def _by_shortcut(chord: Chord, root: Element) -> list[Lineage]:
    return [found for found in lineages(root) if any(carries(bound, chord) for bound in found[-1].shortcuts)]


def _sends(button: Element, around: Surroundings) -> bool:
    return words.command_risk(label_of(button, around)) in _SENDING


def _may_send(found: Lineage, around: Surroundings) -> bool:
    """It says so, or is a bare icon."""
    bare = found[-1].role is Role.BUTTON and not is_part(found) and not label_of(found[-1], around)
    return bare or _sends(found[-1], around)


def _beside(focus: Lineage, around: Surroundings, *, below: bool) -> Iterator[Lineage]:
    field = focus[-1]
    if field.bounds is None:
        return
    controls = [found for found in lineages(around.subtree()) if is_control(found[-1])]
    handles = [found[-1].handle for found in controls]
    following = controls[handles.index(field.handle) + 1 :][:1] if field.handle in handles else []
    # Under a note, a row of buttons is usual. Under a chat box or a one-line field, it belongs to it.
    owns_row_below = below and (words.is_message(field.name) or in_page(focus))
    for found in controls:
        button = found[-1]
        if not is_command(button) or button.role is Role.MENUITEM or button.bounds is None:
            continue
        gaps = [gap_after(field.bounds, button.bounds), 0 if field.bounds.overlap(button.bounds) else None]
        if owns_row_below or (not is_multiline(field) and found in following):
            gaps.append(gap_below(field.bounds, button.bounds))
        if any(gap is not None and gap <= _REACH for gap in gaps):
            yield found
