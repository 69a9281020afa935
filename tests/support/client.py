"""A real MCP client on a real `daimon serve`, for synchronous tests."""

import base64
import contextlib
import io
import json
import subprocess
import tempfile
from pathlib import Path

import mcp
import numpy as np
import psutil
from anyio.from_thread import start_blocking_portal
from mcp.client.stdio import StdioServerParameters, stdio_client
from PIL import Image

from tests.support.waiting import wait_for


class Reply:
    """Indexed like the JSON in its text block."""

    def __init__(self, result):
        self.result = result
        self.is_error = bool(result.is_error)
        self.text = result.content[0].text
        self.data = json.loads(self.text)

    def __getitem__(self, key):
        assert isinstance(key, int) or key in self.data, f"No {key!r} in {self}"
        return self.data[key]

    def __contains__(self, key):
        return key in self.data

    def __repr__(self):
        return self.text[:1500]

    @property
    def outcome(self):
        """The status, or the error's code, or `ok` for a reading."""
        fields = self.data if isinstance(self.data, dict) else {}
        return fields.get("status") or fields.get("error") or "ok"

    @property
    def png(self):
        assert len(self.result.content) == 2, f"No image with {self}"
        return base64.b64decode(self.result.content[1].data)

    @property
    def pixels(self):
        """Height x width x 3, red first."""
        return np.asarray(Image.open(io.BytesIO(self.png)).convert("RGB"))

    def expect(self, *outcomes):
        assert self.outcome in outcomes, f"Expected {' or '.join(outcomes)}, got {self}"
        assert self.is_error == (self.outcome not in ("ok", "done", "refused")), f"Wrong isError for {self}"
        return self


class Server:
    """`Server(rig, "L2", exclusions={"apps": ["vault"]}, motor={"confirm_seconds": 1})`, to be entered.

    `rig` is anything with `Rig.daimon`. A setting given as a string is the file's whole text.
    Without `data`, the data folder is a throwaway one. In `env`, None takes a variable away.
    """

    def __init__(self, rig, ceiling=None, *, arguments=(), mode="auto", env=None, data=None, **settings):
        self._exits = contextlib.ExitStack()
        self.data = Path(
            data or self._exits.enter_context(tempfile.TemporaryDirectory(prefix="daimon-data-"))
        )
        self.configure(**settings)
        self._command, inherited = rig.daimon(self.data)
        self._env = {name: value for name, value in (inherited | (env or {})).items() if value is not None}
        self._arguments = ["serve", *(["--ceiling", ceiling] if ceiling else []), *arguments]
        self._mode = mode
        # Where the rig accepts the portal's question by itself, a call is repeated until it has.
        self._consenting = bool(getattr(rig, "consenting", False))

    def __enter__(self):
        with self._exits as exits:
            program, *words = self._command
            parameters = StdioServerParameters(
                command=program, args=[*words, *self._arguments], env=self._env
            )
            self._errors = exits.enter_context(tempfile.TemporaryFile("a+", errors="replace"))
            self._portal = exits.enter_context(start_blocking_portal())
            client = mcp.Client(stdio_client(parameters, self._errors), mode=self._mode)
            others = psutil.Process().children()
            try:
                self.client = exits.enter_context(self._portal.wrap_async_context_manager(client))
            except Exception as error:
                error.add_note(self.stderr())
                raise
            self.process = next(child for child in psutil.Process().children() if child not in others)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_):
        self._exits.close()

    def configure(self, **settings):
        """Writes `motor` or `exclusions`."""
        (self.data / "config").mkdir(exist_ok=True)
        for name, content in settings.items():
            text = content if isinstance(content, str) else json.dumps({name: content})
            (self.data / "config" / f"{name}.yaml").write_text(text, encoding="utf-8")

    def tools(self):
        return self._portal.call(self.client.list_tools).tools

    def start(self, tool, /, **arguments):
        """A call in flight, as a `Future` of its `Reply`. An action gets an intent, unless that is None."""
        if tool.startswith("main_") and tool != "main_ceiling":
            arguments.setdefault("intent", "Run a test")
        return self._portal.start_task_soon(
            self._call, tool, {k: v for k, v in arguments.items() if v is not None}
        )

    async def _call(self, tool, arguments):
        reply = Reply(await self.client.call_tool(tool, arguments))
        if reply.is_error:
            print(self.stderr()[-3000:], end="")  # pytest shows it if the test fails
        return reply

    def call(self, tool, /, **arguments):
        def answered():
            reply = self.start(tool, **arguments).result(70)
            return None if self._consenting and "The desktop is asking" in reply.text else [reply]

        return wait_for(answered, "the desktop's consent", 60)[0]

    def ok(self, tool, /, **arguments):
        """A call that must succeed."""
        return self.call(tool, **arguments).expect("ok", "done")

    def command(self, *words):
        """Runs another `daimon` command on the same desktop and data."""
        argv = [*self._command, *words]
        return subprocess.run(argv, env=self._env, input="", capture_output=True, encoding="utf-8")

    def audit(self):
        log = self.data / "logs" / "audit.jsonl"
        return log.read_text(encoding="utf-8") if log.exists() else ""

    def stderr(self):
        self._errors.seek(0)
        return self._errors.read()
