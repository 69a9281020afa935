"""What motor.yaml and exclusions.yaml may hold."""

import math
import re

from daimon.model.diagnostics import swallowed
from daimon.model.geometry import Rect
from daimon.model.hosts import site_of
from daimon.model.secrets import Secret
from daimon.model.settings import Exclusions, Level, Motor
from daimon.store import yaml_tree
from daimon.store.yaml_tree import NOTHING, Node

MOTOR_KEYS = ("ceiling", "confirm_seconds", "trusted_apps", "sign")
EXCLUSION_KEYS = (
    "apps",
    "secret_apps",
    "window_titles",
    "secret_roles",
    "only_apps",
    "sites",
    "regions",
    "built_in",
)
# A call must end within 55 s, its dialog included.
MAX_CONFIRM_SECONDS = 50
_MAX_NUMBER = 1_000_000
_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def level_named(text: str) -> Level | None:
    return next((level for level in Level if text.strip().upper() in (level.name, level.word)), None)


def parse_motor(content: bytes) -> Motor:
    fields = _section(content, "motor", MOTOR_KEYS)
    ceiling, seconds, trusted, sign = (fields.get(key, NOTHING) for key in MOTOR_KEYS)
    default = Motor()
    return Motor(
        default.ceiling if ceiling.kind == "empty" else _ceiling(ceiling),
        default.confirm_seconds if seconds.kind == "empty" else _confirm_seconds(seconds),
        _names(trusted, "trusted_apps"),
        _is_on(sign, "sign"),
    )


def parse_exclusions(content: bytes) -> Exclusions:
    fields = _section(content, "exclusions", EXCLUSION_KEYS)
    apps, secret_apps, titles, roles, only = (
        _names(fields.get(key, NOTHING), key) for key in EXCLUSION_KEYS[:5]
    )
    return Exclusions(
        apps | secret_apps,
        titles,
        roles,
        frozenset(map(_region, fields.get("regions", NOTHING).items("regions"))),
        frozenset([only] if only else []),
        _sites(fields.get("sites", NOTHING)),
        _built_in(fields.get("built_in", NOTHING)),
    )


def _section(content: bytes, name: str, keys: tuple[str, ...]) -> dict[str, Node]:
    sections = yaml_tree.parse(content).root.fields("the top level", (name,))
    return sections.get(name, NOTHING).fields(f"`{name}`", keys)


def _ceiling(node: Node) -> Level:
    level = level_named(node.text)
    if level is None:
        raise node.error("`ceiling` must be L0, L1, L2 or L3, or READ, NONDESTRUCTIVE, INPUT or VALIDATION.")
    if level is Level.L4:
        raise node.error("`ceiling` stops at L3 in this file. For L4, run `daimon ceiling L4 --for 30m`.")
    return level


def _confirm_seconds(node: Node) -> float:
    return min(_number(node, "confirm_seconds", positive=True), MAX_CONFIRM_SECONDS)


def _names(node: Node, key: str) -> frozenset[str]:
    names = set()
    # Aliases can repeat one long text many times over, so each text is looked at once.
    for text, item in {item.text: item for item in reversed(node.items(key))}.items():
        name = text.strip()
        if not name:
            raise item.error(
                f"Each entry of `{key}` must be text, and not empty. "
                "Put text that holds a colon, `#` or brackets in single quotes."
            )
        if item.start.line != item.end.line and (node.flow or " - " in name):
            # YAML joins the lines into one name, which would protect neither.
            raise item.error(
                f"An entry of `{key}` runs over several lines. Line the dashes up, or add the missing comma."
            )
        if _CONTROL_CHARACTER.search(name):
            # "C:\new\app.exe" would be read without complaint, and match nothing.
            raise item.error(
                f"An entry of `{key}` holds a line break or a control character. "
                "Put text that holds a backslash in single quotes."
            )
        names.add(name.casefold())
    return frozenset(names)


def _sites(node: Node) -> frozenset[str]:
    _names(node, "sites")
    sites = {site_of(text): item for text, item in {item.text: item for item in node.items("sites")}.items()}
    if "" in sites:
        raise sites[""].error("Each entry of `sites` must be one host, such as bank.example.")
    return frozenset(sites)


def _built_in(node: Node) -> frozenset[Secret]:
    switches = node.fields("`built_in`", list(Secret))
    return frozenset(Secret) - {Secret(key) for key, switch in switches.items() if not _is_on(switch, key)}


def _is_on(switch: Node, key: str) -> bool:
    if switch.kind != "empty" and switch.text.lower() not in _SWITCH:
        raise switch.error(f"`{key}` must be true or false.")
    return _SWITCH.get(switch.text.lower(), True)


def _number(node: Node, key: str, *, positive: bool) -> float:
    try:
        number = float(node.text) if len(node.text) < 40 else math.nan
    except ValueError:
        swallowed()
        number = math.nan
    lowest = 0 if positive else -_MAX_NUMBER
    if not lowest < number < _MAX_NUMBER:
        raise node.error(f"`{key}` must be a plain number above {lowest} and below {_MAX_NUMBER}.")
    return number


def _region(node: Node) -> Rect:
    fields = node.fields("a region", Rect._fields)
    if missing := [key for key in Rect._fields if key not in fields]:
        raise node.error(f"This region lacks {', '.join(missing)}. Give x, y, width and height.")
    return Rect.around(*(_number(fields[key], key, positive=key not in "xy") for key in Rect._fields))
