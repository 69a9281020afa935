"""Whether a field lies in the place that a stored secret belongs to."""

import ipaddress

from daimon.model.diagnostics import ignoring
from daimon.model.elements import Lineage, Role
from daimon.model.places import Place, Program, Site
from daimon.model.windows import Window
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.policy.rule_names import is_named

_MERE_PART = "document frame"
"""AT-SPI's role for `role="document"`, which is a part of its page."""


def addresses_in(lineage: Lineage) -> list[str]:
    """Of the page, then of each frame around the element. Empty text for one that does not tell."""
    pages = (each for each in lineage if each.role is Role.DOCUMENT)
    return [page.address for page in pages if page.address or page.native_role != _MERE_PART]


def is_in(place: Place, window: Window, lineage: Lineage) -> bool:
    addresses = addresses_in(lineage)
    if isinstance(place, Site):
        return bool(addresses) and all(map(place.holds, addresses))
    # An application may be made of web pages, but a frame from elsewhere is not its own.
    hosts = [site.host if (site := _web_site(address)) else "" for address in addresses]
    return owns(place, window) and not belongs_to(window, BROWSERS) and len(set(hosts)) <= 1


def owns(program: Program, window: Window) -> bool:
    return is_named(frozenset(program.names), (window.bundle, *window.names))


def site_around(lineage: Lineage) -> Site | None:
    """The scheme and host of the innermost page."""
    site = next(map(_web_site, reversed(addresses_in(lineage))), None)
    return site and Site(site.host, scheme=site.scheme)


def is_exposed(site: Site) -> bool:
    """Whether others on the network could read what is sent to it, or pose as it."""
    with ignoring(ValueError):
        return site.scheme == "http" and not ipaddress.ip_address(site.host).is_loopback
    return site.scheme == "http" and site.host.rpartition(".")[2] != "localhost"


def _web_site(address: str) -> Site | None:
    return site if (site := Site.parse(address)) and site.scheme else None
