"""MCP over standard input and output."""

import asyncio
import base64
import os
import select
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import Server
from mcp.server.stdio import stdio_server

from daimon import __version__
from daimon.backends.heap import release_memory, share_one_heap
from daimon.model.budget import to_json
from daimon.model.call import CALL_SECONDS, Call
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed
from daimon.model.settings import Level
from daimon.server.waits import Waits
from daimon.server.wiring import Daimon, Reply
from daimon.tools.base import Tool
from daimon.tools.catalogue import INSTRUCTIONS
from daimon.tools.replies import failure, is_error
from daimon.tools.vue import Wait

_READERS = 8
_SECONDS_TO_STOP = 2
_IDLE_SECONDS = 2


def listing(tool: type[Tool]) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only)
    if not tool.read_only:
        hints.destructive_hint = tool.destructive()
    return types.Tool(
        name=tool.name_, description=tool.description(), input_schema=tool.flat_schema(), annotations=hints
    )


def _when_input_closes(then: Callable[[], object]) -> None:
    """Sees the end without reading up to it, as unread replies can keep the transport from reading on."""
    if sys.platform != "win32":
        watch = select.poll()
        watch.register(os.dup(0), select.POLLHUP | getattr(select, "POLLRDHUP", 0))
        threading.Thread(target=lambda: watch.poll() and then(), daemon=True).start()


class _Service:
    def __init__(self, daimon: Daimon) -> None:
        self._daimon = daimon
        # One thread for the hands keeps actions in the order in which they came.
        self._hands = ThreadPoolExecutor(1)
        self._readers = ThreadPoolExecutor(_READERS)
        self._waits = Waits(daimon)
        self._running: set[threading.Event] = set()
        self._tidying: asyncio.TimerHandle | None = None

    async def serve(self, leave: Callable[[], object]) -> None:
        server: Server[Any] = Server(
            "daimon",
            version=__version__,
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        loop = asyncio.get_running_loop()

        def leave_soon() -> None:
            """The transport can't close while it is blocked on a pipe that the client has given up."""
            loop.call_soon_threadsafe(loop.call_later, _SECONDS_TO_STOP, leave)

        _when_input_closes(leave_soon)
        async with stdio_server() as (incoming, outgoing):
            try:
                await server.run(incoming, outgoing, server.create_initialization_options())
            finally:
                leave_soon()

    def stop(self) -> None:
        for cancelled in list(self._running):
            cancelled.set()
        # The action under way undoes its own keys, drag or dialog.
        with ignoring(TimeoutError):
            self._hands.submit(int).result(_SECONDS_TO_STOP)
        self._daimon.close()

    def _tidy_when_idle(self) -> None:
        if self._tidying is not None:
            self._tidying.cancel()
        self._tidying = asyncio.get_running_loop().call_later(_IDLE_SECONDS, release_memory)

    async def _list_tools(self, context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[listing(tool) for tool in self._daimon.tools.values()])

    async def _call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        client = context.session.client_params
        call, tool = (
            Call(client.client_info.name if client else "unknown"),
            self._daimon.tools.get(params.name),
        )
        acts = tool is not None and tool.level > Level.L0
        arguments = params.arguments or {}
        if tool is Wait:
            work = self._waits.submit(arguments, call)
        else:
            work = (self._hands if acts else self._readers).submit(
                self._daimon.call, params.name, arguments, call
            )
        self._running.add(call.cancelled)
        try:
            async with asyncio.timeout(CALL_SECONDS - 0.5):
                reply = await asyncio.wrap_future(work)
        except TimeoutError:
            swallowed()
            late = Failed(
                f"The call did not end within {CALL_SECONDS} s. Look at the screen before you retry."
            )
            reply = Reply(failure(params.name, late))
        except asyncio.CancelledError:
            if acts:
                self._hands.submit(self._daimon.let_go)
            raise
        finally:
            call.cancelled.set()
            self._running.discard(call.cancelled)
            self._tidy_when_idle()
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=to_json(reply.fields))]
        if reply.png:
            data = base64.b64encode(reply.png).decode()
            content.append(types.ImageContent(type="image", data=data, mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=is_error(reply.fields))


def serve(daimon: Daimon, afterwards: Callable[[], object] = int) -> NoReturn:
    """Until the input ends or a signal comes."""
    share_one_heap()
    service = _Service(daimon)

    def leave(*_: object) -> NoReturn:
        try:
            service.stop()
            afterwards()
        finally:
            os._exit(0)  # a thread that is blocked on the input or a frozen application can't be joined

    for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)
    with ignoring(BrokenPipeError, ExceptionGroup):  # the client went away in mid-reply
        asyncio.run(service.serve(leave))
    leave()
