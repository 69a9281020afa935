"""What the hands work with, shared by every action of one server."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from daimon.guard.judge import Guard
from daimon.hands.attention import Attention
from daimon.hands.gate import Gate
from daimon.hands.held import Held
from daimon.hands.probe import Probe
from daimon.ports import Desktop
from daimon.touch.reader import Reader
from daimon.touch.surveyor import Surveyor

if TYPE_CHECKING:
    from daimon.hands.menus import Opener
    from daimon.sight.eyes import Eyes


@dataclass(frozen=True, slots=True)
class Kit:
    desktop: Desktop
    surveyor: Surveyor
    reader: Reader
    eyes: "Eyes"
    gate: Gate
    probe: Probe
    guard: Guard
    held: Held
    attention: Attention
    openers: "list[Opener]" = field(default_factory=list)
    """The gestures since no menu was open, with which an open one can be opened again."""
