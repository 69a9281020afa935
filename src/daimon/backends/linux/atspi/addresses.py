"""The address of a web document."""

from __future__ import annotations

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.protocol import method

# Chromium knows the first name, and Gecko the second.
_ADDRESS = tuple(method("Document.GetAttributeValue", "s", name) for name in ("URI", "DocURL"))


async def address_of(document: Node) -> str:
    return next(
        (answer for answer in await document.ask(*_ADDRESS) if isinstance(answer, str) and answer), ""
    )
