"""Has each client save a note, through `daimon setup` and a mock model. See scripts/try-clients."""

import json
import subprocess
import sys
from pathlib import Path

import tomlkit
from mock_model import mock_model

from daimon.backends.linux.virtual import VirtualDesktop
from daimon.tools.catalogue import INSTRUCTIONS

DAIMON = Path(sys.executable).with_name("daimon")
PROMPT = "Write a line in the open note, and save it."
KEY = "not-a-key"


def edit(file, change):
    syntax = tomlkit if file.suffix == ".toml" else json
    settings = syntax.loads(file.read_text()) if file.exists() else {}
    change(settings)
    file.parent.mkdir(exist_ok=True)
    file.write_text(syntax.dumps(settings))


# Each takes the advice that `daimon setup` prints, and returns its command and its variables.
def claude_code(programs, home, model):
    edit(home / ".claude/settings.json", lambda it: it.update(permissions={"allow": ["mcp__daimon"]}))
    env = {
        "ANTHROPIC_BASE_URL": model,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return ["node", programs / "@anthropic-ai/claude-code/cli-wrapper.cjs", "--print", PROMPT], env


def codex(programs, home, model):
    def change(settings):
        settings["mcp_servers"]["daimon"].update(default_tools_approval_mode="approve", required=True)
        settings["model_provider"] = "mock"
        settings["model_providers"] = {"mock": {"name": "Mock", "base_url": f"{model}/v1"}}
        settings["analytics"] = {"enabled": False}

    edit(home / ".codex/config.toml", change)
    return [programs / ".bin/codex", "exec", "--skip-git-repo-check", "--model", "mock", PROMPT], {}


def gemini(programs, home, model):
    def change(settings):
        settings["mcpServers"]["daimon"]["trust"] = True
        settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
        settings["privacy"] = {"usageStatisticsEnabled": False}

    edit(home / ".gemini/settings.json", change)
    edit(home / ".gemini/trustedFolders.json", lambda it: it.update({str(home / "work"): "TRUST_FOLDER"}))
    env = {"GOOGLE_GEMINI_BASE_URL": model, "GEMINI_API_KEY": KEY}
    return [programs / ".bin/gemini", "--model", "gemini-2.5-pro", "--prompt", PROMPT], env


CLIENTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini}


def attempt(programs, name):
    """What went wrong, if anything did."""
    line = f"Written through {name}."
    steps = [
        {"tool": "vue_wait", "arguments": {"window_title": "note.txt", "role": "textbox", "timeout": 30}},
        {"tool": "main_type", "arguments": {"text": line}},
        {"tool": "main_key", "arguments": {"key": "ctrl+s"}},
        {"tool": "vue_wait", "arguments": {"window_title": "*", "gone": True}},
    ]
    job = {"intent": "Save a line", "steps": steps}
    with VirtualDesktop() as desktop, mock_model("main_sequence", job) as (model, requests):
        home = Path(desktop.env["HOME"])
        (folder := home / "work").mkdir()
        (note := folder / "note.txt").touch()
        desktop.run(["mousepad", str(note)])

        def run(*argv, **env):
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            return subprocess.run(argv, env=desktop.env | env, cwd=folder, text=True, timeout=200, **pipes)

        for words in (["setup", name], ["ceiling", "L2"]):
            run(DAIMON, *words).check_returncode()
        argv, env = CLIENTS[name](programs, home, model)
        ended = run(*argv, **env)
        if ended.returncode or note.read_text() != line:
            return f"exit status {ended.returncode}, and the note holds {note.read_text()!r}\n{ended.stdout}"
        if INSTRUCTIONS.splitlines()[0] not in json.dumps(requests):
            return "the model never got Daimon's instructions"
    return None


if __name__ == "__main__":
    programs, *names = sys.argv[1:]
    if unknown := set(names) - set(CLIENTS):
        sys.exit(f"Unknown client {unknown.pop()!r}. Give any of {', '.join(CLIENTS)}.")
    problems = {name: attempt(Path(programs), name) for name in names or CLIENTS}
    for name, problem in problems.items():
        print(f"{name}: {problem or 'saved the note'}")
    sys.exit(any(problems.values()))
