"""Several steps in one call. Each takes the whole chain, as it would alone."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any, cast

from pydantic import Field

from daimon.hands import observing
from daimon.hands.runner import Result
from daimon.model import stopwatch, timing
from daimon.model.budget import REPLY_BYTES, clipped, fitting, weight
from daimon.model.call import Call
from daimon.model.diagnostics import describe, ignoring, log
from daimon.model.errors import DaimonError, InvalidArguments, NotAnswering
from daimon.model.settings import Level
from daimon.tools.arguments import Arguments
from daimon.tools.base import Action, Host, Illustrated, Name, Tool
from daimon.tools.keyboard import Fill
from daimon.tools.replies import failure
from daimon.tools.vue import Snapshot

_CUT = {"truncated": "Only its start fits. Repeat the reading in a call of its own."}


class Step(Arguments):
    tool: Name
    arguments: dict[str, Any] = Field({})


class Sequence(Tool):
    """Run up to 50 steps in one call; prefer it to separate calls. A step is any main_* action or reading;
    a snapshot only last. Steps inherit intent and wait up to 3 s for their target, so one sequence can
    launch, open a dialog, fill it and read the result. Stops at the first step that fails."""

    name_ = "main_sequence"
    read_only = False
    level = Level.L1

    steps: Annotated[list[Step], Field(min_length=1, max_length=50)]
    intent: Annotated[str, Field(min_length=1, max_length=2_000)]
    observe: bool = False

    @classmethod
    def destructive(cls) -> bool:
        return True

    def run(self, host: Host, call: Call) -> Result | Illustrated:
        tools = [self._checked(host, number, step) for number, step in enumerate(self.steps, 1)]
        secrets = tuple(secret for tool in tools if isinstance(tool, Action) for secret in tool.secrets)
        hands = host.services.hands
        call = replace(call, patience=timing.PENDING, changes=hands.desktop.changes).hiding(secrets)
        before = observing.beforehand(hands, call, getattr(tools[0], "query", None)) if self.observe else None
        replies: list[object] = []
        outcome: Result = {"status": "done"}
        png = b""
        acts = any(isinstance(tool, Action) for tool in tools)
        with hands.exclusively(call) if acts else nullcontext():
            for number, tool in enumerate(tools, 1):
                with stopwatch.timed(tool.name_, call.changes):
                    goes_on = isinstance(tool, Fill) and hands.settling.is_after_plain_text
                    if number > 1 and isinstance(tool, Action) and not goes_on:
                        with ignoring(DaimonError):  # the step meets it too, and tells what ran
                            hands.settling.await_windows(call, reading=False)
                    reply = _attempt(tool, host, call)
                if isinstance(reply, Illustrated):
                    png, reply = reply.png, cast(Any, reply.fields)
                if stop := _stop(reply):
                    status, reason = stop
                    ran = f"{number - 1} of {len(tools)} steps ran."
                    outcome = {"status": status, "reason": f"Step {number} ({tool.name_}): {reason} {ran}"}
                    replies.append(
                        {"status": status} | {k: v for k, v in reply.items() if k in ("error", "met")}
                    )
                    break
                replies.append(_brief(reply) if isinstance(tool, Action) else reply)
        outcome["completed"] = len(replies) - (outcome["status"] != "done")
        changes = {} if before is None else {"changes": observing.changes(hands, call, before)}
        fields = outcome | {"steps": _within(replies, REPLY_BYTES - 50 - weight(outcome | changes))} | changes
        return Illustrated(fields, png) if png else fields

    def _checked(self, host: Host, number: int, step: Step) -> Tool:
        try:
            kind = host.tools.get(step.tool)
            if kind is None or kind is Sequence or (kind is Snapshot and number < len(self.steps)):
                raise InvalidArguments(
                    "A step is an action or a reading: no sequence, and a snapshot only last."
                )
            own = {key: value for key, value in step.arguments.items() if key != "intent" or value}
            if issubclass(kind, Action):
                action = kind.parse({"intent": self.intent} | own)
                action.prepare(host)
                return action
            return kind.parse({key: value for key, value in own.items() if key != "intent"})
        except InvalidArguments as error:
            raise InvalidArguments(f"Step {number} ({step.tool[:40]}): {error} No step ran.") from None


def _attempt(tool: Tool, host: Host, call: Call) -> Any:
    reply = None

    def is_final() -> bool:
        nonlocal reply
        try:
            call.check()
            reply = host.run(tool, call)
        except DaimonError as error:
            log.info("the step %s ended with %s", tool.name_, describe(error))
            reply = failure(tool.name_, error)
            # A reading can be repeated. An action has waited already, and may have been sent in part.
            return isinstance(tool, Action) or not isinstance(error, NotAnswering)
        return True

    call.poll(is_final, timing.PENDING)
    return reply


def _stop(reply: Any) -> tuple[str, str] | None:
    if not isinstance(reply, dict):
        return None
    if reply.get("met") is False:
        unmet = "What it waited for did not happen. Look at the screen."
        return reply.get("status", "error"), reply.get("reason", unmet)
    if "error" in reply:
        return "error", reply["message"]
    return (reply["status"], reply["reason"]) if reply.get("status", "done") != "done" else None


def _brief(reply: dict[str, Any]) -> dict[str, Any]:
    """Without what the step itself already says."""
    result = {key: value for key, value in reply["result"].items() if key not in ("action", "source")}
    result["target"] = {key: value for key, value in result["target"].items() if key != "window"}
    return {k: v for k, v in reply.items() if k != "focus"} | {
        "result": {k: v for k, v in result.items() if v != {}}
    }


def _within(replies: list[Any], room: int) -> list[Any]:
    """Small replies stay whole, and the large ones share what is left."""
    by_size = sorted(range(len(replies)), key=lambda index: weight(replies[index]))
    for rank, index in enumerate(by_size):
        share, reply = room // (len(replies) - rank), replies[index]
        if weight(reply) >= share and isinstance(reply, dict):
            key = max(reply, key=lambda name: weight(reply[name]))
            if isinstance(reply[key], (str, list)):
                rest = {
                    name: value for name, value in reply.items() if name not in (key, "next_offset")
                } | _CUT
                left = max(share - weight(rest) - len(key) - 5, 2)
                start = (
                    clipped(reply[key], left) if isinstance(reply[key], str) else fitting(reply[key], left)[0]
                )
                replies[index] = {key: start} | rest
        room -= weight(replies[index]) + 1
    return replies
