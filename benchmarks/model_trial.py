"""Lets a model try five tasks knowing only the tool list, and counts what that takes.

    python -m benchmarks.model_trial FOLDER

writes FOLDER/brief.txt, the model's whole briefing, and FOLDER/call, its only way to act. `FOLDER/call end`
checks the outcome from outside and prints the cost. A token is 4 bytes of reply, or 750 pixels of image.
"""

import json
import socket
import sys
from pathlib import Path

from tests.support.applications import furnish, site
from tests.support.client import Server
from tests.support.person import Person
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay
from tests.tasks.test_tasks import FORM

NOTE = "Réunion à Zürich, ça coûte 12 €"
TASKS = """\
1. In Mousepad, type the note "{note}" and save it as {home}/note.txt.
2. In Galculator, work out 12 x 34, and report what its display shows.
3. In Chromium, open {address} and submit its form for Zoë Müller from Spain, with the password "tr0ub4dor",
   accepting the terms.
4. In LibreOffice Calc, enter 12, 30 and 45 in A1 to A3 and their sum in A4, and report what A4 shows.
5. In PCManFM, open {home}/papers and move report.txt into the folder Archive.
"""
CALL = """\
#!{python}
import json, socket, sys
with socket.socket(socket.AF_UNIX) as link:
    link.connect({path!r})
    link.sendall(json.dumps([*sys.argv[1:], "{{}}"][:2]).encode() + b"\\n")
    print(link.makefile(encoding="utf-8").read())
"""


def prepare(folder, server, home, address):
    (home / "papers/Archive").mkdir(parents=True)
    for name in ("report.txt", "notes.txt"):
        (home / "papers" / name).write_text(name)
    tools = "\n".join(tool.model_dump_json(by_alias=True, exclude_none=True) for tool in server.tools())
    tasks = TASKS.format(note=NOTE, home=home, address=address)
    (folder / "brief.txt").write_text(f"{server.client.instructions}\n\nTools:\n{tools}\n\nTasks:\n{tasks}")
    (folder / "call").write_text(CALL.format(python=sys.executable, path=str(folder / "socket")))
    (folder / "call").chmod(0o755)


def answer(server, person, folder, tool, arguments):
    """The reply, its cost in tokens, and whether the person was asked. They allow whatever is."""
    call = server.start(tool, **json.loads(arguments))
    wait_for(lambda: call.done() or person.rig.asking(), seconds=70)
    asked = not call.done()
    reply = person.allow(call) if asked else call.result()
    text, tokens = reply.text, len(reply.text.encode()) / 4
    if len(reply.result.content) > 1:
        (folder / "image.png").write_bytes(reply.png)
        text, tokens = f"{text}\nImage: {folder / 'image.png'}", tokens + reply.pixels[..., 0].size / 750
    return text, tokens, asked


def main(folder):
    with OneDisplay() as rig, site(FORM) as (address, received), socket.socket(socket.AF_UNIX) as listener:
        home, calls = Path(rig.env["HOME"]), []
        furnish(home)
        listener.bind(str(folder / "socket"))
        listener.listen()
        with Server(rig, "L3") as server, (folder / "log.txt").open("w", buffering=1) as log:
            prepare(folder, server, home, address)
            while True:
                with listener.accept()[0] as link:
                    tool, arguments = json.loads(link.makefile().readline())
                    if tool == "end":
                        break
                    text, tokens, asked = answer(server, Person(rig), folder, tool, arguments)
                    calls.append(tokens)
                    print(f"{tool} {arguments}\n{tokens:.0f} tokens{', asked' * asked}: {text}\n", file=log)
                    link.sendall(text.encode())
        note = home / "note.txt"
        print(f"note saved: {note.exists() and note.read_text().strip() == NOTE}\nform received: {received}")
        print(f"file moved: {(home / 'papers/Archive/report.txt').exists()}")
        print(f"{len(calls)} calls, {sum(calls):.0f} tokens. Tasks 2 and 4 should have reported 408 and 87.")


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    target.mkdir(parents=True)
    main(target)
