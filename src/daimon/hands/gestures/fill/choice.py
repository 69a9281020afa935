"""Makes a choice in a drop-down, a searchable select, a list or a group of radio buttons."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from daimon.hands import aiming, menus
from daimon.hands.gestures import keyboard, pointer
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.fill.text import fill_text
from daimon.hands.locating import Address, Spot
from daimon.hands.probe import Blocked
from daimon.model import aim, timing
from daimon.model.diagnostics import describe, ignoring, log
from daimon.model.elements import Element, Role, State, lineages
from daimon.model.errors import DaimonError, Failed, InvalidArguments, StaleRef, Unsupported
from daimon.model.keys import Chord
from daimon.model.labels import fold, unadorned
from daimon.model.roles import FIELDS, ITEMS, nearest, takes_text
from daimon.policy.fields import in_page, is_search
from daimon.touch.outline import quoted
from daimon.touch.target import Target
from daimon.touch.veil import may_read, require_unveiled

_OPTIONS = ITEMS | {Role.MENUITEM, Role.RADIO}
_CHOSEN = State.SELECTED | State.CHECKED
_OTHER_CHOICE = "There is no such choice, and the control made another of the text. Read it before you go on."
_FEW_OPTIONS = 6
_NOTCH = 120
_LEVELS_AROUND = 4
"""A searchable select shows its choice beside its text field, in a box that holds both."""


def fill_choice(field: Field, target: Target, value: str) -> None:
    element, options = target.lineage[-1], []
    if State.UNTOLD in element.states:
        return _open_and_pick(field, value)
    with ignoring(Unsupported):
        options = field.accessibility.options(element)
    if element.role not in (Role.COMBOBOX, Role.BUTTON):
        inside = (
            [part for part in field.inside() if part.role in _OPTIONS] if field.in_page or not options else []
        )
        options = [part for part in inside if part.role is Role.RADIO] or options or inside
    option = _named(options, value)
    # The stars of a rating have one name, and all up to the chosen one are ticked.
    stars = options if len(options) > 1 and len({each.name for each in options}) == 1 else []
    if stars and value.isdecimal() and 0 < int(value) <= len(stars):
        option = stars[int(value) - 1]
    if not option and element.role is Role.LIST:
        option = _named(
            [_without_buttons(part) for part in field.showing(element) if part.role in _OPTIONS], value
        )
    entry = None if option else next(filter(takes_text, field.showing(element)), None)
    if entry and element.role is Role.COMBOBOX:
        return _search(field, entry, value)
    if options and not option:
        raise _no_such(field, [o for o in options if may_read(target.scene, (*target.lineage, o))])
    if option is None:
        return _open_and_pick(field, value)

    def is_chosen(now: Element) -> bool:
        if element.role is Role.COMBOBOX:
            return fold(now.value) == fold(value)
        asked = [option, *stars[stars.index(option) + 1 :]] if option in stars else [option]
        first, *later = (
            field.accessibility.lineage(field.window, each)[-1].states & _CHOSEN for each in asked
        )
        return bool(first) and not any(later)

    if is_chosen(element):
        return field.run(lambda device: None)
    # In a page, a choice may do what its label says.
    item = replace(target, lineage=(*target.lineage, option), point=None)
    try:
        if option.role is not Role.LISTITEM and not _only_seems_away(element, option):
            raise Unsupported
        field.run(lambda device: device.choose(element, option), lambda: field.runner.hands.guard.click(item))
    except Unsupported as error:
        log.info("chooses by the pointer after %s", describe(error))
        if element.role is Role.COMBOBOX:
            return _open_and_pick(field, value)
        pointer.click(
            field.runner, Spot(None, field.window, field.accessibility.lineage(field.window, option))
        )
    return field.require(is_chosen)


def _only_seems_away(holder: Element, option: Element) -> bool:
    """Firefox takes a part of a drawing to be out of view, and then lets no hit test reach it."""
    within = bool(holder.bounds and option.bounds and holder.bounds.contains(option.bounds.centre))
    return within and option.role is Role.RADIO and State.OFFSCREEN in option.states


def _open_and_pick(field: Field, value: str) -> None:
    before, known = field.now(), _handles(field)
    if State.EXPANDED not in before.states:
        field.click()
    try:
        if State.UNTOLD in before.states:
            field.report["previous"] = _marked(field, known)
        if not _pick(field, value, known, before.value):
            raise _no_such(field, [spot.lineage[-1] for spot in _offered(field, known)])
    except DaimonError:
        _close(field, known)
        raise


def _search(field: Field, entry: Element, value: str) -> None:
    """Typing only filters such a list. But some take any text, and keep it when the focus leaves."""
    before, known = field.now(), _handles(field)
    fill_text(field, entry, value)
    # A search field's suggestions are not its value: a click on one would start the search.
    try:
        if not field.in_page or is_search(entry) or not value or _pick(field, value, known, before.value):
            return
    except Blocked:
        _close(field, known)
        raise
    offered = [spot.lineage[-1] for spot in _offered(field, known)]
    left: list[bool] = []
    field.run(lambda device: left.append(field.blur(device)))
    if left[0] and field.comes_to(lambda now: now.value != value, timing.LATE):
        if (kept := field.now().value) != before.value:
            with ignoring(DaimonError):
                fill_text(field, entry, before.value)
        raise _no_such(field, offered) if not kept or kept == before.value else Failed(_OTHER_CHOICE)
    field.run(lambda device: field.focus(device, entry))


def _pick(field: Field, value: str, known: set[Hashable], old_value: str) -> bool:
    """Clicks the option of that name once it is offered. False, with nothing clicked, if it is not."""
    runner = field.runner

    def find() -> Spot | None:
        spots = {spot.lineage[-1].handle: spot for spot in _offered(field, known)}
        option = _named([spot.lineage[-1] for spot in spots.values()], value)
        return spots[option.handle] if option else None

    spot = runner.call.poll(find, timing.LATE) or _out_of_view(field, value)
    if spot is None and (not takes_text(field.spot.lineage[-1]) or _is_open(field, known)):
        spot = runner.call.poll(find, timing.RESPONSE) or _out_of_view(field, value)
        spot = spot or _scrolled_to(field, known, find)
    if spot is None:
        return False
    option, window = spot.lineage[-1], spot.window or field.window
    is_untold = State.UNTOLD in field.spot.lineage[-1].states
    is_pages_own = field.in_page and window.id == field.window.id and not is_untold
    if is_pages_own and runner.probe.scene().menus_of(window):
        menus.close(runner)  # the browser's own suggestions lie over the page's
    if field.in_page:
        _scroll_within_list(field, spot)
    # A list that is still being filtered may draw its options anew.
    runner.run(pointer.click_step(runner, lambda: aiming.control_at(runner, find() or spot)))

    def is_taken(now: Element) -> bool:
        with ignoring(DaimonError):
            states = field.accessibility.lineage(window, option)[-1].states
            waits = runner.surveyor.scene().by_id(window.id) and not states & (_CHOSEN | State.OFFSCREEN)
            # One with no role is never marked. Its list may stay open for more, with the filter emptied.
            if waits and (option.role in _OPTIONS or not takes_text(now) or now.value):
                return False
        return _shows_choice(field, now, option) or now.value not in (old_value, value, "")

    if is_untold:
        field.require(lambda now: State.EXPANDED not in now.states)
        field.click()
        taken = _marked(field, known) == option.name
    else:
        taken = field.comes_to(is_taken)
    _close(field, known)
    if not taken:
        if field.in_page or field.now().value or is_untold:
            raise Failed("The option was clicked, but the control does not show it. See touche_tree.")
        field.report["read_back"] = "not possible here"
    elif (shown := field.now().value) and fold(value) not in fold(shown):
        field.report["field_made_it"] = shown
    return True


def _scrolled_to(field: Field, known: set[Hashable], find: Callable[[], Spot | None]) -> Spot | None:
    """A page's long list may hold only the options that it draws."""

    def names() -> list[str]:
        return [spot.lineage[-1].name for spot in _offered(field, known)]

    boxes = [box for spot in _offered(field, known) if (box := spot.lineage[-1].bounds)]
    if not field.in_page or len(boxes) < _FEW_OPTIONS:
        return None
    over = Address(sorted(boxes, key=lambda box: box.y)[len(boxes) // 2].centre, ensure_focus=False)
    for notch in (-_NOTCH, _NOTCH):
        moved = True
        while moved and field.runner.call.seconds_left > timing.LOADING:
            before = names()
            pointer.scroll(field.runner, over, 0, notch)
            moved = field.runner.call.poll(lambda: names() != before, 2 * timing.LATE)  # noqa: B023
            if (spot := find()) or not names():
                return spot
    return None


def _scroll_within_list(field: Field, spot: Spot) -> None:
    """A page tells of an option that its list hides as if it showed."""
    option, window = spot.lineage[-1], spot.window or field.window

    def is_within() -> bool:
        path = field.accessibility.lineage(window, option)
        holder, box = nearest(path, Role.LIST), path[-1].bounds
        return not (holder and holder.bounds and box) or holder.bounds.contains(box.centre)

    with ignoring(Failed, StaleRef):
        if not is_within():
            field.runner.prepare(window, "scroll into view").scroll_into_view(option)
            field.runner.call.poll(is_within, timing.RESPONSE)


def _marked(field: Field, known: set[Hashable]) -> str:
    """The choice of a drop-down that tells it only while its list is open."""

    def chosen() -> str:
        options = (spot.lineage[-1] for spot in _offered(field, known))
        return next((option.name for option in options if option.states & _CHOSEN), "")

    return field.runner.call.poll(chosen, timing.RESPONSE)


def _offered(field: Field, known: set[Hashable]) -> list[Spot]:
    """What has appeared since, options first. Some lists give theirs no role."""
    surveyor = field.runner.surveyor
    spots = [
        Spot(None, survey.window, lineage)
        for survey in surveyor.survey_with_menus(field.runner.probe.scene(), field.window)
        for lineage in lineages(survey.root)
        if lineage[-1].handle not in known and lineage[-1].name and lineage[-1].role not in FIELDS
        if lineage[-1].role in _OPTIONS or (field.in_page and not _is_inside_field(field, lineage[-1]))
        if not field.in_page or survey.window.id != field.window.id or in_page(lineage)
    ]

    def rank(spot: Spot) -> tuple[bool, bool]:
        """A page may keep a copy of its options, in a list of no size, for screen readers."""
        holder = nearest(spot.lineage, Role.LIST)
        return bool(holder and field.in_page and aim.is_hidden(holder)), spot.lineage[-1].role not in _OPTIONS

    return sorted(spots, key=rank)


def _is_inside_field(field: Field, element: Element) -> bool:
    box = field.spot.lineage[-1].bounds
    return bool(box and element.bounds and box.y <= element.bounds.centre.y < box.bottom)


def _out_of_view(field: Field, value: str) -> Spot | None:
    """Further down a list that scrolls."""
    scene = field.runner.probe.scene()
    window = next(iter(scene.menus_of(field.window)), field.window)
    with ignoring(Failed, StaleRef):
        found = field.accessibility.out_of_view(window, lambda name: fold(name) == fold(value), timing.LATE)
        paths = [field.accessibility.lineage(window, each) for each in found if each.role in _OPTIONS]
        # Another drop-down's closed list is out of view too.
        for path in (p for p in paths if window.id != field.window.id or (p[-2:][0].bounds and p[-1].bounds)):
            require_unveiled(scene, window, path)
            return Spot(None, window, path)
    return None


def _shows_choice(field: Field, now: Element, option: Element) -> bool:
    wanted = fold(option.name)
    if wanted in fold(now.value) or (now.role is Role.BUTTON and wanted in fold(now.name)):
        return True
    boxes = [box for box in field.lineage()[-_LEVELS_AROUND:] if box.role is not Role.DOCUMENT]
    around = field.showing(boxes[0]) if field.in_page else []
    around += [each for each in field.showing() if _is_inside_field(field, each)] if field.in_page else []
    around = [each for each in around if each.handle != option.handle]
    return any(fold(e.name) == wanted and e.role not in _OPTIONS - {Role.LISTITEM} for e in around)


def _is_open(field: Field, known: set[Hashable]) -> bool:
    with ignoring(StaleRef):
        if State.EXPANDED in field.now().states:
            return True
    return any(spot.lineage[-1].role in _OPTIONS for spot in _offered(field, known))


def _close(field: Field, known: set[Hashable]) -> None:
    """Escape is sent only to a list that stays open: otherwise it might close the dialog around the field."""
    runner = field.runner
    with ignoring(DaimonError):
        patience = 0 if State.UNTOLD in field.spot.lineage[-1].states else 2 * timing.LATE
        if not runner.call.poll(lambda: not _is_open(field, known), patience):
            if runner.probe.scene().menus_of(field.window):
                menus.close(runner)
            else:
                keyboard.strike(runner, Chord("escape"), field.window)
            runner.call.poll(lambda: not _is_open(field, known), timing.RESPONSE)


def _handles(field: Field) -> set[Hashable]:
    """Of what shows, except options that a filter may leave in place."""
    was_open = State.EXPANDED in field.spot.lineage[-1].states
    return {element.handle for element in field.showing() if not (was_open and element.role in _OPTIONS)}


def _named(options: list[Element], value: str) -> Element | None:
    """The same words, else the same but for case and accents, else but for ornaments too."""
    for plain in (str.strip, fold, lambda name: unadorned(fold(name))):
        wanted = plain(value)
        if found := [option for option in options if plain(option.name) == wanted]:
            return found[0]
    return None


def _without_buttons(option: Element) -> Element:
    """Those inside an option lend it their names."""
    name = option.name
    for inner in option.walk():
        name = name.replace(inner.name, "", 1) if inner.role in (Role.BUTTON, Role.TOGGLE) else name
    return replace(option, name=name)


def _no_such(field: Field, options: list[Element]) -> InvalidArguments:
    first = [*dict.fromkeys(option.name for option in options if option.role in _OPTIONS)][:30]
    # Before a name is cut short, which would leave a secret in it unrecognisable.
    names = [quoted(field.runner.surveyor.secrets.excerpt(name), 40) for name in first]
    listed = f" The first choices are: {', '.join(names)}." if names else ""
    return InvalidArguments(f"There is no such choice, so nothing was chosen.{listed}")
