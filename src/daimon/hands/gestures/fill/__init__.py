"""Sets any control from a string, and reads it back. Each kind of control has a module here."""

import os
from dataclasses import replace

from daimon.hands.gestures.fill import behind, calendar, choice, moment, number, text, upload
from daimon.hands.gestures.fill.drawn import fill_drawn
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.paths import existing_path
from daimon.hands.locating import Address, Spot, locate
from daimon.hands.runner import Result, Runner, done
from daimon.model.aim import is_web
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State
from daimon.model.errors import InvalidArguments, Unsupported
from daimon.model.moments import is_moment
from daimon.model.roles import CONTROLS, FIELDS, FILLABLE, SWITCHES, takes_text
from daimon.policy.fields import is_multiline
from daimon.touch.finder import Missing
from daimon.touch.outline import mention
from daimon.touch.prose import is_paragraph
from daimon.touch.target import Target
from daimon.touch.veil import may_read, veil_last

_MOST_PREVIOUS = 1500
_TRUTH = dict.fromkeys(("true", "on", "yes", "1", "checked"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0", "unchecked"), False)
_HOLDS_CHOICES = frozenset({Role.COMBOBOX, Role.LIST, Role.TREE, Role.GROUP})
_MAY_BE_FIELDS = frozenset({Role.BUTTON, Role.DOCUMENT})
"""As a file input, the button of a list, or a message's body."""


def fill(runner: Runner, address: Address, value: str) -> Result:
    def find(*, again: bool = True) -> Spot | tuple[Field, Target]:
        spot = _filled_part(runner, moment.whole(_locate(runner, address, value)))
        if not spot.lineage:
            return spot
        target = (field := Field(runner, spot)).aim()
        # Chromium may keep a field's old label until a hit test meets the field.
        is_renamed = field.in_page and target.lineage[-1].name not in ("", spot.lineage[-1].name)
        return find(again=False) if is_renamed and again else (field, target)

    runner.hands.settling.await_page(runner.call)
    found = runner.patiently(find)
    if isinstance(found, Spot):
        return fill_drawn(runner, found, address.label, value)
    field, target = found
    runner.probe.verify(target, address.claim)
    previous = _value(field, target.lineage[-1])
    with behind.keys_to_its_window(field, target.lineage[-1], value):
        _set(field, target, value)
    if not may_read(target.scene, target.lineage):
        return done("fill", target)
    return done("fill", target, **{"previous": previous} | field.report)


def _locate(runner: Runner, address: Address, value: str) -> Spot:
    """A field comes before what only may be one."""
    try:
        spot = locate(runner, replace(address, among=FILLABLE | _HOLDS_CHOICES | _MAY_BE_FIELDS))
    except Missing:
        raise
    except InvalidArguments:
        with ignoring(Missing):
            return locate(runner, replace(address, among=FILLABLE))
        raise
    is_doubtful = spot.lineage and spot.lineage[-1].role in _MAY_BE_FIELDS
    if is_doubtful and not (address.ref or os.path.isabs(value)):
        with ignoring(Missing):
            return locate(runner, replace(address, among=FILLABLE))
    return spot


def _filled_part(runner: Runner, spot: Spot) -> Spot:
    """A group stands for its only field. But a field stands for the drop-down or the shape that it fills."""
    if not (spot.window and spot.lineage):
        return spot
    combos = [depth for depth, above in enumerate(spot.lineage, 1) if above.role is Role.COMBOBOX]
    if combos and is_web(spot.lineage) and spot.lineage[-1].role is Role.TEXTBOX:
        return replace(spot, lineage=spot.lineage[: combos[-1]])
    field, depth = Field(runner, spot), -2 if is_paragraph(spot.lineage[-1]) else -1
    if (group := spot.lineage[depth:][0]).role is not Role.GROUP:
        return spot
    inside = [each for each in field.showing(group) if each.role in CONTROLS]
    if len(inside) != 1 or inside[0].role not in FIELDS:
        return spot
    part = group if _is_shape(field, group) else inside[0]
    return replace(spot, lineage=runner.desktop.accessibility.lineage(spot.window, part))


def _set(field: Field, target: Target, value: str) -> None:
    element = target.lineage[-1]
    is_locked = element.role is Role.TEXTBOX and State.EDITABLE not in element.states
    is_typed = field.in_page and State.EDITABLE in element.states and not is_multiline(element)
    if element.role in SWITCHES:
        _switch(field, element, value)
    elif element.role in (Role.SLIDER, Role.SPINBUTTON):
        number.fill_number(field, element, value)
    elif element.role is Role.BUTTON and field.in_page and os.path.isabs(value):
        upload.fill_upload(field, existing_path(value, "A file input takes", folder=False))
    elif element.role is Role.CELL and State.EDITABLE not in element.states:
        text.fill_grid_cell(field, value)
    elif is_typed and calendar.MOMENT.fullmatch(value) and not is_moment(element):
        calendar.fill_typed_moment(field, element, value)
    elif _is_shape(field, element) and (first := next(filter(is_paragraph, field.showing(element)), None)):
        field.report["previous"] = field.words()[:_MOST_PREVIOUS]
        text.fill_shape(field, first, value)
    elif element.role in _HOLDS_CHOICES or _opens_list(element):
        choice.fill_choice(field, target, value)
    elif element.role is Role.CELL and State.EDITABLE in element.states:
        text.fill_cell(field, value)
    elif parts := moment.parts_of(field, element):
        moment.fill_moment(field, parts, value)
    elif field.in_page and is_locked and calendar.ISO_DATE.fullmatch(value):
        calendar.fill_by_calendar(field, value)
    elif takes_text(element) and (element.role is not Role.DOCUMENT or is_web(target.lineage)):
        behind.fill_plain(field, element, value)
    else:
        seen = mention(veil_last(target.scene, field.window, target.lineage))
        raise InvalidArguments(f"The {seen} can't be filled. Use main_click on it.")


def _is_shape(field: Field, element: Element) -> bool:
    return element.role is Role.GROUP and State.EDITABLE in element.states and not field.in_page


def _opens_list(element: Element) -> bool:
    return element.role is Role.BUTTON and bool(element.states & (State.COLLAPSED | State.EXPANDED))


def _value(field: Field, element: Element) -> str:
    if element.role in SWITCHES:
        return "true" if State.CHECKED in element.states else "false"
    if (takes_text(element) and text.has_lines(element)) or len(element.value) > 100:
        with ignoring(Unsupported):
            words = field.accessibility.text(element, 0, _MOST_PREVIOUS + 1)
            if len(words) > _MOST_PREVIOUS:
                field.report["truncated"] = "Only the start of the previous value. Undo brings it all back."
            return words[:_MOST_PREVIOUS]
    is_shown = field.in_page or State.EDITABLE not in element.states  # a sheet's cell is named by its place
    return element.value or (element.name if element.role is Role.CELL and is_shown else "")


def _switch(field: Field, element: Element, value: str) -> None:
    wanted = _TRUTH.get(value.strip().lower())
    if wanted is None or (element.role is Role.RADIO and not wanted and State.CHECKED in element.states):
        raise InvalidArguments('Give "true" or "false". To switch a radio button off, choose another.')

    def is_set(now: Element) -> bool:
        return (State.CHECKED in now.states) == wanted and State.MIXED not in now.states

    if is_set(element):
        return field.run(lambda device: None)
    field.click()
    # A box with three states goes round them.
    if State.MIXED in (element.states | field.now().states) and not is_set(field.now()):
        field.click()
    return field.require(is_set)
