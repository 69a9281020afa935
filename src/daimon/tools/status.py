"""What this server can do, and what it may."""

from daimon.model.call import Call
from daimon.model.settings import Level
from daimon.model.system import PLATFORM
from daimon.tools.base import Host, Tool
from daimon.touch.reader import Fields


class Doctor(Tool):
    """What works on this desktop, what does not, and the remedy."""

    name_ = "daimon_doctor"

    def run(self, host: Host, call: Call) -> Fields:
        checks = host.checks()
        return {
            "ok": all(check.ok for check in checks),
            "platform": PLATFORM,
            "ceiling": host.gate.ceiling.name,
            "checks": [{"name": c.name, "ok": c.ok, "detail": c.detail, "remedy": c.remedy} for c in checks],
        }


class Ceiling(Tool):
    """How far the person lets you act, and which tools that refuses."""

    name_ = "main_ceiling"

    def run(self, host: Host, call: Call) -> Fields:
        motor, stopped = host.gate.settings.motor(), host.gate.brake.stopped()
        reach = Level.L0 if stopped else motor.ceiling
        reply: Fields = {
            "ceiling": motor.ceiling.name,
            "stopped": stopped,
            "levels": {level.name: level.word for level in Level},
            "refused_tools": [name for name, tool in host.tools.items() if tool.level > reach],
        }
        return reply | ({"reason": motor.problem} if motor.problem else {})
