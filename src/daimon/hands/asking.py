"""Puts a question to the person, and leaves the desktop as it was."""

import time
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from daimon.guard.verdict import Risk, Verdict
from daimon.hands import menus
from daimon.model import timing
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError, Failed, Refused
from daimon.model.geometry import Rect
from daimon.model.prompts import DIALOG_TITLE, Answer, Question
from daimon.model.settings import Level
from daimon.model.windows import Window
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.hands.runner import Runner

_SECONDS_TO_ACT = 5


def confirm(runner: "Runner", target: Target, worked: Target, action: str, verdict: Verdict) -> None:
    """Returns only if the person allowed it. `worked` is the control that the input to `target` sets off."""
    facts = _facts(worked, action, verdict)
    picture = _picture(runner, target, worked.place or target.place)
    reopen = runner.hands.menus.way_back(runner, target) if target.in_menu and target.scene.menus else None
    if target.scene.menus:
        menus.close(runner)
    command = verdict.seen if verdict.risk is Risk.IRREVERSIBLE else None
    lease = _lease_terms(target.application, command) if verdict.leasable and target.application else ""
    answer = _ask(runner, facts, picture, lease, target.window)
    _require_yes(answer)
    if answer is Answer.LEASED:
        runner.hands.gate.lease(target.application, command)
    if reopen is not None:
        reopen()


def allow(runner: "Runner", target: Target, action: str, facts: dict[str, str]) -> None:
    """A question that is not the guard's, and is asked at any ceiling. Returns only if the answer is yes."""
    runner.note(target, action, "asked")
    picture = _picture(runner, target, target.place)
    if target.scene.menus:
        menus.close(runner)
    _require_yes(_ask(runner, _whereabouts(target) | facts, picture, "", target.window))
    runner.note(target, action, "confirmed")


def offer_ceiling(runner: "Runner", level: Level) -> None:
    """The settings ask for more than this server started with. An assistant may have edited them."""
    facts = {
        "Action": f"Raise the ceiling from {runner.hands.gate.ceiling.name} to {level.name} ({level.word})",
        "Why": "The ceiling was raised after this server started. Allow it only if you did that.",
    }
    answer = Answer.TIMED_OUT
    with ignoring(Refused):  # the ceiling then stays as it is
        answer = _ask(runner, facts, b"", "", None)
    if answer is Answer.ALLOWED:
        runner.hands.gate.settings.approve_ceiling(level)
    elif answer is Answer.DENIED:
        runner.hands.gate.settings.decline_ceiling(level)
    else:
        runner.hands.gate.put_off_offer()


def _require_yes(answer: Answer) -> None:
    if answer is Answer.DENIED:
        raise Refused("The person denied it. Don't try another way: ask them what they want.")
    if answer is Answer.TIMED_OUT:
        raise Refused(
            "The confirmation timed out: nobody answered. Ask the person to watch for it, then retry."
        )


def _lease_terms(application: str, command: str | None) -> str:
    if command is None:
        return f"questions like this one in {application}. Sending, paying and deleting will still ask."
    return f"questions about this same command in {application}, and about commands that only read."


def _whereabouts(target: Target) -> dict[str, str]:
    summary = target.summary()
    title = summary.get("title")
    return {
        "Application": " — ".join(dict.fromkeys(filter(None, [target.application, summary.get("window")]))),
        "Site": _site(target),
        "Target": " ".join(filter(None, [summary.get("role"), title and f"“{title}”"])),
    }


def _facts(target: Target, action: str, verdict: Verdict) -> dict[str, str]:
    summary = target.summary()
    title = summary.get("title")
    return _whereabouts(target) | {
        "Action": action,
        "Why": verdict.why[:1].upper() + verdict.why[1:],
        "Amount": verdict.stake,
        "Words": verdict.seen if verdict.seen != title else "",
        "Text": verdict.ahead if verdict.ahead != verdict.seen else "",
        "Question": " ".join(line for line in verdict.question.splitlines() if line != summary.get("window")),
    }


def _site(target: Target) -> str:
    """The page's host, then that of a frame in it."""
    hosts = []
    for element in target.lineage:
        with ignoring(ValueError):
            hosts.append(urlsplit(element.address).hostname)
    return ", ".join(dict.fromkeys(filter(None, hosts)))


def _ask(runner: "Runner", facts: dict[str, str], picture: bytes, lease: str, about: Window | None) -> Answer:
    hands, call, intent = runner.hands, runner.call, runner.request.intent
    limit = call.seconds_left - _SECONDS_TO_ACT
    seconds = min(hands.gate.settings.motor().confirm_seconds, limit)
    if seconds < 1:
        raise Refused("The confirmation timed out: this call has no time left to ask. Retry it on its own.")
    hands.held.release_all()
    active = hands.surveyor.scene().active
    is_about_it = active is not None and about is not None and active.pid == about.pid
    theirs = runner.sharing.persons_window
    question = Question(
        tuple((heading, value) for heading, value in facts.items() if value),
        intent,
        seconds,
        picture,
        lease,
        limit,
        person_at=time.monotonic() - hands.presence.seconds_away,
        elsewhere=active is not None and about is not None and not is_about_it,
        left_window=theirs.id if is_about_it and theirs and about and theirs.pid != about.pid else 0,
    )
    try:
        answer = hands.desktop.prompt.ask(
            question, lambda: call.cancelled.is_set() or hands.gate.brake.stopped()
        )
    except Failed as error:
        raise Refused(f"Confirmation is unavailable: the dialog could not be shown. {error}") from None
    if answer is not Answer.TIMED_OUT:
        hands.presence.excuse()
    call.check()
    hands.gate.require_running()
    call.poll(
        lambda: all(window.title != DIALOG_TITLE for window in hands.surveyor.scene().showing),
        timing.RESPONSE,
    )
    goes_on = answer in (Answer.ALLOWED, Answer.LEASED) and (is_about_it or about is None)
    if goes_on and runner.sharing.committed and not runner.sharing.in_background:
        # Their hand may move on from the button, which would cut short an action that can't start over.
        call.pause(timing.LATE)
        call.poll(
            lambda: not hands.presence.is_at_work, min(timing.LOADING, call.seconds_left - _SECONDS_TO_ACT)
        )
    scene = hands.surveyor.scene()
    # Otherwise the person may have turned to another window meanwhile, and it is theirs to keep.
    if active is not None and scene.by_id(active.id) and (goes_on or scene.active is None):
        with ignoring(Failed, Refused):  # the second look at the target then refuses
            runner.give_back(active)
    hands.attention.acted()
    return answer


def _picture(runner: "Runner", target: Target, place: Rect | None) -> bytes:
    windows = [target.window, *([target.scene.active, *target.scene.menus] if target.in_menu else [])]
    areas = [window.bounds for window in windows if window] or [p.grown(300) for p in [target.place] if p]
    if not areas or (
        target.window and target.window.behind and runner.surveyor.scene().is_covered(target.window)
    ):
        return b""
    for area in areas[1:]:
        areas[0] = areas[0].hull(area)
    try:
        return runner.hands.eyes.portrait(areas[0], place)
    except DaimonError:
        swallowed()
        return b""  # the facts are still worth asking on
