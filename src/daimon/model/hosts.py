"""One spelling for a host, whether it comes from a browser or from the person."""

import re
from urllib.parse import urlsplit

from daimon.model.diagnostics import swallowed

_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|[0-9a-f:]+")


def host_of(address: str) -> str:
    """In lower-case ASCII, without a port. The scheme may be left out. Empty if it is no host."""
    import idna  # its tables are large, and only a rule for a site needs them

    address = address.replace("\\", "/")
    try:
        host = (urlsplit(address if "://" in address else f"//{address}").hostname or "").strip(".")
        host = host if host.isascii() else idna.encode(host, uts46=True).decode()
    except ValueError:
        swallowed()
        return ""
    return host if _HOST.fullmatch(host) else ""


def site_of(text: str) -> str:
    """A rule covers all below its host, so what people put before that is dropped."""
    host = host_of(re.sub(r"^(\w+://)?\*\.", r"\1", text.strip()))
    return re.sub(r"^(?:www\.)+(?=.+\.)", "", host)
