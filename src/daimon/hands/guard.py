"""Gathers what the policy needs to judge a click, a drop or a key."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from daimon.hands.probe import Probe
from daimon.hands.target import Target
from daimon.model.elements import Element, Lineage, Role, State, Walk
from daimon.model.errors import NoTree
from daimon.model.keys import MODIFIERS, Chord
from daimon.model.roles import COLLECTIONS, ITEMS, is_command, nearest, takes_text
from daimon.model.windows import Window, WindowKind
from daimon.policy import chords, controls, keystrokes, privacy, words
from daimon.policy.applications import FILE_MANAGERS, TERMINALS, belongs_to
from daimon.policy.verdict import HARMLESS, Verdict, cannot_tell, irreversible, worst
from daimon.ports import Button, Desktop

_CONTEXT = Walk(seconds=1.2, max_nodes=4000, value_chars=600)
_RETURN, _SPACE = "return", "space"


class _Context:
    """One window's elements, read as the policy asks for them."""

    def __init__(self, desktop: Desktop, window: Window) -> None:
        self._accessibility = desktop.accessibility
        self._window = window
        self._cut = False

    def subtree(self, element: Element | None = None) -> Element:
        whole = element is not None and element.role is Role.FORM
        tree = self._accessibility.tree(self._window, element, replace(_CONTEXT, offscreen=whole))
        self._cut |= bool(tree.cut)
        return tree.root

    def judge(self, lineages: Iterable[Lineage]) -> Verdict:
        title = self._window.title if _is_dialog(self._window) else None
        enabled = (lineage for lineage in lineages if State.DISABLED not in lineage[-1].states)
        verdict = worst(*(controls.judge_control(lineage, self.subtree, title) for lineage in enabled))
        return verdict or (cannot_tell("a part of the window could not be read") if self._cut else HARMLESS)


class Guard:
    def __init__(self, desktop: Desktop, probe: Probe) -> None:
        self._desktop = desktop
        self._probe = probe

    def click(self, target: Target, button: Button = "left") -> Verdict:
        window, element = target.window, target.element
        if window and target.point and not window.content.contains(target.point):
            return HARMLESS  # the frame
        if is_terminal(target) and not target.in_menu:
            pastes = button == "middle" or (button == "right" and self._desktop.platform == "windows")
            return chords.judge_command_line("") if pastes else HARMLESS
        if window is None or element is None or target.witness:
            verdict = self._by_witness(target)
        else:
            verdict = _Context(self._desktop, window).judge([target.lineage])
        if words.is_paste(target.witness or (element.name if element and is_command(element) else "")):
            return worst(verdict, self._paste_by_menu(target))
        return verdict

    def press(self, target: Target) -> Verdict:
        goes_back = words.is_retreat(target.element.name if target.element else target.witness)
        return self.click(target) or (HARMLESS if goes_back else irreversible("main_press commits"))

    def drop(self, target: Target) -> Verdict:
        if is_terminal(target):
            return chords.judge_command_line("")
        labels = [target.witness]
        if target.window and target.lineage:
            labels += controls.drop_labels(target.lineage, _Context(self._desktop, target.window).subtree)
        # Letting go over a button may be a click on it.
        return controls.judge_drop(labels) or self.click(target)

    def key(self, target: Target, sent: Chord, command_line: str) -> Verdict:
        platform = self._desktop.platform
        chord = chords.normalise(sent, platform)
        if is_terminal(target) and chords.runs_command(chord):
            return worst(chords.judge_command_line(command_line), self._secret_paste(target, chord))
        verdict = chords.judge_chord(chord, platform) or self._secret_paste(target, chord)
        if verdict or target.window is None or chord.key in MODIFIERS or chords.only_moves(chord):
            return verdict
        if chords.is_foreign_shortcut(chord):
            return cannot_tell("which shortcut that letter stands for depends on the layout")
        if chord.key == "delete" and not _erases_text(target) and _deletes_items(target, chord):
            return irreversible("it deletes what is selected")
        try:
            return self._by_tree(target, target.window, chord)
        except NoTree:
            return self._by_text(target, target.window, chord)

    def _by_tree(self, target: Target, window: Window, chord: Chord) -> Verdict:
        focus, context = target.lineage, _Context(self._desktop, window)
        writes = keystrokes.writes_into(focus)
        if chord.key in (_RETURN, _SPACE) and focus and is_command(focus[-1]):
            return self.click(target)
        if chord.key == _RETURN and chord.modifiers <= {"shift"}:
            return self._return(focus, chord, context)
        if writes and (chord.printable or chord.key in ("backspace", "delete")):
            return HARMLESS
        found: list[Lineage] = []
        if chord.key == _SPACE and not focus:
            context.subtree()  # raises without a tree
        elif len(chord.key) == 1 and chord.modifiers <= {"alt", "shift"}:
            root = context.subtree()
            # Without Alt, a letter is a mnemonic only in a menu or a dialog.
            if "alt" in chord.modifiers or target.in_menu or _is_dialog(window):
                found += keystrokes.activated_by_letter(chord.key.lower(), root)
            found += keystrokes.activated_by_shortcut(chord, root)
        elif _is_dialog(window):
            found += keystrokes.activated_by_shortcut(chord, context.subtree())
        main = target.scene.active or window
        bar = Element(None, Role.MENUBAR, children=self._desktop.accessibility.menus(main))
        # A menu item's state is often brought up to date only when its menu opens.
        items = keystrokes.activated_by_shortcut(chord, bar)
        found += [(*item[:-1], replace(item[-1], states=State.NONE)) for item in items]
        if any(words.is_paste(lineage[-1].name) for lineage in found):
            return worst(context.judge(found), self._paste_by_menu(target))
        return context.judge(found)

    def _return(self, focus: Lineage, chord: Chord, context: _Context) -> Verdict:
        field = focus[-1] if focus else None
        if field and (keystrokes.is_search(field) or keystrokes.is_editor(focus)):
            return HARMLESS
        if field and keystrokes.is_multiline(field) and "shift" in chord.modifiers:
            return HARMLESS
        buttons = keystrokes.activated_by_return(focus, context.subtree(), context.subtree)
        # A chat's button is often disabled until there is text, which Return does not wait for.
        verdict = context.judge(
            (*b[:-1], replace(b[-1], states=b[-1].states & ~State.DISABLED)) for b in buttons
        )
        if verdict or field is None or not takes_text(field):
            return verdict
        if words.is_message(field.name):
            return irreversible("Return in a message field sends it", field.name)
        if not buttons and not keystrokes.is_multiline(field) and nearest(focus, Role.FORM):
            return cannot_tell("Return submits a form that has no button")
        return HARMLESS

    def _by_text(self, target: Target, window: Window, chord: Chord) -> Verdict:
        """With no tree, a key in a dialog or a menu may work any of its buttons or items."""
        activates = chord.key in (_RETURN, _SPACE) or (len(chord.key) == 1 and chord.modifiers == {"alt"})
        if not (target.in_menu or _is_dialog(window)) or not (activates or chord.printable):
            return HARMLESS
        lines = [line.text for line in self._probe.text_in(window.content)]
        risky = worst(*map(controls.judge_label, lines))
        if target.in_menu:
            return cannot_tell("it can't be told which item of the menu the key picks") if risky else HARMLESS
        text = "\n".join([window.title, *lines])
        verdict = controls.judge_answer("OK", lambda: text)
        if verdict or not activates:
            return verdict
        return risky or (HARMLESS if lines else cannot_tell("the dialog's text can't be read"))

    def _by_witness(self, target: Target) -> Verdict:
        if not target.witness:
            return HARMLESS if target.lineage else cannot_tell("there is no tree and no text at that point")
        return controls.judge_answer(target.witness, self._dialog_text(target))

    def _dialog_text(self, target: Target) -> Callable[[], str]:
        def read() -> str:
            window = target.window
            area = window.content if window else (place := target.place) and place.grown(300)
            lines = [line.text for line in self._probe.text_in(area)] if area else []
            return "\n".join([window.title if window else "", *lines])

        return read

    def _secret_paste(self, target: Target, chord: Chord) -> Verdict:
        return self._paste(target) if chords.is_paste(chord) else HARMLESS

    def _paste(self, target: Target) -> Verdict:
        into_password = target.element is not None and target.element.role is Role.PASSWORD
        if not into_password and privacy.guards_clipboard(
            target.scene.rules, self._desktop.clipboard.origin()
        ):
            return irreversible("it pastes what a protected application copied, outside a password field")
        return chords.judge_command_line("") if is_terminal(target) else HARMLESS

    def _paste_by_menu(self, target: Target) -> Verdict:
        active = target.scene.active
        return self._paste(Target(target.scene, active, self._probe.focus_in(active) if active else ()))


def is_terminal(target: Target) -> bool:
    """Or a run box."""
    window, element = target.window, target.element
    if nearest(target.lineage, Role.TERMINAL):
        return True
    if window is None or (element is not None and is_command(element)):
        return False
    # A terminal drawn in a web view, as in code editors, is a text box that says so.
    embedded = element is not None and takes_text(element) and element.name.lower().startswith("terminal ")
    owner = target.scene.by_id(window.owner) if target.in_menu else None
    return embedded or belongs_to(window, TERMINALS) or words.is_run_box((owner or window).title)


def _is_dialog(window: Window) -> bool:
    return window.kind is WindowKind.DIALOG or window.modal or (window.owner is not None and window.active)


def _erases_text(target: Target) -> bool:
    return keystrokes.writes_into(target.lineage) or is_terminal(target)


def _deletes_items(target: Target, chord: Chord) -> bool:
    window, element = target.window, target.element
    on_items = element is not None and element.role in ITEMS | COLLECTIONS
    on_files = window is not None and belongs_to(window, FILE_MANAGERS) and not _is_dialog(window)
    return "shift" in chord.modifiers or on_items or on_files
