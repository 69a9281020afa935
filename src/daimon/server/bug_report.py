"""What a bug report needs, with nothing from the screen: no titles, text or pixels."""

import json
import platform
import re
from pathlib import Path
from typing import Any

from daimon import __version__
from daimon.backends import overlays
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError
from daimon.model.settings import Exclusions
from daimon.model.windows import Window
from daimon.policy import privacy
from daimon.server.wiring import Daimon
from daimon.store.paths import DIAGNOSTICS
from daimon.touch.scene import Scene

VERSION = 1
_LOG_LINES = 200
_QUOTED = re.compile(r"""(?<!\w)(["']).*\1(?!\w)""", re.DOTALL)
"""An error may quote the screen."""


def compose(daimon: Daimon, root: Path, doctor: dict[str, Any]) -> bytes:
    report = {
        "version": VERSION,
        "daimon": __version__,
        "python": platform.python_version(),
        "system": f"{platform.platform()} {platform.machine()}",
        **doctor,
    }
    withheld: set[str] = set()
    with ignoring(DaimonError):  # the checks say why
        services = daimon.services
        report["displays"] = [
            {"bounds": each.bounds, "scale": each.scale} for each in services.eyes.displays()
        ]
        scene = services.surveyor.scene()
        report["windows"] = [_shape(scene, window) for window in scene.stack]
        withheld = {window.bundle for window in scene.stack if _is_withheld(scene, window)} - {""}
    with ignoring(OSError):
        report["log"] = (root / DIAGNOSTICS).read_text("utf-8", "replace").splitlines()[-_LOG_LINES:]
    report["checks"] = [
        {key: _scrubbed(value, withheld) for key, value in c.items()} for c in doctor["checks"]
    ]
    lines = (f" {json.dumps(key)}: {_a_line_each(value)}" for key, value in report.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _shape(scene: Scene, window: Window) -> dict[str, Any]:
    is_named = not _is_withheld(scene, window)
    points = overlays.samples(window.bounds) if window.hit_test else []
    return {
        "id": window.id,
        "pid": window.pid,
        "owner": window.owner,
        "bundle": window.bundle if is_named else "",
        "native": window.native if is_named else "",
        "titled": bool(window.title),
        "protected": window.id in scene.protected,
        **{name: getattr(window, name) for name in ("kind", "bounds", "content", "rim")},
        **{name: getattr(window, name) for name in ("active", "minimized", "modal", "opaque", "private")},
        "takes_clicks": [window.takes_click(point) for point in points],
    }


def _is_withheld(scene: Scene, window: Window) -> bool:
    """What the person protects is their own business. What everybody's Daimon protects is not."""
    by_default = window.private or privacy.protects_names(Exclusions(), (window.bundle, *window.names))
    return window.id in scene.protected and not by_default


def _scrubbed(value: object, withheld: set[str]) -> object:
    if not isinstance(value, str):
        return value
    text = _QUOTED.sub("…", value).replace(str(Path.home()), "~")
    for name in withheld:
        text = text.replace(name, "a protected application")
    return text


def _a_line_each(value: object) -> str:
    """So that the person can read it through before sending it."""
    if not isinstance(value, list) or not value:
        return json.dumps(value)
    return "[\n" + ",\n".join(f"  {json.dumps(item)}" for item in value) + "\n ]"
