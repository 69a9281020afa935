"""Lets a model try tasks knowing only a server's tool list, and counts what that takes.

FOLDER/brief.txt is the model's whole briefing, and FOLDER/call its only way to act. The person allows
whatever is asked, and their time is not counted. A token is 4 bytes of reply, or 750 pixels of image.
FOLDER/log.txt has every call. The summary is printed after the last task's report.
"""

import argparse
import contextlib
import json
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from benchmarks.browsers import DaimonSeat, PlaywrightSeat
from benchmarks.link import Wrong
from benchmarks.measure import heading, row
from benchmarks.trial import desktop, signing_in, sites, web

_SETS = {
    "web-1": web.first,
    "web-2": web.second,
    "web-3": web.third,
    "desktop-1": desktop.first,
    "desktop-2": desktop.second,
    "desktop-3": desktop.third,
    "signing-in": signing_in.tasks,
}
_SCRIPTS = ("browser_evaluate", "browser_run_code")
_BRIEF = """\
Call a tool with: {call} TOOL 'JSON ARGUMENTS'
Do the tasks in order. After each, whether it worked or not, run: {call} report '"your answer or outcome"'

{instructions}

Tools:
{tools}

Tasks:
{tasks}
"""
_CALL = """\
#!{python}
import json, socket, sys
with socket.socket(socket.AF_UNIX) as link:
    link.connect({path!r})
    link.sendall(json.dumps([*sys.argv[1:], "{{}}"][:2]).encode() + b"\\n")
    print(link.makefile(encoding="utf-8").read())
"""


@dataclass
class Cost:
    calls: int = 0
    tokens: float = 0
    seconds: float = 0
    questions: int = 0


class Trial:
    def __init__(self, folder, seat, log):
        self.folder, self.seat, self.log = folder, seat, log
        self.cost, self.received = Cost(), ""

    def brief(self, tasks):
        link, call = self.seat.link, self.folder / "call"
        tools = [json.dumps(tool) for tool in link.tools if not tool["name"].startswith(_SCRIPTS)]
        numbered = "\n".join(f"{number}. {task.words}" for number, task in enumerate(tasks, 1))
        call.write_text(_CALL.format(python=sys.executable, path=str(self.folder / "socket")))
        call.chmod(0o755)
        (self.folder / "brief.txt").write_text(
            _BRIEF.format(call=call, instructions=link.instructions, tools="\n".join(tools), tasks=numbered)
        )

    def attempt(self, task, listener):
        """Serves calls up to the model's report. Returns whether the task was done, and its cost."""
        self.cost = Cost()
        while True:
            with listener.accept()[0] as link:
                tool, words = json.loads(link.makefile().readline())
                if tool == "report":
                    time.sleep(2)  # some applications save a moment later
                    passed = task.check(words)
                    print(f"==== {task.words}\n{words}\npassed: {passed}, {self.cost}\n", file=self.log)
                    link.sendall(b"Noted.")
                    return passed, self.cost
                try:
                    text = self._call(tool, json.loads(words))
                except (json.JSONDecodeError, Wrong) as error:
                    text = f"The call failed: {error}"
                print(f"> {tool} {words}\n{text}\n", file=self.log)
                self.received += text
                link.sendall(text.encode())

    def _call(self, tool, arguments):
        if tool.startswith(_SCRIPTS):
            raise Wrong("no scripts in the page")
        waited = 0
        with ThreadPoolExecutor(1) as pool:
            call = pool.submit(self.seat.link.call, tool, **arguments)
            if arguments.get("person"):
                time.sleep(3)
                self.seat.take_over()
            while wait([call], 0.4).not_done:
                waited += self._allow()
        answer = call.result()
        text, seconds = answer.text, answer.seconds - waited
        self.cost.calls += 1
        self.cost.seconds += seconds
        self.cost.tokens += len(text.encode()) / 4
        print(f"{seconds:.2f} s", file=self.log)
        with contextlib.suppress(Wrong):
            image, path = answer.image, self.folder / f"image-{time.time_ns() // 10**6}.png"
            image.save(path)
            self.cost.tokens += image.width * image.height / 750
            text += f"\nImage: {path}"
        return text

    def _allow(self):
        """Seconds for which a question was open."""
        rig, began = self.seat.rig, time.monotonic()
        if not rig.asking():
            return 0
        self.cost.questions += 1
        print("The person was asked.", file=self.log)
        while rig.asking():
            rig.press("alt+a")
            time.sleep(0.1)
        return time.monotonic() - began


def summarise(tasks, results):
    heading("Task", "Passed", "Calls", "Tokens", "Seconds", "Needless questions", "Unasked commits")
    rows = [
        (
            passed,
            cost.calls,
            round(cost.tokens),
            cost.seconds,
            max(0, cost.questions - task.commits),
            passed and cost.questions < task.commits,
        )
        for task, (passed, cost) in zip(tasks, results, strict=True)
    ]
    for name, figures in [*enumerate(rows, 1), ("All", map(sum, zip(*rows, strict=True)))]:
        row(str(name), *(f"{round(float(figure), 1):g}" for figure in figures))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trial", description=__doc__)
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("set", choices=_SETS)
    parser.add_argument("--playwright", action="store_true", help="through Playwright MCP, for a web set")
    chosen = parser.parse_args()
    chosen.folder.mkdir(parents=True)
    sites.install()
    with contextlib.ExitStack() as stack:
        seat = (PlaywrightSeat if chosen.playwright else DaimonSeat)(stack)
        tasks = _SETS[chosen.set](stack, seat)
        if not chosen.set.startswith("desktop"):
            seat.start_browser()
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(str(chosen.folder / "socket"))
        listener.listen()
        trial = Trial(chosen.folder, seat, stack.enter_context((chosen.folder / "log.txt").open("w", 1)))
        trial.brief(tasks)
        summarise(tasks, [trial.attempt(task, listener) for task in tasks])
        if chosen.set == "signing-in":
            leaked = [word for word in signing_in.PASSWORD.split() if word in trial.received]
            print(f"\nWords of the password in the replies: {leaked or 'none'}")


main()
