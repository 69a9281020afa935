"""An MCP client writes and saves a note in a real editor, beside a window that it may not see or touch."""

import base64
import io
import json
import sys
import tempfile
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from PIL import Image

from daimon.backends.linux.virtual import VirtualDesktop

NOTE = "Liste pour Zoë : crème brûlée, café, piñata.\nÀ bientôt !"
SECRET = "Account 4417 1234, PIN 9021"
TINT = (0x3A, 0x2A, 0x5C)
EXCLUSIONS = 'exclusions:\n  window_titles: ["bank.txt"]\n'


def check(holds, claim):
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"  ok: {claim}")


class Assistant:
    def __init__(self, client, output):
        self.client = client
        self.output = output

    async def call(self, tool, expect="done", **arguments):
        started = time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        elapsed = (time.perf_counter() - started) * 1000
        text = result.content[0].text
        reply = json.loads(text)
        status = reply.get("status", reply.get("error", "done"))
        print(f"{tool:<18}{elapsed:6.0f} ms  {arguments.get('intent', '')}".rstrip())
        if status != expect or SECRET in text:
            sys.exit(f"FAILED: {text}")
        return reply, result.content[1:]

    async def snapshot(self, name):
        await self.call("vue_wait", stable=True)
        _, (image,) = await self.call("vue_snapshot", max_width=0)
        png = base64.b64decode(image.data)
        (self.output / name).write_bytes(png)
        return Image.open(io.BytesIO(png)).convert("RGB")


async def write_note(assistant, note):
    editor = {"window_title": note.name}
    await assistant.call("vue_wait", **editor, timeout=30)
    place = {"x": 30, "y": 40, "width": 640, "height": 420}
    await assistant.call("main_window_place", title=note.name, **place, intent="Make room")
    await assistant.snapshot("1-empty.png")
    await assistant.call("main_click", x=350, y=250, **editor, intent="Click into the editor")
    await assistant.call("main_type", text=NOTE, intent="Write the note")
    await assistant.call("main_key", key="ctrl+s", intent="Save it")
    with anyio.move_on_after(10):
        while note.read_text(encoding="utf-8").rstrip("\n") != NOTE:
            await anyio.sleep(0.02)
    check(note.read_text(encoding="utf-8").rstrip("\n") == NOTE, f"the file on disk holds {NOTE!r}")
    await assistant.snapshot("2-saved.png")


async def meet_protected(assistant):
    with anyio.move_on_after(30):
        while not (seen := (await assistant.call("vue_snapshot"))[0]).get("censored_rects"):
            await anyio.sleep(0.5)
    check(seen.get("censored_rects"), "the snapshot says that a part of it is censored")
    picture = await assistant.snapshot("3-protected.png")
    seen, _ = await assistant.call("vue_snapshot")
    x, y, width, height = max(seen["censored_rects"], key=lambda r: r["width"] * r["height"]).values()
    colours = picture.crop((x, y, x + width, y + height)).getcolors()
    check(colours == [(width * height, TINT)], "the bank's window is one flat tint")
    listed, _ = await assistant.call("touche_windows")
    check("bank.txt" not in json.dumps(listed), "it is absent from the list of windows")
    middle = {"x": x + width // 2, "y": y + height // 2}
    refusal, _ = await assistant.call(
        "main_click", "refused", **middle, intent="Click into the bank's window"
    )
    print(f"  refused: {refusal['reason']}")


async def main(output):
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="daimon-demo-") as folder, VirtualDesktop((1360, 560)) as desktop:
        data, note, bank = (Path(folder, name) for name in ("data", "note.txt", "bank.txt"))
        (data / "config").mkdir(parents=True)
        (data / "config" / "exclusions.yaml").write_text(EXCLUSIONS)
        note.touch()
        bank.write_text(SECRET)
        server = StdioServerParameters(
            command=str(Path(sys.executable).with_name("daimon")),
            args=["serve", "--ceiling", "L2"],
            env=desktop.env | {"DAIMON_DATA_DIR": str(data)},
        )
        desktop.run(["mousepad", "--disable-server", str(note)])
        async with Client(server) as client:
            assistant = Assistant(client, output)
            await write_note(assistant, note)
            desktop.run(["mousepad", "--disable-server", str(bank)])
            await meet_protected(assistant)
        log = (data / "logs" / "audit.jsonl").read_text(encoding="utf-8")
        check("main_type" in log and "Liste" not in log, "the audit log has the actions, but not the text")
    print(f"The snapshots are in {output}")


if __name__ == "__main__":
    anyio.run(main, Path(sys.argv[1]).absolute())
