"""The MCP clients that `daimon setup` knows, and where each keeps its servers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_DESKTOP_VARIABLES = (
    *("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),
    *("XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "SWAYSOCK"),
    *("XDG_DATA_DIRS", "XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "LANGUAGE"),
)

# How the person stops a client asking before each call, on top of Daimon's own questions.
APPROVALS = {
    "claude-code": 'add "mcp__daimon" to permissions.allow in its settings.json.',
    "codex": (
        'add default_tools_approval_mode = "approve" to the entry. '
        "With required = true, it also waits for Daimon before its first turn."
    ),
    "gemini": 'add "trust": true to the entry. It starts no server in a folder that you have not trusted.',
}
ANY_APPROVAL = "choose to always allow Daimon's tools when it first asks."


@dataclass(frozen=True, slots=True)
class Client:
    name: str
    title: str
    file: Path
    folder: Path
    """Exists once the client has run."""
    section: str = "mcpServers"
    extras: Mapping[str, Any] = field(default_factory=dict)
    """What its entry needs beside the command."""

    @property
    def installed(self) -> bool:
        return self.file.exists() or self.folder.is_dir()


def known_clients(platform: str, home: Path, environment: Mapping[str, str]) -> list[Client]:
    """A name comes twice when two builds of that client are installed."""

    def folder(variable: str, default: str) -> Path:
        return Path(environment.get(variable) or home / default)

    def client(name: str, title: str, file: Path, section: str = "mcpServers", **extras: object) -> Client:
        return Client(name, title, file, file.parent, section, {key: it for key, it in extras.items() if it})

    store_builds = []
    if platform == "win32":
        config = folder("APPDATA", "AppData/Roaming")
        packages = folder("LOCALAPPDATA", "AppData/Local") / "Packages"
        store_builds = [path / "LocalCache/Roaming/Claude" for path in sorted(packages.glob("Claude_*"))]
    elif platform == "darwin":
        config = home / "Library/Application Support"
    else:
        config = folder("XDG_CONFIG_HOME", ".config")
    desktop_builds = [config / "Claude"] if (config / "Claude").is_dir() or not store_builds else []
    linux = platform == "linux"
    return [
        Client(
            "claude-code",
            "Claude Code",
            folder("CLAUDE_CONFIG_DIR", "") / ".claude.json",
            folder("CLAUDE_CONFIG_DIR", ".claude"),
        ),
        *(
            client("claude-desktop", "Claude Desktop", build / "claude_desktop_config.json")
            for build in (*desktop_builds, *store_builds)
        ),
        client("cursor", "Cursor", home / ".cursor/mcp.json"),
        client("vscode", "VS Code", config / "Code/User/mcp.json", "servers", type="stdio"),
        # Variables are forwarded by name: their values change at each login.
        client(
            "codex",
            "Codex",
            folder("CODEX_HOME", ".codex") / "config.toml",
            "mcp_servers",
            env_vars=linux and list(_DESKTOP_VARIABLES),
        ),
        client(
            "gemini",
            "Gemini CLI",
            home / ".gemini/settings.json",
            env=linux and {"XAUTHORITY": "$XAUTHORITY"},
        ),
        client("windsurf", "Windsurf", home / ".codeium/windsurf/mcp_config.json"),
    ]
