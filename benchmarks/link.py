"""A bare MCP client on stdio. It checks no schema, so that a time is the server's and not the client's."""

import base64
import contextlib
import io
import itertools
import json
import os
import select
import subprocess
import tempfile
import time
from dataclasses import dataclass

import psutil
from PIL import Image

_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


class Wrong(Exception):
    """A call failed, or had the wrong effect. It gets no time."""


@dataclass(frozen=True)
class Answer:
    result: dict
    started: float
    ended: float

    @property
    def seconds(self):
        return self.ended - self.started

    @property
    def text(self):
        return "\n".join(block["text"] for block in self.result["content"] if block["type"] == "text")

    @property
    def data(self):
        return json.loads(self.text)

    @property
    def image(self):
        for block in self.result["content"]:
            if block["type"] == "image":
                return Image.open(io.BytesIO(base64.b64decode(block["data"]))).convert("RGB")
        raise Wrong(f"no image: {self.text}")


def children_megabytes(server):
    """Only their own pages: the libraries that they share with the server are counted there."""
    total = 0
    for child in server.children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += child.memory_full_info().uss
    return total / 2**20


class Link:
    """A server on a `VirtualDesktop`, from its start to its list of tools."""

    def __init__(self, desktop, argv, env):
        self._ids = itertools.count(1)
        self._errors = tempfile.TemporaryFile("a+", errors="replace")  # noqa: SIM115 - closed on exit
        started = time.monotonic()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self._server = desktop.run(argv, env=desktop.env | env, cwd=desktop.env["HOME"], **pipes)
        self._unread = bytearray()
        self.process = psutil.Process(self._server.pid)
        self.instructions = self._request("initialize", _HELLO).result.get("instructions", "")
        self._send({"method": "notifications/initialized"})
        listed = self._request("tools/list", {})
        self.tools = listed.result["tools"]
        self.start_seconds = listed.ended - started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._server.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            self._server.kill()
        self._errors.close()

    def call(self, tool, /, **arguments):
        return self._request("tools/call", {"name": tool, "arguments": arguments})

    def ok(self, tool, /, **arguments):
        answer = self.call(tool, **arguments)
        if answer.result.get("isError"):
            raise Wrong(answer.text)
        return answer

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def megabytes(self):
        return self.process.memory_info().rss / 2**20 + children_megabytes(self.process)

    def stderr(self):
        self._errors.seek(0)
        return self._errors.read()

    def _send(self, message):
        try:
            self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._server.stdin.flush()
        except BrokenPipeError:
            raise Wrong(f"the server ended: {self.stderr()[-500:]}") from None

    def _request(self, method, params):
        number, started = next(self._ids), time.monotonic()
        self._send({"id": number, "method": method, "params": params})
        while True:
            line = self._line(started + 60)
            ended = time.monotonic()
            message = json.loads(line)
            if "method" in message:  # a notification
                continue
            if message["id"] != number or "error" in message:
                raise Wrong(f"request {number} got {line[:300].decode(errors='replace')}")
            return Answer(message["result"], started, ended)

    def _line(self, deadline):
        searched, output = 0, self._server.stdout.fileno()
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if not select.select([output], [], [], max(0, deadline - time.monotonic()))[0]:
                raise Wrong("no reply in 60 s")
            if not (chunk := os.read(output, 1 << 16)):
                raise Wrong(f"the server ended: {self.stderr()[-500:]}")
            self._unread += chunk
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line
