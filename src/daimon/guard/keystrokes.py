"""What a key would do, given the tree around the focus."""

import re
from collections.abc import Iterable, Iterator

from daimon.guard import code, context, shortcuts
from daimon.guard.controls import commands, is_choice, is_part, label_of, working
from daimon.guard.effects import Activate, Destroy, Effects, Send, Sort, Unit, Unknown
from daimon.guard.surroundings import Surroundings
from daimon.model.elements import Element, Lineage, Role, State, lineages
from daimon.model.geometry import Rect
from daimon.model.keys import Chord
from daimon.model.roles import COLLECTIONS, ITEMS, TEXT_FIELDS, is_command, is_control, nearest, takes_text
from daimon.policy import chords, words
from daimon.policy.fields import in_page, is_display, is_editor, is_multiline, is_search, writes_into
from daimon.policy.layout import gap_after, gap_below

# The classifier tells no kind, so what it flags may send.
SENDING = frozenset({"send", "submit", "publish", "pay", "irreversible"})
_REACH = 120
_QUIET_IN_PAGES = frozenset("0123456789+-*/=.,?()")
_SPOKEN = re.compile(r"^\W?[^\W\d][\w .-]{0,20}[:>] +\S+ +\S|(?<![\d:])\d\d?:\d\d(?![\d:])")
_STEPS = {"up": -1, "left": -1, "down": 1, "right": 1}


def pressing(chord: Chord, focus: Lineage, around: Surroundings, line: str = "") -> Effects:
    """`chord` is normalised, and `line` is to be typed before it. `around` raises `NoTree` with no tree."""
    erases = chord.key in ("backspace", "delete")
    if writes_into(focus) and (chord.printable or erases):
        return
    if chord.key in ("return", "space") and focus and (commands(focus) or _ticks(chord, focus)):
        yield from working(focus, around)
    elif chord.key == "return":
        yield from _returning(chord, focus, around, line)
    if chord.key in ("return", "space") and not focus and around.is_dialog:
        # Any of its buttons may have the focus.
        yield from _working_all((f for f in lineages(around.subtree()) if f[-1].role is Role.BUTTON), around)
    if chord.key in ("return", "space") and focus and chord.modifiers <= {"shift"}:
        return  # the focused control takes these before any menu does
    if chord.key == "delete" and _is_opaque(focus, around):
        yield Unknown("what has the focus does not tell what it holds, and may be a list")
    found = _bound(chord, around)
    yield from _working_all(found, around)
    # A page leaves keys alone in any of its fields, even one that is read-only.
    if focus and in_page(focus) and not takes_text(focus[-1]) and (chord.printable or erases):
        yield from _in_page(chord, focus, around)
    elif not found and shortcuts.is_unusual(chord) and not _is_accounted_for(chord, focus, around):
        yield Unknown("no menu tells what that shortcut does here")
    elif chords.is_often_taken(chord) and (in_page(focus) or not (found or _has_menus(around))):
        yield from _advertised(chord, focus, around)


def by_menu(chord: Chord, around: Surroundings) -> Effects:
    return _working_all(_bound(chord, around), around)


def deleting(chord: Chord, focus: Lineage, *, on_files: bool) -> Effects:
    """The Delete key, which the keypad's decimal point is too while Num Lock is off."""
    if chord.key in ("delete", "kpdecimal") and not writes_into(focus):
        on_items = bool(focus) and focus[-1].role in ITEMS | COLLECTIONS
        if "shift" in chord.modifiers or on_items or on_files:
            yield Destroy(Unit.ITEMS)


def moving(chord: Chord, focus: Lineage, around: Surroundings) -> Effects:
    """An arrow in a closed drop-down or among radio buttons chooses as it goes."""
    if not focus or chord.key in ("tab", "escape"):
        return
    field, step = focus[-1], _STEPS.get(chord.key)
    if _is_closed_list(field):
        options = around.options(field)
        index = next((i for i, option in enumerate(options) if option.name == field.value), None)
        near = options if step is None or index is None else options[max(index + step, 0) :][:1]
        yield from (Activate(option.name, Sort.CHOICE) for option in near)
    elif field.role is Role.RADIO and step:
        groups = (around.subtree(above) for above in reversed(focus[-5:-1]))
        lists = ([part for part in group.walk() if part.role is Role.RADIO] for group in groups)
        radios = next((found for found in lists if len(found) > 1), [])
        for index in (i for i, radio in enumerate(radios) if radio.handle == field.handle):
            yield Activate(radios[(index + step) % len(radios)].name, Sort.CHOICE)


def _is_opaque(focus: Lineage, around: Surroundings) -> bool:
    """A widget that the application draws itself."""
    if not focus or focus[-1].role not in (Role.GROUP, Role.UNKNOWN) or nearest(focus, Role.DOCUMENT):
        return False
    return not around.subtree(focus[-1]).children


def _is_closed_list(field: Element) -> bool:
    return field.role is Role.COMBOBOX and not field.states & (State.EDITABLE | State.EXPANDED)


def _ticks(chord: Chord, focus: Lineage) -> bool:
    """Return on a check box submits its form."""
    return is_choice(focus) and (chord.key == "space" or is_part(focus))


def _in_page(chord: Chord, focus: Lineage, around: Surroundings) -> Effects:
    """Outside its fields, a web application gives keys meanings that nothing lists."""
    if _is_closed_list(focus[-1]):
        typed = (o.name for o in around.options(focus[-1]) if o.name.lower().startswith(chord.key.lower()))
        yield from (Activate(name, Sort.CHOICE) for name in typed)
    elif chord.key in ("#", "backspace", "delete") and nearest(focus, *ITEMS, *COLLECTIONS):
        yield Destroy(Unit.ITEMS)
    elif chord.key not in _QUIET_IN_PAGES and not chord.key.startswith("kp") and not is_part(focus):
        yield Unknown("the page may have a shortcut on that key")


def _is_accounted_for(chord: Chord, focus: Lineage, around: Surroundings) -> bool:
    """Whether a chord that no menu item carries can be taken to commit nothing."""
    if writes_into(focus) and chord.modifiers & {"ctrl", "cmd"}:
        return True  # an editor's own command
    return not in_page(focus) and _has_menus(around)


def _has_menus(around: Surroundings) -> bool:
    return any(item.shortcuts for item in around.menu_bar().walk())


def _advertised(chord: Chord, focus: Lineage, around: Surroundings) -> Effects:
    """What a label, a tooltip or a hint says of it. On a page's row, it may act on that row unannounced."""
    root = next((element for element in focus if element.role is Role.DOCUMENT), None)
    showing = list(lineages(around.context(root, whole=False).root if root else around.subtree()))
    for found in showing:
        element = found[-1]
        names_it = shortcuts.is_written_in(f"{element.name} {element.description}", chord)
        if commands(found) and (names_it or any(shortcuts.carries(s, chord) for s in element.shortcuts)):
            yield from working(found, around)
    named = (text for found in showing for text in (found[-1].name, found[-1].description))
    yield from shortcuts.advertised(chord, [*named, *context.blocks(showing)])
    if in_page(focus) and focus[-1].role in ITEMS | COLLECTIONS:
        yield Unknown("the page may have a shortcut on that key")


def _bound(chord: Chord, around: Surroundings) -> list[Lineage]:
    """The commands that have it as their mnemonic or shortcut."""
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
    return [*found, *_by_shortcut(chord, around.menu_bar())]


def _working_all(found: Iterable[Lineage], around: Surroundings) -> Effects:
    return (effect for lineage in found for effect in working(lineage, around))


def _returning(chord: Chord, focus: Lineage, around: Surroundings, line: str) -> Effects:
    """Focus is on something that is not itself a command."""
    field = focus[-1] if focus else None
    if field:
        yield from code.entering(chord, focus, around.title, line)
    if field is None or not writes_into(focus):
        yield from _working_all(_submitting(focus, around) + _defaults(focus, around), around)
        return
    if is_search(field) or (is_multiline(field) and "shift" in chord.modifiers):
        return
    if is_editor(focus):
        if words.is_message(field.name) and _is_at_foot(focus):
            yield Unknown("Return may send what is in a box at the foot of a page")
        return
    remark = is_multiline(field) and _in_longer_form(focus, around)
    # A chat's button is often disabled until there is text, and its state is reported late.
    buttons = [found for found in _beside(focus, around, below=not remark) if _may_send(found, around)]
    if not is_multiline(field):
        buttons += _submitting(focus, around) + _defaults(focus, around)
    yield from _working_all(buttons, around)
    if words.is_message(field.name) and not remark:
        yield Send(field.name)
    elif not buttons and not is_multiline(field) and in_page(focus):
        yield from context.going_on(focus, "", around)
        if nearest(focus, Role.FORM):
            yield Unknown("Return submits a form that has no button")
    if not buttons and _is_at_foot(focus):
        yield Unknown("Return may send what is in a box at the foot of a page")
    elif not (buttons or remark) and _is_in_a_conversation(focus, around):
        yield Unknown("Return may send what is in a box beside a conversation")


def _is_in_a_conversation(focus: Lineage, around: Surroundings) -> bool:
    """By a log, by what its page or section is called, or by lines that tell who spoke or when."""
    box = focus[-1].bounds
    if box is None:
        return False
    column = Rect(box.x, box.y - 4 * _REACH, box.width, box.height + 5 * _REACH)
    near = [f for f in lineages(around.subtree()) if f[-1].bounds and column.overlap(f[-1].bounds)]
    names = [found[-1].name for found in near if found[-1].role is Role.HEADING]
    names += [element.name for element in focus[:-1] if element.role in (Role.DOCUMENT, Role.GROUP)]
    if any(found[-1].native_role == "log" for found in near) or any(map(words.is_message, names)):
        return True
    shown = (found[-1].value for found in near if is_display(found[-1]))
    lines = [*context.blocks(near), *(line for text in shown for line in text.splitlines())]
    return sum(bool(_SPOKEN.search(line)) for line in lines) > 1


def _is_at_foot(focus: Lineage) -> bool:
    """Where a chat has its box. An editor that fills the page begins at the top."""
    page, box = nearest(focus, Role.DOCUMENT), focus[-1].bounds
    if not (in_page(focus) and page and page.bounds and box) or nearest(focus, Role.FORM):
        return False
    return 0 <= page.bounds.bottom - box.bottom <= _REACH // 2 and box.y > page.bounds.centre.y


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
    return [
        found
        for found in lineages(root)
        if any(shortcuts.carries(bound, chord) for bound in found[-1].shortcuts)
    ]


def _sends(button: Element, around: Surroundings) -> bool:
    return words.command_risk(label_of(button, around)) in SENDING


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
