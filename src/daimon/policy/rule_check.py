"""What a rule stands for on this machine, so that one that would protect nothing is noticed."""

import difflib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from daimon.model.diagnostics import ignoring
from daimon.model.labels import as_typed
from daimon.model.roles import roles_named
from daimon.model.system import Application
from daimon.model.windows import Window, WindowKind
from daimon.policy.applications import PROTECTED_BY_DEFAULT
from daimon.policy.rule_names import called, identifiers, is_named, key_of

_NATIVE_ROLES = frozenset(
    """article block_quote caption comment date_editor definition description_list description_term
    description_value document_email document_spreadsheet document_text embedded footer footnote landmark
    log mark math page table_row""".split()  # noqa: SIM905
)
"""AT-SPI's own, which a rule may name although Daimon has no word for them."""


@dataclass(frozen=True, slots=True)
class Known:
    applications: Sequence[Application]
    windows: Sequence[Window]

    def meaning(self, name: str) -> str:
        """In words for the person. Empty if the name would match no window."""
        if found := called(name, self.applications):
            return "; ".join(f"{app.name} ({', '.join(identifiers(app)[:4])})" for app in found[:5])
        for window in self.windows:
            if is_named(frozenset([name]), (window.bundle, *window.names)):
                return f"the running application {window.bundle}"
        if key_of(name) in map(key_of, PROTECTED_BY_DEFAULT):
            return "an application that is protected by default"
        return f"the program {path}" if (path := _program(name)) else ""

    def titled(self, title: str) -> list[str]:
        """The applications with an open window of that title, or with that as a part of it between dashes."""
        wanted = as_typed(title)
        windows = (w for w in self.windows if w.kind in (WindowKind.NORMAL, WindowKind.DIALOG) and w.bundle)
        return sorted({w.bundle for w in windows if f" - {wanted} - " in f" - {as_typed(w.title)} - "})

    def nearest(self, name: str, likeness: float = 0.4) -> list[str]:
        names = {key_of(window.bundle): window.bundle for window in self.windows if window.bundle}
        names |= {
            key_of(other): app.name for app in self.applications for other in (*identifiers(app), app.name)
        }
        key = key_of(name[:80])
        close = [
            known for known in names if key in known and likeness < len(key) / 10
        ] + difflib.get_close_matches(key, names, 8, likeness)
        return list(dict.fromkeys(names[known] for known in close))[:5]


def is_role_name(name: str) -> bool:
    return bool(roles_named(name)) or name.replace(" ", "_") in _NATIVE_ROLES


def _program(name: str) -> str:
    """A shell script is gone by the time that a window opens, so its name matches none."""
    if path := shutil.which(name):
        with ignoring(OSError), open(path, "rb") as file:
            first = file.readline(200)
            return "" if first.startswith(b"#!") and first.rstrip().split(b" -")[0].endswith(b"sh") else path
    return ""
