"""The last step of every reply: blanks become markers, and what has a secret's shape is withheld."""

from collections.abc import Collection
from typing import Any

from daimon.model.secrets import Secret, blanked, marked
from daimon.policy import secrets


def redacted(reply: Any, kinds: Collection[Secret]) -> Any:
    """Each source has withheld what it knew of. This catches a token or a key that came by another way."""
    if isinstance(reply, dict):
        return {key: redacted(value, kinds) for key, value in reply.items()}
    if isinstance(reply, list):
        return [redacted(item, kinds) for item in reply]
    if type(reply) is not str:
        return reply
    return marked(blanked(reply, secrets.by_shape(reply, kinds)))
