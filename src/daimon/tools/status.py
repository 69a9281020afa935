"""What this server can do, and what it may."""

from daimon.model.call import Call
from daimon.model.settings import Level
from daimon.model.system import PLATFORM
from daimon.tools.base import Organs, Tool
from daimon.touch.reader import Fields


class Doctor(Tool):
    """What works on this desktop, what does not, and the remedy."""

    name_ = "daimon_doctor"

    def run(self, organs: Organs, call: Call) -> Fields:
        checks = organs.checks()
        return {
            "ok": all(check.ok for check in checks),
            "platform": PLATFORM,
            "ceiling": organs.gate.ceiling.name,
            "checks": [{"name": c.name, "ok": c.ok, "detail": c.detail, "remedy": c.remedy} for c in checks],
        }


class Ceiling(Tool):
    """How far the person lets you act, and which tools that refuses."""

    name_ = "main_ceiling"

    def run(self, organs: Organs, call: Call) -> Fields:
        motor, stopped = organs.gate.settings.motor(), organs.gate.brake.stopped()
        reach = Level.L0 if stopped else motor.ceiling
        reply: Fields = {
            "ceiling": motor.ceiling.name,
            "stopped": stopped,
            "levels": {level.name: level.word for level in Level},
            "refused_tools": [name for name, tool in organs.tools.items() if tool.level > reach],
        }
        return reply | ({"reason": motor.problem} if motor.problem else {})
