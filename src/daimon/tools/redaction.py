"""The last step of every reply: blanks become markers, and what has a secret's shape is withheld."""

from collections.abc import Collection
from typing import Any

from daimon.model.secrets import Secret, blanked, marked
from daimon.policy import secrets


def redacted(reply: Any, kinds: Collection[Secret]) -> Any:
    """Each source has withheld what it knew of. This catches a token or a key that came by another way."""
    if isinstance(reply, dict):
        return {key: redacted(_message(key, value, kinds), kinds) for key, value in reply.items()}
    if isinstance(reply, list):
        return [redacted(item, kinds) for item in reply]
    if type(reply) is not str:
        return reply
    return marked(blanked(reply, secrets.by_shape(reply, kinds)))


def _message(key: str, value: Any, kinds: Collection[Secret]) -> Any:
    """An error may quote what an action read in order to check itself, such as a list's choices."""
    is_message = key in ("reason", "message") and isinstance(value, str)
    return blanked(value, secrets.find(value, kinds)) if is_message else value
