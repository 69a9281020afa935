"""Chromium on pages that the test serves, with an extension that goes by a password manager's name."""

import contextlib
import json
import tempfile
from pathlib import Path

from tests.censor.markers import HUE, WORD, running
from tests.support.applications import BROWSERS, EXTENSION_ID

_MANIFEST = {
    "manifest_version": 3,
    "name": "Bitwarden",
    "version": "1",
    "action": {"default_popup": "popup.html"},
    "background": {"service_worker": "worker.js"},
    "commands": {
        "_execute_action": {"suggested_key": {"default": "Ctrl+Shift+Y"}},
        "pop-out": {"suggested_key": {"default": "Ctrl+Shift+K"}, "description": "Pop out"},
    },
}
_POPUP = f"""<title>Bitwarden</title><body style="background:{HUE};min-width:300px;height:300px">
    <h2>Bitwarden</h2><p>{WORD}</p><button>Copy {WORD}</button>"""
FIREFOX_EXTENSION = {
    "manifest.json": json.dumps(
        {key: value for key, value in _MANIFEST.items() if key != "background"}
        | {"browser_specific_settings": {"gecko": {"id": EXTENSION_ID}}}
        | {"commands": {"_execute_action": {"suggested_key": {"default": "Alt+Shift+Y"}}}}
    ),
    "popup.html": _POPUP,
}
_EXTENSION = {
    "manifest.json": json.dumps(_MANIFEST),
    "popup.html": _POPUP,
    "worker.js": """chrome.commands.onCommand.addListener(() => chrome.windows.create(
        {url: "popup.html", type: "popup", left: 1200, top: 100, width: 400, height: 400}))""",
}


@contextlib.contextmanager
def chromium(rig, *addresses, tree=True):
    with tempfile.TemporaryDirectory(dir=rig.env["HOME"], ignore_cleanup_errors=True) as folder:
        extension = Path(folder, "extension")
        extension.mkdir()
        for name, content in _EXTENSION.items():
            (extension / name).write_text(content)
        flags = [f"--user-data-dir={folder}/profile", f"--load-extension={extension}"]
        flags += ["--window-position=50,50", "--window-size=1000,700"]
        env = {"ACCESSIBILITY_ENABLED": "1"} if tree else {"NO_AT_BRIDGE": "1"}
        with (
            BROWSERS["chromium"](folder, tree) as command,
            running(rig, *command, *flags, *addresses, **env) as process,
        ):
            yield process
