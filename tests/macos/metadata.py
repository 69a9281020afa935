"""What pyobjc knows of each framework, read from its macOS wheels without loading them."""

import ast
import collections
import os
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from unittest import mock

WHEELS = Path(os.environ["DAIMON_MACOS_WHEELS"])

_FOUNDATION = ("Foundation", "CoreFoundation")
PACKAGES = {
    "AppKit": ("AppKit", *_FOUNDATION),
    "ApplicationServices": ("HIServices", "AppKit", *_FOUNDATION),
    "Quartz": ("Quartz/CoreGraphics", "Quartz/CoreVideo", "AppKit", *_FOUNDATION),
    "ScreenCaptureKit": ("ScreenCaptureKit", *_FOUNDATION),
    "Vision": ("Vision", *_FOUNDATION),
}
"""The folders whose names each module offers."""
COMPILED = {"AXValueCreate": 2, "AXValueGetValue": 3}
"""Wrapped by hand in pyobjc's _HIServices.m, and so absent from the metadata. With their arities."""


@dataclass
class Framework:
    functions: dict = field(default_factory=dict)
    """The type encodings of the result and of each argument."""
    values: dict = field(default_factory=dict)
    """A constant that is looked up on the Mac has its own name for a value."""
    selectors: dict = field(default_factory=dict)
    """By class and selector, what pyobjc had to be told: blocks, out-parameters, booleans."""
    written: set = field(default_factory=set)
    """Names that the package defines in Python."""


def encodings(signature):
    """Splits `i^{A=}o^@` into `i`, `^{A=}` and `o^@`."""
    parts, start, depth = [], 0, 0
    for index, letter in enumerate(signature):
        depth += (letter in "{[(") - (letter in "}])")
        if not depth and letter not in "^rnNoO" and signature[index : index + 2] != "@?":
            parts.append(signature[start : index + 1])
            start = index + 1
    return parts


@cache
def _folder(name):
    found, objc = Framework(), mock.MagicMock(arch="arm64")
    objc.registerMetaDataForSelector = lambda owner, selector, facts: found.selectors.update(
        {(owner.decode(), selector.decode()): facts}
    )
    objc.createStructType = lambda name, _, fields, *__: collections.namedtuple(
        name.rpartition(".")[2], fields or (), rename=True
    )
    space = {}
    with mock.patch.dict(sys.modules, objc=objc):
        exec((WHEELS / name / "_metadata.py").read_text("utf-8"), space)
    for entry in space.get("constants", "").split("$"):
        found.values[entry.partition("@")[0]] = entry.partition("@")[0]
    for entry in filter(None, space.get("enums", "").split("$")):
        constant, _, value = entry.partition("@")
        found.values[constant] = ast.literal_eval(value) if value[-1:].isdigit() else value
    found.values |= space["misc"]
    for alias, original in space.get("aliases", {}).items():
        found.values[alias] = found.values.get(original, original)
    found.values |= dict.fromkeys(space.get("expressions", ()))
    found.functions = {
        name: encodings(entry[0].decode()) for name, entry in space.get("functions", {}).items()
    }
    found.values |= {entry[0]: entry[0] for entry in space.get("cftypes", ())}
    for node in ast.walk(ast.parse((WHEELS / name / "__init__.py").read_text("utf-8"))):
        found.written |= {*node.names} if isinstance(node, ast.Global) else set()
    return found


def arity(module, function):
    """A scroll event takes one more argument for a second wheel."""
    return COMPILED.get(function) or (
        len(framework(module).functions[function]) - 1 + (function == "CGEventCreateScrollWheelEvent")
    )


@cache
def framework(module):
    whole = Framework()
    for part in map(_folder, reversed(PACKAGES[module])):
        whole.functions |= part.functions
        whole.values |= part.values
        whole.selectors |= part.selectors
        whole.written |= part.written
    return whole
