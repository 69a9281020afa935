"""The last step of every reply: blanks become markers, and what has a secret's shape is withheld."""

from typing import Any

from daimon.model.secrets import blanked, marked
from daimon.model.settings import Exclusions
from daimon.policy import secrets
from daimon.policy.secrets import entered


def redacted(reply: Any, rules: Exclusions) -> Any:
    """Each source has withheld what it knew of. This catches a token or a key that came by another way."""
    if isinstance(reply, dict):
        return {key: _field(key, value, rules) for key, value in reply.items()}
    if isinstance(reply, list):
        return [redacted(item, rules) for item in reply]
    if type(reply) is not str:
        return reply
    spans = [*secrets.by_shape(reply, rules.built_in), *entered.find(reply, rules.entered)]
    return marked(blanked(reply, secrets.merged(spans)))


def _field(key: str, value: Any, rules: Exclusions) -> Any:
    """An error may quote what an action read in order to check itself, such as a list's choices."""
    if key in ("reason", "message") and isinstance(value, str):
        value = blanked(value, secrets.find(value, rules.built_in))
    return value if key in ("status", "error") else redacted(value, rules)
