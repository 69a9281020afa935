"""Keeps a copy from carrying a secret to where it would be read. This is privacy, so it holds at L4 too."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from daimon.guard.selections import edited_in
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Lineage, Role, Walk
from daimon.model.errors import Failed, NoTree, Refused, StaleRef
from daimon.model.keys import Chord
from daimon.model.roles import takes_text
from daimon.model.windows import Window
from daimon.policy import chords, privacy, words
from daimon.policy.fields import in_page
from daimon.ports import Button
from daimon.touch.scene import Scene
from daimon.touch.surveyor import SHOWING
from daimon.touch.target import Target
from daimon.touch.veil import is_in_secret

if TYPE_CHECKING:
    from daimon.hands.hands import Hands

_WALK = Walk(seconds=1.5, max_nodes=4000, offscreen=True)
_COPIES = "That may copy a secret to where it would show. Select something else, or ask the person to do it."


def require_safe_key(hands: "Hands", target: Target, chord: Chord) -> None:
    if target.is_terminal and chord.modifiers == {"ctrl"} and chord.key != "insert":
        return  # it interrupts
    if _may_be(chords.is_copy, hands, target, chord):
        _require_no_secret(hands, target)
    elif chord.key in ("return", "space"):
        require_safe_click(hands, target)


def require_safe_click(hands: "Hands", target: Target, button: Button = "left") -> None:
    roles = target.scene.rules.secret_roles
    takes_paste = target.takes_text or target.is_terminal or len(target.lineage) <= 1
    pastes_selection = button == "middle" and takes_paste and hands.desktop.platform == "linux"
    if pastes_selection and (roles or hands.surveyor.secrets.knows_any):
        raise Refused("A middle click pastes the selection, which may be a secret. Copy and paste by keys.")
    # A page's own Copy button gives the whole of a withheld secret, which the paste then tells.
    if (roles or target.in_menu) and words.meanings("labels", _label(target)) & {"copy", "cut"}:
        _require_no_secret(hands, target)


def follow_paste(hands: "Hands", target: Target, chord: Chord | None = None) -> None:
    """Just before a click or a key is sent. A whole secret then stays withheld where it lands."""
    secrets, clipboard = hands.surveyor.secrets, hands.desktop.clipboard
    activates = chord is None or chord.key in ("return", "space")
    may_matter = target.in_menu or _has_secrets(hands, target.scene)
    by_label = activates and may_matter and words.is_paste(_label(target))
    pastes = by_label or (chord and _may_be(chords.is_paste, hands, target, chord))
    if not pastes or is_in_secret(target.scene, target.lineage):
        return
    with ignoring(Failed):
        origin = clipboard.origin()
        if target.scene.guards(origin):
            secrets.withhold(clipboard.read())
        elif secrets.knows_any and not origin.ours and not secrets.follow(clipboard.read()):
            raise Refused("The clipboard holds a piece of a secret, which would show there. Copy all of it.")


def require_safe_drag(hands: "Hands", origin: Target, target: Target | None) -> None:
    """What is selected goes along. `target` is None while it is not known."""
    if target is None:
        carries = origin.takes_text or is_in_secret(origin.scene, origin.lineage)
    else:
        takes_drop = target.takes_text or target.window != origin.window
        carries = takes_drop and target.identity != origin.identity
    if carries:
        _require_no_secret(hands, origin)


def _require_no_secret(hands: "Hands", target: Target) -> None:
    scene, window, focus = target.scene, target.window, target.lineage
    if target.in_menu and (window := scene.active):
        focus = hands.surveyor.focus_in(window)
        if not (focus and takes_text(focus[-1])) and not in_page(focus):
            with ignoring(NoTree, StaleRef):  # the menu has taken the focus
                focus = edited_in(hands.desktop.accessibility.tree(window, None, SHOWING).root)
    if is_in_secret(scene, focus):
        raise Refused(_COPIES)
    if focus and takes_text(focus[-1]) and focus[-1].role is not Role.DOCUMENT:
        if _selects_secret(hands, focus):
            raise Refused(_COPIES)
    elif window and scene.rules.secret_roles and _has_secret_role(hands, scene, window):
        raise Refused(_COPIES)


def _selects_secret(hands: "Hands", focus: Lineage) -> bool:
    with ignoring(Failed, StaleRef):
        caret = hands.desktop.accessibility.caret(focus[-1])
        return caret.start != caret.end and hands.surveyor.secrets.would_slip(
            focus[-1], caret.start, caret.end
        )
    return False


def _has_secret_role(hands: "Hands", scene: Scene, window: Window) -> bool:
    """A selection in a page or a table may reach into it. A password field gives nothing to a copy."""
    with ignoring(NoTree):
        tree = hands.desktop.accessibility.tree(window, None, _WALK)
        others = (element for element in tree.root.walk() if element.role is not Role.PASSWORD)
        return bool(tree.cut) or any(privacy.is_secret(scene.rules, element) for element in others)
    return False


def _may_be(is_it: Callable[[Chord], bool], hands: "Hands", target: Target, chord: Chord) -> bool:
    """With what is held down. In a menu, a letter may be any item's mnemonic."""
    held = {name for name in ("ctrl", "cmd", "shift") if hands.held.holds(name)}
    by_mnemonic = target.in_menu and len(chord.key) == 1 and _has_secrets(hands, target.scene)
    return by_mnemonic or is_it(Chord(chord.key, chord.modifiers | held))


def _has_secrets(hands: "Hands", scene: Scene) -> bool:
    return bool(scene.rules.secret_roles or scene.hidden or hands.surveyor.secrets.knows_any)


def _label(target: Target) -> str:
    return target.ocr_text or (target.element.name if target.element and not target.takes_text else "")
