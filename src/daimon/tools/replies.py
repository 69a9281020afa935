"""Turns whatever ends a call into the reply that the spec gives it."""

from daimon.model.errors import DaimonError, Failed, NoDesktop, Refused
from daimon.touch.reader import Fields


def failure(tool: str, error: DaimonError) -> Fields:
    acts, reason = tool.startswith("main_"), str(error)[:4_000]
    if isinstance(error, Refused):
        return {"status": "refused", "reason": reason}
    if acts and isinstance(error, Failed):
        return {"status": "error", "reason": reason}
    return {
        "error": "motor_unavailable" if acts and isinstance(error, NoDesktop) else error.code,
        "message": reason,
    }


def is_error(reply: object) -> bool:
    return isinstance(reply, dict) and ("error" in reply or reply.get("status") == "error")
