"""Turns the file of `daimon doctor --report` into displays and a scene, to reproduce a bug in a test."""

import json

from daimon.backends import overlays
from daimon.model.geometry import Display, Rect
from daimon.model.settings import Exclusions
from daimon.model.windows import Window, WindowKind
from daimon.touch.scene import Scene

_AS_THEY_ARE = (
    "id",
    "pid",
    "owner",
    "bundle",
    "native",
    "rim",
    "active",
    "minimized",
    "modal",
    "opaque",
    "private",
)


def replay(path):
    report = json.loads(path.read_bytes())
    displays = [
        Display(n, Rect(*each["bounds"]), each["scale"], 96) for n, each in enumerate(report["displays"])
    ]
    protected = {shape["id"] for shape in report["windows"] if shape["protected"]}
    return displays, Scene(Exclusions(), list(map(_window, report["windows"])), protected)


def _window(shape):
    bounds = Rect(*shape["bounds"])
    tried = dict(zip(overlays.samples(bounds), shape["takes_clicks"], strict=False))

    def as_at_the_nearest(point):
        return tried[min(tried, key=lambda sample: abs(sample.x - point.x) + abs(sample.y - point.y))]

    return Window(
        title=f"Window {shape['id']}" if shape["titled"] else "",
        kind=WindowKind(shape["kind"]),
        bounds=bounds,
        content=Rect(*shape["content"]),
        hit_test=as_at_the_nearest if tried else None,
        **{name: shape[name] for name in _AS_THEY_ARE},
    )
