"""From the model's windows and elements to the applications and nodes behind them."""

from __future__ import annotations

import asyncio
from typing import cast

from daimon.backends.linux.atspi import sheets
from daimon.backends.linux.atspi.application import Application, Node
from daimon.backends.linux.atspi.bus import Bus
from daimon.backends.linux.atspi.frames import context_of, frames_of
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, read_info
from daimon.backends.linux.atspi.popups import popup_context
from daimon.backends.linux.processes import shuts_us_out
from daimon.model.changes import Changes
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Element
from daimon.model.errors import NoAccessibility, NoTree, StaleRef
from daimon.model.windows import Window, WindowKind

_INSTEAD = "Use vue_read, vue_find or a snapshot instead."
_WHY_NONE = (
    "Tk, GTK 2 and plain X11 programs have none. Chromium and Electron have none if they started before "
    "accessibility was switched on: ask the person to restart the application, or use main_launch."
)
_SNAP = (
    "The application is a Snap, and refuses Daimon because the MCP client runs under an AppArmor profile. "
    "Ask the person to start the client from a plain terminal, or to use a build that is no Snap."
)


def gone() -> StaleRef:
    return StaleRef("That element no longer exists. Read the window again for a new ref.")


def lost() -> NoAccessibility:
    return NoAccessibility(f"The accessibility bus was lost. Restart the application. Until then: {_INSTEAD}")


def no_tree(why: str) -> NoTree:
    return NoTree(f"{why} {_WHY_NONE} {_INSTEAD}")


class Directory:
    def __init__(self, wayland: bool, changes: Changes) -> None:
        self._changes = changes
        self.wayland = wayland
        self._bus: Bus | None = None
        self._connecting = asyncio.Lock()
        self._stranded: set[int] = set()
        """Processes that were on a bus that has gone. Few join the next one."""

    async def bus(self) -> Bus:
        async with self._connecting:
            if self._bus is None or not self._bus.connection.open:
                self._stranded |= self._bus.pids() if self._bus else set()
                self.close()
                self._bus = await Bus.connect(self._changes)
            return self._bus

    async def owners(self, window: Window) -> list[Application]:
        """The applications with the window's pid."""
        bus = await self.bus()
        return bus.known(window.pid) or [app for app in await bus.applications() if app.pid == window.pid]

    async def context(self, window: Window) -> WindowContext:
        bus = await self.bus()
        known = bus.known(window.pid)
        for app in known:
            if context := await self._context_in(app, window):
                return context
        others = [app for app in await bus.applications() if app not in known]
        owners = [app for app in others if app.pid == window.pid]
        for app in owners:
            if context := await self._context_in(app, window):
                return context
        if shuts_us_out(window.pid):
            raise NoTree(f"{_SNAP} {_INSTEAD}")
        if (known or owners) and bus.connection.open:
            raise no_tree("The application gives no accessibility tree for this window.")
        for app in others:
            if (app.sandboxed or not window.pid) and (
                context := await self._context_in_stranger(app, window)
            ):
                return context
        if window.pid in self._stranded or not bus.connection.open:
            raise lost()
        raise no_tree("The application has no accessibility tree.")

    async def node(self, element: Element) -> Node:
        handle = element.handle
        node = handle.sheet if isinstance(handle, sheets.Cell) else handle
        await self.bus()
        if not isinstance(node, Node) or node.app.gone:
            raise gone()
        await node.app.ready()
        if not isinstance(handle, sheets.Cell):
            return node
        if cell := (await sheets.nodes_at(node, [(handle.row, handle.column)]))[0]:
            return cell
        raise gone()

    async def info(self, element: Element) -> NodeInfo:
        """In the application's own coordinates."""
        node = await self.node(element)
        for info in await read_info([node], Placement(node.app.toolkit.origin)):
            return info
        raise gone()

    def close(self) -> None:
        if self._bus:
            self._bus.close()
            self._bus = None

    async def _context_in(
        self, app: Application, window: Window, strict: bool = False
    ) -> WindowContext | None:
        await app.ready()
        if kept := app.recall(("context", window)):
            return cast(WindowContext, kept)
        frames = await frames_of(app, self.wayland)
        if window.kind in (WindowKind.MENU, WindowKind.TOOLTIP):
            return await popup_context(window, app, frames, self.wayland)
        context = await context_of(window, frames, self.wayland, strict)
        if context is None and window.owner and app.toolkit.popups_look_like_windows:
            return await popup_context(window, app, frames, self.wayland)
        return context

    async def _context_in_stranger(self, app: Application, window: Window) -> WindowContext | None:
        """It may have nothing to do with the window, so it is not waited for."""
        if app.silence > 0.1:
            return None
        try:
            async with asyncio.timeout(0.3):
                return await self._context_in(app, window, strict=True)
        except TimeoutError:
            swallowed()
            return None
