"""Whether anything must be protected, on a desktop that does not tell where its windows are."""

import psutil

from daimon.model.settings import Exclusions
from daimon.policy.applications import PASSWORD_MANAGERS, spellings

_DIALOG_MODULE = "daimon.backends.dialog"
_ON_DEMAND_PROMPTS = ("pinentry", "gcr-prompter", "ssh-askpass", "pkexec")


def has_secrets(rules: Exclusions) -> bool:
    if rules.names_apps or rules.names_pages or rules.secret_roles:
        return True
    for process in psutil.process_iter(["name", "cmdline"]):
        name, words = process.info["name"] or "", process.info["cmdline"] or ()
        if name.startswith(_ON_DEMAND_PROMPTS) or not spellings(name).isdisjoint(PASSWORD_MANAGERS):
            return True
        if any(word.startswith(_DIALOG_MODULE) for word in words):
            return True
    return False
