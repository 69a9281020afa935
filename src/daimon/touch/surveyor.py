"""Reads the desktop's windows and trees, within limits."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Element, Lineage, Role, Tree, Walk
from daimon.model.errors import Failed, NoTree, Refused, StaleRef, Unsupported
from daimon.model.settings import Exclusions
from daimon.model.text_looks import TextLooks
from daimon.model.windows import Window, WindowKind
from daimon.policy import privacy
from daimon.policy.layout import captions
from daimon.policy.rule_names import resolved
from daimon.policy.secrets.layout import may_need_label
from daimon.ports import AccessibilityReader, ReadOnlyDesktop
from daimon.store.lock import Flag
from daimon.store.settings import LiveSettings
from daimon.touch import readings
from daimon.touch.addresses import Addresses
from daimon.touch.hidden_text import HiddenText
from daimon.touch.kept import Kept
from daimon.touch.refs import Refs, identity, stale
from daimon.touch.scene import Scene
from daimon.touch.veil import MASK, require_unveiled, veil, veil_last
from daimon.touch.withholding import Withholding

SHOWING = Walk(seconds=1.5, max_nodes=3000)
_NOTIFICATION = Walk(seconds=0.15, max_nodes=100)
_GLANCE = Walk(seconds=0.3, max_nodes=400)


@dataclass(frozen=True, slots=True)
class Survey:
    """What a model may see of one window, or of one of its open menus."""

    window: Window
    root: Element
    cut: str


class Surveyor:
    def __init__(self, desktop: ReadOnlyDesktop, settings: LiveSettings) -> None:
        self.secrets = Withholding(desktop.accessibility, settings.exclusions)
        self.accessibility = cast(AccessibilityReader, self.secrets)
        """The only way to the tree for whatever reads on a model's behalf."""
        self.looks = desktop.accessibility if isinstance(desktop.accessibility, TextLooks) else None
        self.hidden_text = HiddenText(self.accessibility, self.looks)
        self.kept_tree, self.kept_hit = Kept[Tree](desktop.changes), Kept[Lineage](desktop.changes)
        self.refs = Refs()
        self.windows = desktop.windows
        self._addresses = Addresses(self.accessibility)
        self._choosers: set[tuple[int, int, str]] = set()
        self._resolved = lru_cache(1)(lambda rules: resolved(rules, desktop.launcher))
        self._settings = settings
        self.handed_over = Flag("hand-over", desktop.name)

    def require_allowed_to_look(self) -> None:
        if self.handed_over.is_up():
            raise Refused(
                "A step has been handed to the person, and nothing is seen or done until they answer. "
                "If you handed it over, repeat that vue_wait. Else try again later."
            )

    def rules(self) -> Exclusions:
        """Every look and every action begins here."""
        self.require_allowed_to_look()
        return self._addresses.with_titles(self._resolved(self._settings.exclusions()))

    def scene(self) -> Scene:
        rules = self.rules()
        try:
            return self.scene_of(rules, self.windows.stack())
        except Unsupported as error:
            return Scene(rules, (), set(), unplaced=str(error))

    def scene_of(self, rules: Exclusions, stack: Sequence[Window]) -> Scene:
        on_sites, unaddressed = self._addresses.judge(rules, stack)
        prompts = {w.id for w in stack if privacy.may_ask_consent(w) and not self._is_chooser(w)}
        protected = privacy.protected_windows(rules, stack, on_sites | unaddressed | prompts)
        scene = Scene(rules, stack, protected, unaddressed=unaddressed)
        notices = (w for w in scene.showing if w.kind is WindowKind.NOTIFICATION and scene.is_desktops(w))
        telling = {notice.id for notice in notices if self._may_give_away(scene, notice)}
        return replace(scene, protected=scene.protected | telling) if telling else scene

    def survey(
        self, scene: Scene, window: Window, root: Element | None = None, walk: Walk = SHOWING
    ) -> Survey:
        scene.require_open(window)
        readings.note([window])
        is_usual = root is None and walk is SHOWING
        tree = self.showing_tree(window) if is_usual else self.accessibility.tree(window, root, walk)
        shown = veil(scene, window, tree.root) or Element(tree.root.handle, Role.GROUP)
        shown = _named(shown, captions(shown.walk()))
        # Finding an action's target quotes none of it, and need not pay for this.
        return Survey(
            window, self.hidden_text.marked(window, shown) if readings.is_collecting() else shown, tree.cut
        )

    def showing_tree(self, window: Window) -> Tree:
        """Not yet veiled."""
        tree = self.kept_tree.get(window, lambda: self.accessibility.tree(window, None, SHOWING))
        if tree.cut:
            self.kept_tree.drop()
        return tree

    def earlier_survey(self, scene: Scene, window: Window) -> Survey | None:
        """For finding a label in a page in which only text was typed. Its values and positions are old."""
        scene.require_open(window)
        tree = self.kept_tree.outdated(window)
        root = veil(scene, window, tree.root) if tree and not tree.cut else None
        return Survey(window, root, "") if root else None

    def drop_kept(self) -> None:
        self.kept_tree.drop()
        self.kept_hit.drop()

    def survey_with_menus(self, scene: Scene, window: Window) -> list[Survey]:
        """Its open menus, front first, then the window itself."""
        surveys = []
        for menu in scene.menus_of(window):
            with ignoring(NoTree, StaleRef):
                surveys.append(self.survey(scene, menu))
        return [*surveys, self.survey(scene, window)]

    def focus_in(self, window: Window) -> Lineage:
        """Empty where it can't be seen."""
        with ignoring(NoTree, StaleRef):
            return self.accessibility.focus(window)
        return ()

    def glimpse(self, scene: Scene, window: Window, lineage: Lineage) -> Element:
        """One element as a model may see it. Its name may be made of a secret that it holds."""
        readings.note([window])
        if may_need_label(lineage):
            with ignoring(Failed, StaleRef):
                self.accessibility.tree(window, lineage[max(len(lineage) - 5, 0)], _GLANCE)
                lineage = self.accessibility.lineage(window, lineage[-1])
        element = veil_last(scene, window, lineage)
        may_hold = scene.rules.secret_roles or MASK in element.name + element.value
        if not (may_hold and (element.name or element.value)):
            return element
        return replace(self.survey(scene, window, lineage[-1]).root, children=())

    def recall(self, scene: Scene, ref: str) -> tuple[Window, Lineage]:
        """A ref's element as it is now."""
        window_id, element = self.refs.recall(ref)
        window = scene.by_id(window_id)
        if window is None:
            raise stale(ref)
        scene.require_open(window)
        try:
            lineage = self.accessibility.lineage(window, element)
        except (StaleRef, NoTree):
            raise stale(ref) from None
        require_unveiled(scene, window, lineage)
        readings.note([window])
        renamed = element.name and identity(lineage[-1]) != identity(element)
        if renamed or lineage[-1].role is not element.role:
            raise stale(ref)
        return window, lineage

    def _is_chooser(self, window: Window) -> bool:
        if window.kind in (WindowKind.MENU, WindowKind.TOOLTIP) or (
            window.kind is WindowKind.PANEL and window.owner
        ):
            return True  # it is protected with the window that it serves
        key = window.id, window.pid, window.title  # ids are used again
        if key not in self._choosers:
            with ignoring(Failed, StaleRef):
                if privacy.is_chooser(self.accessibility.tree(window, None, _GLANCE).root):
                    self._choosers.add(key)
        return key in self._choosers

    def _may_give_away(self, scene: Scene, notice: Window) -> bool:
        """The desktop draws it, and seldom names its sender: a message shows only who wrote, and what."""
        if (
            scene.rules.names_apps
            or scene.rules.sites
            or scene.hidden
            or not self.windows.responds(notice, _NOTIFICATION.seconds / 3)
        ):
            return True
        try:
            shown = self.accessibility.tree(notice, None, _NOTIFICATION).root.walk()
        except (Failed, StaleRef):
            swallowed()
            return False  # its text can only leave as pixels, which the camera reads first
        texts = (text for element in shown for text in (element.name, element.value, element.description))
        return any(map(scene.is_given_away_by, (notice.title, *texts)))


def _named(element: Element, names: dict[Hashable, str]) -> Element:
    """Gives unnamed fields the label beside them."""
    if not names:
        return element
    if not element.name and element.handle in names:
        element = replace(element, name=names[element.handle])
    if element.children:
        element = replace(element, children=tuple(_named(child, names) for child in element.children))
    return element
