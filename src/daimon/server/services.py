"""Builds sight, touch and hands. Loaded on first use, as its libraries would delay the tool list."""

from daimon.hands.gate import Gate
from daimon.hands.hand_over import HandOver
from daimon.hands.hands import Hands
from daimon.ports import Desktop
from daimon.sight.eyes import Eyes
from daimon.sight.indicator import Indicator
from daimon.store.audit import AuditLog
from daimon.tools.base import Services
from daimon.touch.reader import Reader
from daimon.touch.surveyor import Surveyor


def build(desktop: Desktop, gate: Gate, log: AuditLog) -> Services:
    surveyor = Surveyor(desktop, gate.settings)
    indicator = Indicator(desktop.screen, desktop.sign, desktop.name, desktop.platform)
    eyes = Eyes(indicator, desktop.ocr, surveyor)
    reader = Reader(surveyor, eyes.words_in)
    hands = Hands(desktop, surveyor, reader, eyes, gate, log)
    return Services(eyes, surveyor, reader, hands, HandOver(hands, log), indicator)
