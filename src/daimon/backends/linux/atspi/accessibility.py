"""The accessibility port. All its work runs on one event loop, so a frozen application blocks no other."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from daimon.backends import tree_rules
from daimon.backends.linux.atspi import actions, scrolling, sheets, text, text_looks
from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.bus import BUS_REMEDY
from daimon.backends.linux.atspi.directory import Directory, gone, lost, no_tree
from daimon.backends.linux.atspi.focus import focus
from daimon.backends.linux.atspi.frames import frames_of
from daimon.backends.linux.atspi.lineage import clip_for, lineage_of, path_to
from daimon.backends.linux.atspi.menus import menu_items
from daimon.backends.linux.atspi.node_info import NodeInfo, WindowContext
from daimon.backends.linux.atspi.page_activity import page_activity
from daimon.backends.linux.atspi.pointing import path_at
from daimon.backends.linux.atspi.popups import popup_boxes
from daimon.backends.linux.atspi.protocol import NAME, ROLE
from daimon.backends.linux.atspi.secrets import SOUGHT_ROLES, secret_boxes
from daimon.backends.linux.atspi.sentences import Run
from daimon.backends.linux.atspi.walk import Walker
from daimon.backends.linux.loop import Loop
from daimon.model import timing
from daimon.model.changes import Changes, PageActivity
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Caret, Element, Lineage, Role, Tree, Walk, Wanted
from daimon.model.errors import Failed, NoAccessibility, NotAnswering, NoTree, Refused, Unsupported
from daimon.model.geometry import Alignment, Point, Rect
from daimon.model.system import Check
from daimon.model.windows import Window, WindowKind

Result = TypeVar("Result")

_PATIENCE = 1.3
_LONG_JOB = 1.9
_NOT_ANSWERING = "The application is not answering. Wait for it, then try again."
_MOST_NODES = 20_000
_MALFORMED = (TypeError, ValueError, IndexError, AttributeError)
"""What an answer of the wrong shape leads to."""


class Atspi:
    def __init__(self, wayland: bool = False, changes: Changes | None = None) -> None:
        self.changes = changes or Changes()
        self._wayland = wayland
        self._directory = Directory(wayland, self.changes)
        self._loop: Loop | None = None
        self._lock = threading.Lock()

    def tree(self, window: Window, root: Element | None, walk: Walk) -> Tree:
        return self._run(self._tree(window, root, walk), walk.seconds + _PATIENCE)

    def at(self, window: Window, point: Point) -> Lineage:
        return self._lineage(window, lambda context: path_at(context, point))

    def areas(self, window: Window, element: Element, words: str = "") -> list[Rect]:
        async def read(context: WindowContext) -> list[Rect]:
            return await context.app.toolkit.areas(context, (await self._path(context, element))[-1], words)

        return self._in_window(window, read, _LONG_JOB)

    def focus(self, window: Window) -> Lineage:
        return self._in_window(window, lambda context: focus(context, self._wayland), _PATIENCE)

    def lineage(self, window: Window, element: Element) -> Lineage:
        return self._lineage(window, lambda context: self._path(context, element))

    def menus(self, window: Window) -> tuple[Element, ...]:
        return self._in_window(window, menu_items, _LONG_JOB)

    def out_of_view(self, window: Window, accept: Callable[[str], bool], seconds: float) -> list[Element]:
        deadline = time.monotonic() + seconds

        async def search() -> list[Element]:
            # On a huge page, the application may still be at work on a reading that was cut short.
            return await scrolling.out_of_view(await self._directory.context(window), accept, deadline)

        return self._run(search(), seconds + _PATIENCE)

    def secret_fields(
        self, windows: Sequence[Window], wanted: Wanted | None, seconds: float
    ) -> Mapping[int, Sequence[Rect] | None]:
        async def each() -> dict[int, Sequence[Rect] | None]:
            found = await asyncio.gather(*(self._secrets(window, wanted, seconds) for window in windows))
            return {window.id: boxes for window, boxes in zip(windows, found, strict=True)}

        try:
            return self._run(each(), seconds + 0.05) if windows else {}
        except NotAnswering:
            swallowed()
            return {window.id: None for window in windows}

    def text(self, element: Element, start: int, end: int) -> str:
        async def read(info: NodeInfo) -> str:
            if info.role != "password_text":
                if not await info.node.offers("Text"):
                    return str(await info.node.get(NAME) or "")[start:end]
                words = await text.unless_masked(info.node, info.state, start, end)
                if words is not None:
                    return words
            raise Refused("A password is never read.")

        return self._on_element(element, read)

    def caret(self, element: Element) -> Caret:
        async def read(info: NodeInfo) -> Caret:
            if not await info.node.offers("Text"):
                raise Unsupported("This element has no caret.")
            return await text.caret(info.node, info.role == "password_text")

        return self._on_element(element, read)

    def table_size(self, element: Element) -> tuple[int, int]:
        return self._on_element(element, lambda info: sheets.size(info.node))

    def cells(self, element: Element, rows: range, columns: range) -> list[list[str]]:
        return self._on_element(element, lambda info: sheets.read(info.node, rows, columns))

    def used_size(self, element: Element) -> tuple[int, int] | None:
        return self._on_element(element, lambda info: info.toolkit.used_size(info))

    def hidden_rows(self, element: Element, rows: range) -> set[int]:
        return self._on_element(element, lambda info: sheets.hidden_rows(info, rows))

    def selection(self, element: Element) -> str:
        async def read(info: NodeInfo) -> str:
            if info.is_sheet:
                return await sheets.selection(info)
            if (words := await info.toolkit.selected_words(info)) is not None:
                return words
            if not await info.node.offers("Text"):
                raise Unsupported("This element does not tell its selection. Give a field's ref or label.")
            return (await text.selected(info.node)).strip("\n")

        return self._on_element(element, read)

    def press(self, element: Element) -> None:
        self._on_element(element, actions.press)

    def grab_focus(self, element: Element) -> None:
        self._on_element(element, actions.grab_focus)

    def scroll_into_view(self, element: Element, align: Alignment = "nearest") -> None:
        self._on_element(element, lambda info: scrolling.scroll_into_view(info, align))

    def show_page(self, document: Element, number: int) -> None:
        if not self._on_element(document, lambda info: info.toolkit.show_page(info, number)):
            raise Unsupported("Its pages can't be turned directly. Show the list of slides, or use main_key.")

    def scroll_text(self, document: Element, position: int | None) -> tuple[int, int]:
        if moved := self._on_element(document, lambda info: info.toolkit.scroll_text(info, position)):
            return moved
        raise Unsupported("It shows no scroll bar. Scroll with main_navigate.")

    def insert_text(self, element: Element, text: str) -> None:
        self._on_element(element, lambda info: actions.insert_text(info, text))

    def set_text(self, element: Element, text: str) -> None:
        self._on_element(element, lambda info: actions.set_text(info, text))

    def select_words(self, element: Element, words: str, earlier: int) -> None:
        run = element.handle if isinstance(element.handle, Run) else None
        holder = replace(element, handle=run.parent) if run else element
        self._on_element(holder, lambda info: actions.select_words(info, words, earlier, run and run.number))

    def set_number(self, element: Element, number: float) -> None:
        self._on_element(element, lambda info: actions.set_number(info, number))

    def options(self, element: Element) -> list[Element]:
        return self._on_element(element, actions.options)

    def choose(self, element: Element, option: Element) -> None:
        async def act(info: NodeInfo) -> None:
            await actions.choose(info, await self._directory.info(option))

        self._on_element(element, act)

    def pages(self, window: Window, since: float) -> PageActivity | None:
        return self._in_window(window, lambda context: page_activity(context, since), _PATIENCE)

    def popups(self, window: Window, screen: Rect, seconds: float) -> list[tuple[WindowKind, Rect]]:
        """The window's open menus and tooltips, front first, for a compositor that does not list them."""

        async def find() -> list[tuple[WindowKind, Rect]]:
            if any(app.silence > seconds for app in await self._directory.owners(window)):
                raise NotAnswering(_NOT_ANSWERING)
            return await popup_boxes(await self._directory.context(window), screen, self._wayland)

        try:
            return self._run(find(), seconds)
        except NoTree:
            swallowed()
            return []

    def span_boxes(self, window: Window, element: Element, spans: Sequence[tuple[int, int]]) -> list[Rect]:
        async def read(context: WindowContext) -> list[Rect]:
            if context.app.toolkit.shows_pages or not isinstance(element.handle, Node):
                raise Unsupported("A page counts a child's text as one character.")
            return await text_looks.span_boxes(
                element.handle, context.placement, spans, element.bounds or window.content
            )

        return self._in_window(window, read, _LONG_JOB)

    def faint_runs(self, elements: Sequence[Element]) -> list[list[str]]:
        handles = [each.handle.parent if isinstance(each.handle, Run) else each.handle for each in elements]
        nodes = list({handle for handle in handles if isinstance(handle, Node)})
        found = dict(zip(nodes, self._run(text_looks.faint_runs(nodes), _LONG_JOB), strict=True))
        return [found[handle] if isinstance(handle, Node) else [] for handle in handles]

    def frame_count(self, window: Window, seconds: float) -> int:
        """How many windows its application believes to be showing, pop-ups apart. 0 with no tree."""

        async def count() -> int:
            total = 0
            for app in await self._directory.owners(window):
                await app.ready()
                frames = await frames_of(app, self._wayland)
                total += sum(not app.toolkit.is_popup(frame) for frame in frames)
            return total

        try:
            return self._run(count(), seconds)
        except NoTree:
            swallowed()
            return 0

    def checks(self) -> list[Check]:
        async def count() -> int:
            return len(await (await self._directory.bus()).applications())

        try:
            detail = f"The AT-SPI bus answers. Applications on it: {self._run(count())}."
        except NoTree:
            swallowed()
            return [Check("accessibility", False, "There is no AT-SPI bus.", BUS_REMEDY)]
        except NotAnswering:
            swallowed()
            return [Check("accessibility", False, "The AT-SPI bus does not answer.", "Log out and in again.")]
        return [Check("accessibility", True, detail)]

    def close(self) -> None:
        with self._lock:
            loop, self._loop = self._loop, None
            directory, self._directory = self._directory, Directory(self._wayland, self.changes)
        if loop:
            loop.close(directory.close)

    def _run(self, job: Coroutine[Any, Any, Result], seconds: float = _PATIENCE) -> Result:
        async def bounded() -> Result:
            async with asyncio.timeout(seconds):
                return await job

        with self._lock:
            loop = self._loop = self._loop or Loop(_NOT_ANSWERING)
            future = loop.start(bounded())
        try:
            return loop.result(future, seconds + 0.1)
        except _MALFORMED as error:
            raise Failed("The application's accessibility answer made no sense. Use vue_read.") from error

    def _in_window(
        self, window: Window, job: Callable[[WindowContext], Awaitable[Result]], seconds: float
    ) -> Result:
        async def run() -> Result:
            async with asyncio.timeout(_PATIENCE):
                context = await self._directory.context(window)
                if seconds > _PATIENCE:
                    await context.root.node.get(ROLE)
            return await job(context)

        return self._run(run(), seconds)

    def _on_element(self, element: Element, job: Callable[[NodeInfo], Awaitable[Result]]) -> Result:
        async def run() -> Result:
            async with asyncio.timeout(_PATIENCE):
                info = await self._directory.info(element)
            return await job(info)

        return self._run(run(), _LONG_JOB)

    def _lineage(self, window: Window, find: Callable[[WindowContext], Awaitable[list[NodeInfo]]]) -> Lineage:
        async def read(context: WindowContext) -> Lineage:
            path = await find(context)
            return await lineage_of(context, path) if path else ()

        return self._in_window(window, read, _PATIENCE)

    async def _path(self, context: WindowContext, element: Element) -> list[NodeInfo]:
        if element.handle == context.root.node and not context.popup:
            return [context.root]
        if path := await path_to(context, await self._directory.node(element)):
            return path
        raise gone()

    async def _tree(self, window: Window, root: Element | None, walk: Walk) -> Tree:
        deadline = time.monotonic() + walk.seconds
        async with asyncio.timeout(_PATIENCE):
            context = await self._directory.context(window)
            path = (
                await self._path(context, root)
                if root and root.handle != context.root.node
                else [context.root]
            )
            # A frozen application must not use up the whole walk's time.
            await context.root.node.get(ROLE)
        parent = path[-2] if len(path) > 1 else None
        tree = await Walker(context, walk).tree(path[-1], parent, clip_for(context, path), deadline)
        if tree is None:
            raise NotAnswering(_NOT_ANSWERING)
        top = tree.root
        if root and isinstance(root.handle, sheets.Cell):
            return Tree(replace(top, handle=root.handle), tree.cut)
        if path[-1] is not context.root or tree.cut or context.popup:
            return tree
        key, is_described = ("described", window.id), not tree_rules.lacks_tree(islice(top.walk(), 1, None))
        was_described = context.app.recall(key)
        context.app.remember(key, is_described)
        if is_described:
            return tree
        if not was_described:
            raise no_tree(tree_rules.UNDESCRIBED)
        # A window that had a tree is more likely being redrawn than without one.
        await asyncio.sleep(timing.LATE)
        return await self._tree(window, root, walk)

    async def _secrets(self, window: Window, wanted: Wanted | None, seconds: float) -> list[Rect] | None:
        try:
            async with asyncio.timeout(seconds):
                bus = await self._directory.bus()
                for app in bus.known(window.pid):
                    if app.silence >= min(seconds, _PATIENCE) / 2:
                        app.nudge()
                        return None
                boxes = await self._secret_boxes(window, wanted, seconds, bus.listening_since)
                if not bus.connection.open:
                    raise lost()  # each request on it was answered with nothing
                return boxes
        except NoTree as error:
            swallowed()
            return None if isinstance(error, NoAccessibility) else []
        except (TimeoutError, Failed, *_MALFORMED):
            swallowed()
            return None

    async def _secret_boxes(
        self, window: Window, wanted: Wanted | None, seconds: float, events_since: float
    ) -> list[Rect] | None:
        if wanted is None or (wanted.roles is not None and wanted.roles <= SOUGHT_ROLES):
            return await secret_boxes(await self._directory.context(window), wanted, events_since)
        tree = await self._tree(window, None, Walk(seconds, _MOST_NODES))
        secret = [each for each in tree.root.walk() if each.role is Role.PASSWORD or wanted(each)]
        return None if tree.cut else [each.bounds for each in secret if each.bounds]
