"""The one place where a stored secret may be entered."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from daimon.model.diagnostics import swallowed
from daimon.model.hosts import host_of

_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class Site:
    host: str
    port: int = 0
    """0 for any."""
    scheme: str = ""
    """Empty for both http and https."""
    below: bool = False
    """Every host below it counts too."""

    @classmethod
    def parse(cls, text: str) -> "Site | None":
        """A host such as `bank.example`, `*.bank.example` or `localhost:3000`, or a page's address."""
        scheme, _, rest = text.strip().replace("\\", "/").partition("://")
        scheme, rest = (scheme.lower(), rest) if rest else ("", scheme)
        below, rest = rest.startswith("*."), rest.removeprefix("*.")
        try:
            port = urlsplit(f"//{rest}").port or 0
        except ValueError:
            swallowed()
            return None
        host = host_of(f"http://{rest}")
        is_valid = host and scheme in ("", *_PORTS) and ("." in host or not below)
        return cls(host, port, scheme, below) if is_valid else None

    def holds(self, address: str) -> bool:
        """A frame with no address of its own, a blob and a file are on no site."""
        seen = Site.parse(address)
        if seen is None or not seen.scheme or seen.below:
            return False
        if self.scheme == "https" != seen.scheme or self.port not in (0, seen.port or _PORTS[seen.scheme]):
            return False
        is_below = self.below and seen.host.endswith(f".{self.host}")
        return is_below or seen.host.removeprefix("www.") == self.host.removeprefix("www.")

    def __str__(self) -> str:
        scheme, port = f"{self.scheme}://" * bool(self.scheme), f":{self.port}" * bool(self.port)
        return scheme + "*." * self.below + (f"[{self.host}]" if ":" in self.host else self.host) + port


@dataclass(frozen=True, slots=True)
class Program:
    names: tuple[str, ...]
    """What its windows go by. Fixed when the secret is stored, so that no menu entry can redirect it."""

    def __str__(self) -> str:
        return ", ".join(self.names)


Place = Site | Program
