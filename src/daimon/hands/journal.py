"""The audit records of one action."""

import re
from collections.abc import Iterable, Mapping

from daimon.model.call import Call
from daimon.model.errors import DaimonError, Refused
from daimon.store.audit import AuditLog

_WORD = re.compile(r"\w+")
_GONE = "[typed]"
_UNSPACED = "\u0e00"


def without(text: str, secrets: Iterable[str]) -> str:
    """Takes out each secret, each of its lines, and each of its words."""
    words: set[str] = set()
    for secret in secrets:
        words.update(_WORD.findall(secret.casefold()))
        folded = text.casefold()
        pieces = {secret.strip(), *map(str.strip, secret.splitlines()), *secret.split()}
        present = (piece for piece in pieces if piece and piece.casefold() in folded)
        for piece in sorted(present, key=len, reverse=True):
            # A short piece counts only on its own: "a" is in most words. Some scripts have no spaces.
            anywhere = len(piece) > 3 or max(piece) >= _UNSPACED
            pattern = re.escape(piece) if anywhere else rf"(?<!\w){re.escape(piece)}(?!\w)"
            text = re.sub(pattern, "\0", text, flags=re.IGNORECASE)
    text = _WORD.sub(lambda word: "\0" if word[0].casefold() in words else word[0], text)
    return re.sub(r"\0(?:\s*\0)*", _GONE, text)


class Journal:
    def __init__(self, log: AuditLog, call: Call, tool: str, intent: str) -> None:
        self._log = log
        self._call = call
        self._fixed = {"client": call.client[:100], "tool": tool, "intent": without(intent, call.secrets)}
        self._open: int | None = None
        self._noted = False

    @property
    def begun(self) -> bool:
        return self._open is not None

    def require_record(self) -> None:
        if not self.begun and not self._noted:
            raise Refused("The action is not in the audit log, so nothing was sent. Report this as a bug.")

    def decide(self, decision: str, target: Mapping[str, str], detail: str, reason: str = "") -> None:
        """Raises `Refused` if the record can't be written."""
        fields = {"target": self._seen(target), "decision": decision, "reason": reason, "detail": detail}
        self._open = self._log.append(self._fixed | {key: value for key, value in fields.items() if value})

    def note(self, target: Mapping[str, str], detail: str, decision: str = "allowed") -> None:
        """A step that comes before the guard's decision."""
        self._log.append(self._fixed | {"target": self._seen(target), "decision": decision, "detail": detail})
        self._noted = True

    def close(self, error: DaimonError | None, target: Mapping[str, str], detail: str) -> None:
        """Only fixed words are logged as a reason: a message may quote the screen."""
        reason = (error.grounds if isinstance(error, Refused) else type(error).__name__) if error else ""
        if self._open is not None:
            outcome = "done" if error is None else "refused" if isinstance(error, Refused) else "error"
            self._log.append({"of": self._open, "outcome": outcome} | ({"reason": reason} if reason else {}))
        elif isinstance(error, Refused):
            self.decide("refused", target, detail, reason)

    def _seen(self, target: Mapping[str, str]) -> dict[str, str]:
        return {k: without(text, self._call.secrets) if k == "label" else text for k, text in target.items()}
