"""Sets a date field that opens a calendar. Months are known by their English names."""

import re
from collections.abc import Hashable
from datetime import date

from daimon.hands.gestures import keyboard, pointer
from daimon.hands.gestures.fill.choice import fill_choice
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.fill.number import fill_number
from daimon.hands.gestures.fill.text import fill_text
from daimon.hands.locating import Spot
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State, lineages
from daimon.model.errors import DaimonError, Failed, InvalidArguments
from daimon.model.keys import Chord
from daimon.model.labels import fold
from daimon.model.roles import FIELDS, is_command
from daimon.policy.fields import in_page

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
MOMENT = re.compile(r"(?i)(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?:\d\d)[ T\d:]*([ap]m)?", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"(?i)\b({'|'.join(_MONTHS)})(?:[a-z]*(?:ary|ch|il|ust|ber)|[eyt])?\b")
_YEAR = re.compile(r"\b\d{4}\b")
_TURNS = {False: re.compile(r"(?i)prev(ious)?( month)?"), True: re.compile(r"(?i)next( month)?")}
_MOST_TURNS = 60
_FEWEST_NUMBERS = 10


def fill_by_calendar(field: Field, value: str) -> None:
    try:
        day = date.fromisoformat(value)
    except ValueError:
        raise InvalidArguments("Give that field a date that exists, such as 2027-01-31.") from None
    before, calendar = field.now().value, _Calendar(field)
    field.click()
    try:
        calendar.turn_to(day)
        calendar.pick(day)
        changed = field.comes_to(lambda now: now.value != before or _tells(now.value, day))
    finally:
        calendar.close()
    shown = field.now().value
    if not _tells(shown, day):
        left = "Read the field before you go on." if changed else "It is as it was."
        raise Failed(f"The calendar did not take that day, which may be outside its range. {left}")
    if shown != value:
        field.report["field_made_it"] = shown


def fill_typed_moment(field: Field, entry: Element, value: str) -> None:
    """A date or time picker may show the text, and take it only as it is confirmed or left."""
    picker, before = _Calendar(field), entry.value
    try:
        fill_text(field, entry, value)
    except Failed:
        picker.close()
        raise
    opened = field.runner.call.poll(picker.is_open, 2 * timing.LATE)
    if not opened:
        field.run(field.blur)
    elif not picker.confirm():
        keyboard.strike(field.runner, Chord("tab"), field.window)
    picker.close()
    if field.comes_to(lambda now: now.value != value, timing.LATE):
        if (shown := field.now().value) in (before, ""):
            raise Failed("The field dropped that value. It may want another form, or another range.")
        field.report["field_made_it"] = shown
    if not opened:
        field.run(lambda device: field.focus(device, entry))


class _Calendar:
    """Whatever comes to show in the page once the field is clicked."""

    def __init__(self, field: Field) -> None:
        self._field = field
        is_open = State.FOCUSED in field.now().states
        showing = field.showing()
        # One that is open already can't be told from the page around it.
        if is_open and sum(each.name.strip().isdigit() for each in showing) >= 28:
            field.run(field.blur)
            keyboard.strike(field.runner, Chord("escape"), field.window)
            field.runner.call.poll(lambda: len(field.showing()) < len(showing) - 28, timing.RESPONSE)
            showing = field.showing()
        self._known: set[Hashable] = {each.handle for each in showing}

    def turn_to(self, day: date) -> None:
        wanted = 12 * day.year + day.month - 1
        for _ in range(_MOST_TURNS):
            if (shown := self._field.runner.call.poll(self._month, timing.RESPONSE)) is None:
                raise Failed(
                    "That field is read-only, and opens no calendar that can be read. It is as it was."
                )
            if shown == wanted:
                return
            if not (self._enter(day, shown) or self._turn(forward=wanted > shown)):
                break
            if not self._field.runner.call.poll(lambda: self._month() != shown, timing.RESPONSE):
                break
        raise Failed("The calendar can't be turned to that month. The field is as it was.")

    def pick(self, day: date) -> None:
        """A calendar begins with the last days of the month before, and may have week numbers between."""
        numbered = [each for each in self._parts() if _day_in(each) and each.role not in FIELDS]
        named = [each for each in numbered if _MONTH.search(each.name)]
        found = [each for each in named if _day_in(each) == day.day and _month_in(each.name) == day.month]
        run: list[Element] = []
        for each in () if found else numbered:
            run += [each] * (_day_in(each) == len(run) + 1)
        if not (found := found or run[day.day - 1 : day.day]):
            raise Failed("The calendar does not offer that day. The field is as it was.")
        pointer.click(self._field.runner, self._spot(found[0]))

    def is_open(self) -> bool:
        """It offers days, or hours and minutes."""
        return sum(any(map(str.isdigit, each.name)) for each in self._parts()) >= _FEWEST_NUMBERS

    def confirm(self) -> bool:
        buttons = [each for each in self._parts() if each.role is Role.BUTTON and fold(each.name) == "ok"]
        if buttons:
            pointer.click(self._field.runner, self._spot(buttons[0]))
        return bool(buttons)

    def close(self) -> None:
        field = self._field
        with ignoring(DaimonError):
            if not field.runner.call.poll(lambda: not self.is_open(), timing.RESPONSE):
                field.run(lambda device: field.focus(device, field.now()))
                keyboard.strike(field.runner, Chord("escape"), field.window)

    def _parts(self) -> list[Element]:
        runner = self._field.runner
        root = runner.surveyor.survey(runner.probe.scene(), self._field.window).root
        return [path[-1] for path in lineages(root) if path[-1].handle not in self._known and in_page(path)]

    def _spot(self, part: Element) -> Spot:
        return Spot(None, self._field.window, self._field.accessibility.lineage(self._field.window, part))

    def _month(self) -> int | None:
        """The one that shows, counted from the year 0. Its heading comes before its days."""
        parts = self._parts()
        words = " ".join(each.value if each.role in FIELDS else each.name for each in parts)
        month, year = _month_in(words), _YEAR.search(words)
        has_days = sum(bool(_day_in(each)) for each in parts) >= 28
        return 12 * int(year[0]) + month - 1 if month and year and has_days else None

    def _enter(self, day: date, shown: int) -> bool:
        """Sets the year, or else the month, if the heading has a field for it."""
        is_year = shown // 12 != day.year
        for part in self._parts():
            if part.role in FIELDS and (_YEAR if is_year else _MONTH).fullmatch(part.value):
                inner = Field(self._field.runner, self._spot(part))
                if part.role is Role.SPINBUTTON and is_year:
                    fill_number(inner, part, str(day.year))
                    return True
                options = [each.name for each in inner.accessibility.options(part)]
                for name in options:
                    if name == str(day.year) if is_year else _month_in(name) == day.month:
                        fill_choice(inner, inner.aim(), name)
                        return True
        return False

    def _turn(self, forward: bool) -> bool:
        parts = self._parts()
        named = [each for each in parts if _TURNS[forward].fullmatch(each.name or each.description)]
        arrows = [each for each in parts if each.role is Role.IMAGE and not each.name]
        found = sorted(named, key=lambda each: not is_command(each)) or arrows[forward:] * (len(arrows) == 2)
        if found:
            pointer.click(self._field.runner, self._spot(found[0]))
        return bool(found)


def _month_in(words: str) -> int:
    found = _MONTH.search(words)
    return _MONTHS.index(found[1].lower()) + 1 if found else 0


def _day_in(element: Element) -> int:
    """Of "25" or of "March 25th, 2026". Otherwise 0."""
    name = element.name.strip()
    found = re.search(r"(?<!\d)\d\d?(?!\d)", name) if name.isdigit() or _MONTH.search(name) else None
    return int(found[0]) if found else 0


def _tells(words: str, day: date) -> bool:
    """In whatever order and form the page writes dates."""
    numbers = [int(each) for each in re.findall(r"\d+", words)] + [_month_in(words)]
    forms = (sorted((day.day, day.month, year)) for year in (day.year, day.year % 100))
    return sorted(list(filter(None, numbers))[:3]) in forms or words.startswith(day.isoformat())
