"""Finds what a point, a ref or a label stands for."""

from dataclasses import dataclass, field, replace

from daimon.hands.probe import Blocked, Claim, require_unblocked
from daimon.hands.runner import Runner
from daimon.model import timing
from daimon.model.aim import is_web
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Lineage, Role, State
from daimon.model.errors import DaimonError, InputNeeded, InvalidArguments, NoTree, OcrUnavailable, StaleRef
from daimon.model.geometry import Point, Rect
from daimon.model.labels import fold, unadorned
from daimon.model.roles import WHOLES, is_control, parse_role
from daimon.model.windows import Window
from daimon.touch import front
from daimon.touch.blanks import blanks
from daimon.touch.finder import Missing, among_words, find, only_field
from daimon.touch.outline import quoted
from daimon.touch.scene import Scene, WindowQuery
from daimon.touch.veil import require_unveiled

Roles = frozenset[Role] | None


@dataclass(frozen=True, slots=True)
class Address:
    """A point, else a ref, else a label. Beside a point or a ref, label and role are claims to check."""

    point: Point | None = None
    ref: str = ""
    label: str = ""
    role: str = ""
    window: WindowQuery = field(default_factory=WindowQuery)
    ensure_focus: bool = True
    among: Roles = None
    """The roles that the label may belong to, unless `role` says."""

    @property
    def claim(self) -> Claim:
        return Claim(self.role, self.label) if self.point or self.ref else Claim()


@dataclass(frozen=True, slots=True)
class Spot:
    """What an address stands for: a point, or an element whose point is yet to be chosen."""

    point: Point | None
    window: Window | None = None
    """The window that it must be in, if one was named or searched."""
    lineage: Lineage = ()
    """The element that was asked for, if one was."""
    ocr_text: str = ""
    """The label, if OCR found it in a part that the tree leaves blank."""
    ensure_focus: bool = True
    words: str = ""
    """The label, where it is only a part of what the element says."""


class _NotInTree(Missing):
    def __init__(self, message: str, window: Window, areas: list[Rect]) -> None:
        super().__init__(message)
        self.window, self.areas = window, areas


def named_window(
    runner: Runner, query: WindowQuery, *, ensure_focus: bool, by_label: bool = False
) -> Window | None:
    """The one that the call names, or that it has been working on in the background."""
    if not query and not front.assumed():
        if by_label and runner.hands.attention.left_behind:
            runner.hands.attention.require_front_meant(runner.probe.scene().active)
        return None
    window = runner.probe.scene().window(query)
    if ensure_focus and not window.active:
        runner.bring_forward(window)
    return runner.probe.scene().by_id(window.id) or window


def locate(runner: Runner, address: Address) -> Spot:
    by_label, named = address.point is None and not address.ref, None
    if by_label or address.window:
        named = named_window(runner, address.window, ensure_focus=address.ensure_focus, by_label=by_label)
    if address.point is not None:
        return Spot(address.point, named)
    scene = runner.probe.scene()
    if address.ref:
        window, lineage = runner.surveyor.recall(scene, address.ref)
    elif scene.unplaced:
        return _read(runner, scene, None, address.label)
    else:
        window = named or scene.window(WindowQuery())
        try:
            window, lineage = _search(runner, scene, window, address)
        except NoTree:
            swallowed()
            return _read(runner, scene, window, address.label)
        except _NotInTree as missing:
            return _read_blanks(runner, scene, missing, address.label)
    element = lineage[-1]
    is_part = not address.ref and element.role not in WHOLES and fold(element.name) != fold(address.label)
    words = address.label if is_part else ""
    return Spot(None, window, lineage, ensure_focus=address.ensure_focus, words=words)


def _search(runner: Runner, scene: Scene, window: Window, address: Address) -> tuple[Window, Lineage]:
    roles = parse_role(address.role) if address.role else address.among
    runner.probe.settled(window)
    scene = runner.probe.scene()
    if not address.window:
        window = scene.window(WindowQuery())
    if address.among and (lineage := _in_same_form(runner, scene, window, address.label, roles)):
        return window, lineage
    surveys = runner.surveyor.survey_with_menus(scene, window)
    try:
        match = runner.hands.reader.choose(surveys, address.label, roles)
    except Missing as missing:
        if len(surveys) <= len(scene.menus_of(window)):
            raise NoTree from None  # it may be in the menu that has no tree
        wanted = unadorned(fold(address.label))
        # A page is searched to its end, however long. Elsewhere there may be no end.
        seconds = timing.LOADING if is_web(tuple(surveys[-1].root.walk())) else timing.RESPONSE

        def accepts(name: str) -> bool:
            """A button that stands for a field is named with its value, as in "Paper: No file chosen"."""
            return unadorned(fold(name)) == wanted or (
                bool(address.among) and fold(name).startswith(wanted + ": ")
            )

        further = runner.desktop.accessibility.out_of_view(window, accepts, seconds)
        further = [element for element in further if not roles or element.role in roles]
        further = [element for element in further if unadorned(fold(element.name)) == wanted] or further
        further = [element for element in further if is_control(element)] or further
        if len(further) > 1:
            raise InvalidArguments("Several elements out of view have that label. Scroll to one.") from None
        if not further:
            with ignoring(Missing):
                match = runner.hands.reader.choose(surveys, address.label, roles, by_start=True)
                return match.window, match.lineage
            if address.among and (only := only_field(surveys[-1], address.label)):
                return only.window, only.lineage
            if not roles and (text := among_words(surveys, address.label)):
                return text.window, text.lineage
            _explain_modal(runner, scene, window, address.label, roles, missing)
            message = f"{missing}{_elsewhere(runner, scene, window, address.label, roles)}"
            raise _NotInTree(message, window, [] if roles else blanks(surveys[-1].root)) from None
        lineage = runner.desktop.accessibility.lineage(window, further[0])
        require_unveiled(scene, window, lineage)
        return window, lineage
    return match.window, match.lineage


def _in_same_form(runner: Runner, scene: Scene, window: Window, label: str, roles: Roles) -> Lineage:
    """From one field of a page to the next, the window is not read again unless an event tells of more."""
    if not runner.hands.settling.is_after_plain_text or scene.menus:
        return ()
    with ignoring(InvalidArguments, StaleRef):
        if survey := runner.surveyor.earlier_survey(scene, window):
            was = runner.hands.reader.choose([survey], label, roles).element
            lineage = runner.desktop.accessibility.lineage(window, was)
            now = lineage[-1]
            is_named = fold(now.name) == fold(was.name) and unadorned(fold(label)) == unadorned(
                fold(now.name)
            )
            if is_named and now.role is was.role and State.OFFSCREEN not in now.states and is_web(lineage):
                require_unveiled(scene, window, lineage)
                return lineage
    return ()


def _explain_modal(
    runner: Runner, scene: Scene, dialog: Window, label: str, roles: Roles, missing: Missing
) -> None:
    """A label that is only in the window behind a dialog is blocked, not missing."""
    owner = scene.by_id(dialog.owner)
    if not dialog.modal or owner is None or owner.id in scene.protected:
        return
    if any(match.whole for match in find([runner.surveyor.survey(scene, owner)], label, roles)):
        try:
            require_unblocked(scene, owner)
        except Blocked as blocked:
            raise Blocked(f"{blocked} In the dialog: {missing}") from None


def _elsewhere(runner: Runner, scene: Scene, window: Window, label: str, roles: Roles) -> str:
    """A dialog of the window's that has lost the focus is easily taken to be in front."""
    for dialog in scene.listed:
        if dialog.owner == window.id and not dialog.minimized and dialog.id not in scene.protected:
            with ignoring(DaimonError):
                if any(match.whole for match in find([runner.surveyor.survey(scene, dialog)], label, roles)):
                    return f" The window {quoted(scene.title_of(dialog))} has one: name it by window_title."
    return ""


def _read_blanks(runner: Runner, scene: Scene, missing: _NotInTree, label: str) -> Spot:
    for area in missing.areas:
        with ignoring(Missing, OcrUnavailable):
            return replace(_read(runner, scene, missing.window, label, area), ocr_text=label)
    raise missing


def _read(runner: Runner, scene: Scene, window: Window | None, label: str, area: Rect | None = None) -> Spot:
    """With no tree, OCR finds the label: in an open menu first."""
    eyes = runner.hands.eyes
    places = [*scene.menus_of(window), window] if window and not area else [window]
    others: list[str] = []
    for place in places:
        if place is not None:
            require_unblocked(scene, place)
            if place.behind:
                raise InputNeeded  # its pixels may be covered
        framing = eyes.framing_of(area or (place.content if place else eyes.displays()[0].bounds))
        found = eyes.read(framing, label).find(label)
        if window and len((now := runner.probe.scene()).menus_of(window)) != len(scene.menus_of(window)):
            return _read(runner, now, window, label, area)  # the pixels are newer than the list of windows
        hits = [hit for hit in found.hits if place is None or scene.at(hit.bounds.centre) == place]
        if len(hits) == 1:
            return Spot(hits[0].bounds.centre, place)
        if hits:
            points = ", ".join("{},{}".format(*hit.bounds.centre) for hit in hits[:8])
            raise InvalidArguments(f"That text is in {len(hits)} places. Give x and y of one: {points}.")
        others += found.nearest
    advice = f"Nearest: {', '.join(map(quoted, others[:5]))}." if others else "See vue_read."
    raise Missing(f"No text reads {quoted(label)}. {advice}")
