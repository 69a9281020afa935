"""Thunderbird, which is Gecko with windows of its own making."""

from __future__ import annotations

from typing import TYPE_CHECKING

from daimon.backends.linux.atspi.toolkits.gecko import Gecko
from daimon.model.elements import Role

if TYPE_CHECKING:
    from daimon.backends.linux.atspi.node_info import NodeInfo


class Thunderbird(Gecko):
    def role_of(self, info: NodeInfo, parent: NodeInfo | None) -> Role:
        """Its panes are framed as a browser's prompts are. Its own prompts are windows."""
        role = super().role_of(info, parent)
        return Role.GROUP if role is Role.DIALOG and info.role == "panel" else role
