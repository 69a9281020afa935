"""Puts a window that is only a picture on the accessibility bus, so that a screen reader can read it.

Its buttons have no action: only a key or a click answers, and each button names its key.
"""

from __future__ import annotations

import asyncio
import os
from dataclasses import dataclass
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from daimon.backends.dialog.surface import Transcript
from daimon.backends.linux.atspi.protocol import (
    NULL_PATH,
    PREFIX,
    PROPERTIES,
    REGISTRY,
    ROLE_NAMES,
    ROOT_PATH,
    WINDOW,
    Is,
)
from daimon.backends.linux.sockets import session_bus
from daimon.model.diagnostics import ignoring
from daimon.model.geometry import Rect

_FOLDER = "/org/a11y/atspi/accessible"
_DIALOG = f"{_FOLDER}/dialog"
_PLAIN = Is.ENABLED | Is.SENSITIVE | Is.SHOWING | Is.VISIBLE
_WINDOW_LAYER = 7


@dataclass(frozen=True, slots=True)
class _Node:
    role: str
    name: str
    parent: str = _DIALOG
    description: str = ""


class Readable:
    """`run` serves it for as long as the process lasts. `focused` may be called from any thread."""

    def __init__(self, title: str, transcript: Transcript, bounds: Rect, is_focused: bool) -> None:
        self._bounds, self._is_focused = bounds, is_focused
        self._words = " ".join([*transcript.lines, *(f"{button}." for button in transcript.buttons)])
        parts = [_Node("label", line) for line in transcript.lines]
        parts += [_Node("push_button", button) for button in transcript.buttons]
        self._nodes = {
            ROOT_PATH: _Node("application", "daimon", ""),
            _DIALOG: _Node("dialog", title, ROOT_PATH, self._words),
            **{f"{_FOLDER}/{number}": part for number, part in enumerate(parts)},
        }
        self._default = f"{_FOLDER}/{len(transcript.lines)}"
        self._desktop: list[str] = [REGISTRY, ROOT_PATH]
        self._id = 0
        self._bus: MessageBus | None = None
        self._loop = asyncio.new_event_loop()

    def run(self) -> None:
        with ignoring(OSError, EOFError, ValueError):  # with no bus, there is no screen reader either
            self._loop.run_until_complete(self._serve())

    def focused(self, is_focused: bool) -> None:
        if is_focused != self._is_focused:
            self._is_focused = is_focused
            self._loop.call_soon_threadsafe(self._tell_focus, is_focused)

    async def _serve(self) -> None:
        bus = await MessageBus(os.environ.get("AT_SPI_BUS_ADDRESS") or await _address()).connect()
        bus.add_message_handler(self._answer)
        self._bus = bus
        embed = Message(
            REGISTRY, ROOT_PATH, f"{PREFIX}Socket", "Embed", signature="(so)", body=[self._ref(ROOT_PATH)]
        )
        if (reply := await bus.call(embed)) and reply.signature == "(so)":
            self._desktop = reply.body[0]
        self._emit(_DIALOG, "Window.Create")
        self._emit(_DIALOG, "Object.StateChanged", "showing", 1)
        if self._is_focused:
            self._tell_focus(True)
        else:
            self._emit(_DIALOG, "Object.Announcement", text=self._words)
        await asyncio.Event().wait()

    def _tell_focus(self, is_focused: bool) -> None:
        self._emit(_DIALOG, "Object.StateChanged", "active", is_focused)
        self._emit(_DIALOG, "Window.Activate" if is_focused else "Window.Deactivate")
        self._emit(self._default, "Object.StateChanged", "focused", is_focused)

    def _emit(self, path: str, event: str, detail: str = "", number: int = 0, text: str = "") -> None:
        family, member = event.split(".")
        body = [detail, int(number), 0, Variant("s", text or self._nodes[path].name), {}]
        if self._bus:
            self._bus.send(Message.new_signal(path, f"{PREFIX}Event.{family}", member, "siiva{sv}", body))

    def _answer(self, call: Message) -> Message | None:
        """With None, the library answers that there is no such method."""
        if call.message_type is not MessageType.METHOD_CALL:
            return None
        found: tuple[str, Any] | None = None
        if call.member == "GetItems":
            found = "a((so)(so)(so)iiassusau)", []
        elif call.path in self._nodes and call.interface == PROPERTIES:
            if call.member == "Set" and call.body[1] == "Id":
                self._id = call.body[2].value
                return Message.new_method_return(call)
            known = self._properties(call.path)
            if call.member == "GetAll":
                found = "a{sv}", known
            elif call.member == "Get" and call.body[1] in known:
                found = "v", known[call.body[1]]
        elif call.path in self._nodes:
            found = self._methods(call.path, call.body[0] if call.body else 0).get(call.member or "")
        return found and Message.new_method_return(call, found[0], [found[1]])

    def _properties(self, path: str) -> dict[str, Variant]:
        node = self._nodes[path]
        texts = {"Name": node.name, "Description": node.description, "Locale": "en", "AccessibleId": ""}
        texts |= {"ToolkitName": "daimon", "Version": "1", "AtspiVersion": "2.1"}
        return {name: Variant("s", text) for name, text in texts.items()} | {
            "Parent": Variant("(so)", self._ref(node.parent) if node.parent else self._desktop),
            "ChildCount": Variant("i", len(self._children(path))),
            "Id": Variant("i", self._id),
        }

    def _methods(self, path: str, argument: object) -> dict[str, tuple[str, Any]]:
        node, children = self._nodes[path], self._children(path)
        child = dict(enumerate(children)).get(argument if isinstance(argument, int) else -1, NULL_PATH)
        bounds = self._bounds._replace(x=0, y=0) if argument == WINDOW else self._bounds
        states = _PLAIN | Is.FOCUSABLE * (node.role == "push_button")
        if self._is_focused:
            states |= {_DIALOG: Is.ACTIVE, self._default: Is.FOCUSED}.get(path, 0)
        return {
            "GetRole": ("u", ROLE_NAMES.index(node.role)),
            "GetRoleName": ("s", node.role.replace("_", " ")),
            "GetLocalizedRoleName": ("s", node.role.replace("_", " ")),
            "GetState": ("au", [states & 0xFFFFFFFF, states >> 32]),
            "GetChildren": ("a(so)", [self._ref(each) for each in children]),
            "GetChildAtIndex": ("(so)", self._ref(child)),
            "GetIndexInParent": ("i", self._children(node.parent).index(path) if node.parent else -1),
            "GetRelationSet": ("a(ua(so))", []),
            "GetAttributes": ("a{ss}", {"toolkit": "daimon"}),
            "GetApplication": ("(so)", self._ref(ROOT_PATH)),
            "GetApplicationBusAddress": ("s", ""),
            "GetInterfaces": (
                "as",
                [f"{PREFIX}Accessible", PREFIX + ("Component" if node.parent else "Application")],
            ),
            "GetExtents": ("(iiii)", list(bounds)),
            "GetLayer": ("u", _WINDOW_LAYER),
        }

    def _children(self, path: str) -> list[str]:
        return [child for child, node in self._nodes.items() if node.parent == path]

    def _ref(self, path: str) -> list[str]:
        assert self._bus
        return [self._bus.unique_name or "", path]


async def _address() -> str:
    session = await MessageBus(session_bus()).connect()
    reply = await session.call(Message("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress"))
    session.disconnect()
    if not reply or reply.message_type is MessageType.ERROR or not reply.body[0]:
        raise ConnectionRefusedError
    return str(reply.body[0])
