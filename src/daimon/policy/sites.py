"""Whether an address lies on a site that the person protects."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from daimon.model.hosts import host_of

_WEB = ("http://", "https://")
_INNER = re.compile(r"https?://[^\s&]+", re.IGNORECASE)


def is_on(address: str, sites: Collection[str]) -> bool:
    """A page's source, its reader view and a blob that it made all carry its address inside their own."""
    if not sites:
        return False
    addresses = [address] if address.lower().startswith(_WEB) else _INNER.findall(unquote(address[:4000]))
    hosts = map(host_of, addresses)
    return any(host == site or host.endswith(f".{site}") for host in hosts for site in sites)


def is_named_in(text: str, sites: Collection[str]) -> bool:
    """As in a browser's suggestion, or on a tab that has no title."""
    lowered = text.lower()
    return any(re.search(rf"(?<![\w-]){re.escape(s)}(?![\w-]|\.\w)", lowered) for s in sites if s in lowered)
