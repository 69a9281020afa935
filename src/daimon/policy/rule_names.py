"""Which application a rule stands for. People know it by its menu entry, and windows by its class."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from daimon.model.labels import as_typed
from daimon.model.settings import Exclusions
from daimon.model.system import Application
from daimon.policy.applications import spellings
from daimon.ports import LauncherReader

_SEPARATORS = re.compile(r"[ _-]")


def key_of(name: str) -> str:
    """Equal for "LibreOffice Calc" and libreoffice-calc."""
    return _SEPARATORS.sub("", as_typed(name)) or name


@lru_cache(maxsize=512)
def keys_of(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(key_of, spellings(*names)))


@lru_cache(maxsize=16)
def _rule_keys(rules: frozenset[str]) -> frozenset[str]:
    return frozenset(map(key_of, rules))


def is_named(rules: frozenset[str], names: tuple[str, ...]) -> bool:
    return bool(rules) and not _rule_keys(rules).isdisjoint(keys_of(names))


def called(name: str, applications: Iterable[Application]) -> list[Application]:
    """Those that have the name in the menu, else those that answer to it in any other way."""
    key = key_of(name)
    known = [app for app in applications if key in keys_of((app.name, app.id, *app.names))]
    return [app for app in known if key_of(app.name) == key] or known


def identifiers(application: Application) -> tuple[str, ...]:
    """What its windows go by."""
    return application.window_names or application.names or (application.name,)


def resolved(rules: Exclusions, launcher: LauncherReader) -> Exclusions:
    """With each menu name joined by the names that the application's windows go by."""
    if not rules.names_apps:
        return rules
    by_key: dict[str, list[Application]] = {}
    for application in launcher.applications():
        for key in keys_of((application.name, application.id, *application.names)):
            by_key.setdefault(key, []).append(application)

    def widened(names: frozenset[str]) -> frozenset[str]:
        meant = (app for name in names for app in called(name, by_key.get(key_of(name), ())))
        return names | {identifier.casefold() for app in meant for identifier in identifiers(app)}

    return replace(rules, apps=widened(rules.apps), only_apps=frozenset(map(widened, rules.only_apps)))
