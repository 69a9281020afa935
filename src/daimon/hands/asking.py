"""Puts a question to the person, and leaves the desktop as it was."""

from daimon.hands import menus
from daimon.hands.kit import Kit
from daimon.hands.raising import bring_forward
from daimon.hands.target import Target
from daimon.model.call import Call
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError, Failed, Refused
from daimon.model.geometry import Rect
from daimon.model.prompts import DIALOG_TITLE, Answer, Question
from daimon.model.settings import Level
from daimon.policy.verdict import Verdict

_SECONDS_TO_ACT = 5


def confirm(
    kit: Kit, call: Call, target: Target, worked: Target, action: str, intent: str, verdict: Verdict
) -> None:
    """Returns only if the person allowed it. `worked` is the control that the input to `target` sets off."""
    facts = _facts(worked, action, verdict)
    picture = _picture(kit, target, worked.place or target.place)
    reopen = menus.way_back(kit, call, target) if target.in_menu else None
    if target.scene.menus:
        menus.close(kit, call)
    lease = target.application if verdict.leasable else ""
    answer = _ask(kit, call, facts, intent, picture, lease)
    if answer is Answer.DENIED:
        raise Refused("The person denied it. Don't try another way: ask them what they want.")
    if answer is Answer.TIMED_OUT:
        raise Refused(
            "The confirmation timed out: nobody answered. Ask the person to watch for it, then retry."
        )
    if answer is Answer.LEASED:
        kit.gate.lease(lease, verdict.risk)
    if reopen is not None:
        reopen()


def offer_ceiling(kit: Kit, call: Call, level: Level, intent: str) -> None:
    """The settings ask for more than this server started with. An assistant may have edited them."""
    facts = {
        "Action": f"Raise the ceiling from {kit.gate.ceiling.name} to {level.name} ({level.word})",
        "Why": "The ceiling was raised after this server started. Allow it only if you did that.",
    }
    answer = Answer.TIMED_OUT
    with ignoring(Refused):  # the ceiling then stays as it is
        answer = _ask(kit, call, facts, intent, b"", "")
    if answer is Answer.ALLOWED:
        kit.gate.settings.approve_ceiling(level)
    elif answer is Answer.DENIED:
        kit.gate.settings.decline_ceiling(level)
    else:
        kit.gate.put_off_offer()


def _facts(target: Target, action: str, verdict: Verdict) -> dict[str, str]:
    summary = target.summary()
    title = summary.get("title")
    return {
        "Application": " — ".join(dict.fromkeys(filter(None, [target.application, summary.get("window")]))),
        "Target": " ".join(filter(None, [summary.get("role"), title and f"“{title}”"])),
        "Action": action,
        "Why": verdict.why[:1].upper() + verdict.why[1:],
        "Words": verdict.seen if verdict.seen != title else "",
        "Question": " ".join(line for line in verdict.question.splitlines() if line != summary.get("window")),
    }


def _ask(kit: Kit, call: Call, facts: dict[str, str], intent: str, picture: bytes, lease: str) -> Answer:
    seconds = min(kit.gate.settings.motor().confirm_seconds, call.seconds_left - _SECONDS_TO_ACT)
    if seconds < 1:
        raise Refused("The confirmation timed out: this call has no time left to ask. Retry it on its own.")
    question = Question(tuple((k, v) for k, v in facts.items() if v), intent, seconds, picture, lease)
    kit.held.release_all()
    active = kit.surveyor.scene().active
    try:
        answer = kit.desktop.prompt.ask(question, lambda: call.cancelled.is_set() or kit.gate.brake.stopped())
    except Failed as error:
        raise Refused(f"Confirmation is unavailable: the dialog could not be shown. {error}") from None
    call.check()
    kit.gate.require_running()
    call.poll(lambda: all(window.title != DIALOG_TITLE for window in kit.surveyor.scene().showing), 1)
    if active is not None and kit.surveyor.scene().by_id(active.id):
        with ignoring(Failed):  # the second look at the target then refuses
            bring_forward(kit, call, active)
    # Answering is not the person turning to other work.
    kit.attention.acted()
    return answer


def _picture(kit: Kit, target: Target, place: Rect | None) -> bytes:
    windows = [target.window, *([target.scene.active, *target.scene.menus] if target.in_menu else [])]
    areas = [window.bounds for window in windows if window] or [p.grown(300) for p in [target.place] if p]
    if not areas:
        return b""
    for area in areas[1:]:
        areas[0] = areas[0].hull(area)
    try:
        return kit.eyes.portrait(areas[0], place)
    except DaimonError:
        swallowed()
        return b""  # the facts are still worth asking on
