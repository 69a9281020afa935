"""Answers one request about the key store, from standard input to standard output."""

import json
import sys
from typing import Any

from keyring import errors
from keyring.core import load_keyring

# Named outright. The library's own choice follows a settings file, and may fall on a plain one.
_STORES = {"win32": "Windows.WinVaultKeyring", "darwin": "macOS.Keyring"}
_INDEX, _ACCOUNT = "daimon-secrets", "daimon"


class _Items:
    """No store can be listed through the library, so one more item holds the names."""

    def __init__(self, store: Any) -> None:
        self._store = store
        if sys.platform == "win32":
            store.persist = "local machine"  # by default it would roam with the profile

    def names(self) -> list[str]:
        return str(self._store.get_password(_INDEX, _ACCOUNT) or "").split()

    def everything(self) -> dict[str, str]:
        return {name: item for name in self.names() if (item := self.get(name)) is not None}

    def get(self, name: str) -> str | None:
        item: str | None = self._store.get_password(_service(name), _ACCOUNT)
        return item

    def set(self, name: str, item: str) -> None:
        # The name first, so that no secret is ever there unlisted.
        if name not in (names := self.names()):
            self._write(_INDEX, " ".join([*names, name]))
        self._write(_service(name), item)

    def remove(self, name: str) -> bool:
        if found := self.get(name) is not None:
            self._write(_service(name), "")
        if name in (names := self.names()):
            self._write(_INDEX, " ".join(other for other in names if other != name))
        return found

    def _write(self, service: str, text: str) -> None:
        old = self._store.get_password(service, _ACCOUNT)
        # On Windows the library would keep the old text under another name.
        if old is not None and (not text or sys.platform == "win32"):
            self._store.delete_password(service, _ACCOUNT)
        if text:
            try:
                self._store.set_password(service, _ACCOUNT, text)
            except Exception:
                if old is not None:
                    self._store.set_password(service, _ACCOUNT, old)
                raise


def _service(name: str) -> str:
    return f"daimon-secret:{name}"


def _answer(verb: str, *arguments: str) -> dict[str, object]:
    """An error is told by its type alone, as its text may hold anything."""
    try:
        store = load_keyring(f"keyring.backends.{_STORES.get(sys.platform, 'SecretService.Keyring')}")
    except (RuntimeError, OSError, ValueError) as error:
        return {"problem": "missing", "kind": type(error).__name__}
    try:
        return {"result": getattr(_Items(store), verb)(*arguments)}
    except (errors.KeyringLocked, errors.InitError) as error:
        return {"problem": "locked", "kind": type(error).__name__}
    except Exception as error:  # noqa: BLE001 - each store has errors of its own
        return {"problem": "failed", "kind": type(error).__name__}


if __name__ == "__main__":
    sys.stdout.write(json.dumps(_answer(*json.load(sys.stdin))))
