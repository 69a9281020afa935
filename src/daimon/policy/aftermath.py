"""What a key or a click may still be doing once it has been delivered, and for how long.

A page reports its focus late. And between an application's opening a dialog and the desktop's listing it,
the application already hands it the keys. A key that is judged in that time is judged by the wrong target.
"""

from collections.abc import Hashable
from dataclasses import dataclass

from daimon.model import timing
from daimon.model.elements import Lineage, Role, State
from daimon.model.keys import MODIFIERS, Chord, parse_chord
from daimon.model.roles import ITEMS, is_command, nearest, takes_text
from daimon.model.windows import Window
from daimon.policy.applications import BROWSERS, FIREFOXES, belongs_to
from daimon.policy.chords import is_copy, is_often_taken, only_moves
from daimon.policy.fields import in_page, is_multiline, is_spreadsheet, writes_into

_MAY_MOVE = timing.LATE
_WILL_MOVE = 2.0
"""A wait that ends as soon as the move is reported can afford to be long."""
_PAUSE = 0.6
"""Longer than a double click, and than a browser ignores clicks on a new dialog."""
_TRIPLE_CLICK = 0.8
"""For so long, GTK may count a click along with the two before it."""
_EDITING = frozenset({*"acvxyz", "left", "right", "up", "down", "home", "end", "backspace", "delete"})
_TO_ADDRESS_BAR = frozenset(map(parse_chord, ("ctrl+l", "cmd+l", "ctrl+t", "cmd+t", "alt+d", "f6")))
_RELOADING = frozenset(map(parse_chord, ("f5", "ctrl+f5", "ctrl+r", "cmd+r", "ctrl+shift+r", "cmd+shift+r")))


@dataclass(frozen=True, slots=True)
class Lag:
    seconds: float
    """For so long, the reported focus may be the old one."""
    leaves: Hashable = None
    """It is over once the focus has left this element..."""
    reaches: Hashable = None
    """...or has reached this one."""
    effect: float = _MAY_MOVE
    """How long a page may take to show anything for it. A command may have to ask its server first."""
    quiet: float = 0
    """How long the application must have been silent, where it acts on a timer of its own."""
    is_command: bool = False
    """It may take the page away, or keep it busy."""

    @property
    def is_watched(self) -> bool:
        return self.leaves is not None or self.reaches is not None

    def is_over(self, focus: Lineage) -> bool:
        if not focus:
            return False
        if self.reaches is not None:
            return any(element.handle == self.reaches for element in focus)
        # Between two controls, the page itself may be reported.
        return self.leaves not in (None, focus[-1].handle) and focus[-1].role is not Role.DOCUMENT


NO_LAG = Lag(0, effect=0)
AFTER_MOTION = Lag(0)
_AFTER_COMMAND = Lag(_MAY_MOVE, effect=timing.RESPONSE, is_command=True)


def depends_on_focus(chord: Chord, lag: Lag) -> bool:
    """Whether the key must wait. Each Tab does for the last, or one report would be taken for both."""
    if chord.key == "tab":
        return lag.is_watched
    is_shortcut = bool(chord.modifiers & {"ctrl", "cmd", "win"}) and chord.key not in ("return", "space", "v")
    if is_often_taken(chord) or is_copy(chord):
        return True
    return not (only_moves(chord) or is_shortcut or chord.key in MODIFIERS)


def after_key(chord: Chord, focus: Lineage) -> Lag | None:
    if chord.key in MODIFIERS:
        return None
    if chord.key == "tab" and in_page(focus):
        return Lag(_MAY_MOVE if is_multiline(focus[-1]) else _WILL_MOVE, leaves=focus[-1].handle)
    # A browser acts on its own shortcuts only once the page, however busy, has passed them up.
    if in_page(focus) and chord in _TO_ADDRESS_BAR:
        return Lag(_WILL_MOVE, leaves=focus[-1].handle)
    if in_page(focus) and chord in _RELOADING:
        return _AFTER_COMMAND
    if writes_into(focus):
        new_line = chord.key == "return" and (is_multiline(focus[-1]) or is_spreadsheet(focus))
        if chord.printable or new_line or (chord.key in _EDITING and "alt" not in chord.modifiers):
            return after_text(focus)
    if chord.key == "return" or (chord.key == "space" and focus and is_command(focus[-1])):
        return _AFTER_COMMAND
    types = chord.printable and chord.key != "space"
    return None if (types or only_moves(chord)) and not in_page(focus) else Lag(_MAY_MOVE)


def after_text(focus: Lineage) -> Lag | None:
    """A page's combo box may be a command palette, where typing chooses the option that Return runs."""
    if in_page(focus):
        return Lag(_MAY_MOVE) if focus[-1].role is Role.COMBOBOX else None
    # A file chooser lists its completions a moment after the last key.
    return Lag(0, effect=0, quiet=timing.LATE) if nearest(focus, Role.DIALOG) else None


def deaf_seconds(window: Window | None, lineage: Lineage, idle: float) -> float:
    """A browser ignores clicks on a dialog of its own that has just opened. `idle` is Daimon's own time."""
    own_dialog = nearest(lineage, Role.DIALOG) is not None and not in_page(lineage)
    fresh = own_dialog and idle < _WILL_MOVE and window is not None and belongs_to(window, BROWSERS)
    return _PAUSE if fresh else 0


def fading_seconds(window: Window | None, lineage: Lineage, before: Lineage, since_click: float) -> float:
    """A page's list or dialog takes clicks as it fades, and Firefox's hit test sees through it by then."""
    is_option = before and before[-1].role is Role.LISTITEM
    popup = nearest(before, Role.DIALOG, Role.MENU) or (is_option and nearest(before, Role.LIST))
    is_left = popup and in_page(before) and all(each.handle != popup.handle for each in lineage)
    return max(_PAUSE - since_click, 0) if is_left and window and belongs_to(window, FIREFOXES) else 0


def merging_seconds(lineage: Lineage, since_click: float, since_here: float, *, begins_double: bool) -> float:
    """Two clicks on one spot become a double click, which opens an item, edits a cell or selects a word."""
    if begins_double:
        # GTK miscounts one that closely follows a click, even elsewhere.
        return max(_TRIPLE_CLICK - since_click, 0)
    matters = bool(lineage) and (lineage[-1].role in ITEMS or takes_text(lineage[-1]))
    return max(_PAUSE - since_here, 0) if matters else 0


def after_first_of_two(lineage: Lineage) -> Lag:
    """The second click is judged by what the first made of the control, yet must follow it closely."""
    if not in_page(lineage):
        return Lag(_MAY_MOVE, effect=0)
    # A page that has taken the click shows that at least by the focus.
    takes_focus = lineage[-1].role in (Role.BUTTON, Role.LINK) and State.FOCUSED not in lineage[-1].states
    return Lag(_MAY_MOVE, effect=timing.RESPONSE if takes_focus else timing.LATE)


def after_click(lineage: Lineage, *, commands: bool = True) -> Lag:
    if not lineage or is_command(lineage[-1]):
        return _AFTER_COMMAND if commands else Lag(_MAY_MOVE, effect=0)
    if not in_page(lineage):
        # A presentation shows the slide that was picked from its list on a timer.
        is_slide = nearest(lineage[-2:-1], Role.DOCUMENT) is not None and not takes_text(lineage[-1])
        return Lag(0, quiet=timing.LATE) if is_slide else AFTER_MOTION
    return Lag(_WILL_MOVE, reaches=lineage[-1].handle) if takes_text(lineage[-1]) else Lag(_MAY_MOVE)
