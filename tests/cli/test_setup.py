import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.settings import Level
from daimon.store import paths
from daimon.store.ceiling_file import read_ceiling
from daimon.store.clients import json_file, registration
from daimon.store.clients.catalogue import known_clients

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and terminals")


@pytest.fixture
def file_of(home):
    def file_of(name, content=None):
        path = next(client.file for client in known_clients(sys.platform, home, {}) if client.name == name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file_of


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("platform", "config"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "AppData/Roaming")],
)
def test_every_client_on_every_platform(home, platform, config):
    for client in known_clients(platform, home, {}):
        registration.apply(registration.plan(client, "C:\\é\\daimon", {}))
    written = {path.relative_to(home).as_posix(): text.decode() for path, text in contents(home).items()}
    entry = {"command": "C:\\é\\daimon", "args": ["serve", "--find-desktop"]}
    codex = tomllib.loads(written.pop(".codex/config.toml"))["mcp_servers"]["daimon"]
    assert ("DISPLAY" in codex.pop("env_vars", [])) == (platform == "linux")
    assert codex == entry
    forwarded = {"env": {"XAUTHORITY": "$XAUTHORITY"}} if platform == "linux" else {}
    assert {name: json.loads(text) for name, text in written.items()} == {
        ".claude.json": {"mcpServers": {"daimon": entry}},
        f"{config}/Claude/claude_desktop_config.json": {"mcpServers": {"daimon": entry}},
        ".cursor/mcp.json": {"mcpServers": {"daimon": entry}},
        f"{config}/Code/User/mcp.json": {"servers": {"daimon": entry | {"type": "stdio"}}},
        ".gemini/settings.json": {"mcpServers": {"daimon": entry | forwarded}},
        ".codeium/windsurf/mcp_config.json": {"mcpServers": {"daimon": entry}},
    }


def test_the_store_build_of_claude_desktop(home):
    folder = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    folder.mkdir(parents=True)
    assert [client.folder for client in known_clients("win32", home, {}) if client.installed] == [folder]


def test_without_a_terminal_it_registers_what_is_installed_and_raises_nothing(run, home, file_of):
    original = '{"mcpServers":{"other":{"env":{"KEY":"hunter2"}}}}'
    path = file_of("cursor", original)
    assert "+ command" in run("setup", "--dry-run")
    assert contents(home) == {path: original.encode()}
    output = run("setup")
    assert "daimon ceiling L3" in output
    assert "hunter2" not in output
    command = Path(json.loads(path.read_bytes())["mcpServers"]["daimon"]["command"])
    assert command.is_absolute()
    assert os.access(command, os.X_OK)
    done = contents(home)
    own = {file: content for file, content in done.items() if file.parent.name != "environment.d"}
    assert own == {path: path.read_bytes(), path.with_name("mcp.json.daimon-backup"): original.encode()}
    assert "already" in run("setup")
    assert contents(home) == done


JSONC = (
    '// top\n{\n\t/* a } */\n\t"servers": {\n\t\t"x": {"url": "http://a//b", "n": 1.50,}, // keep\n\t},\n}\n'
)
TOML = '# top\nmodel = "x"  # keep\n\n[mcp_servers.other]\ncommand = "a"\n\n[profiles.a]\nk = 1\n'


@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("vscode", JSONC.encode()),
        ("vscode", JSONC.replace("\n", "\r\n").encode("utf-8-sig")),
        ("vscode", b'{\n    "servers": {\n        "x": {} // last\n    }\n}'),
        ("cursor", '{\n  "mcpServers": {},\n  "é": "\\u00e9"\n}'.encode("utf-16")),
        ("codex", TOML.encode()),
        ("codex", TOML.replace("\n", "\r\n").encode()),
    ],
)
def test_adding_then_removing_gives_the_same_bytes(run, file_of, name, original):
    path = file_of(name, original)
    run("setup", name)
    added = path.read_bytes()
    assert "--find-desktop" in added.decode(json.detect_encoding(added))
    assert b"\r\n" not in original or added.count(b"\n") == added.count(b"\r\n")
    run("setup", name, "--remove")
    assert path.read_bytes() == original
    assert path.with_name(path.name + ".daimon-backup").read_bytes() == original
    assert "no entry" in run("setup", "--remove")


@pytest.mark.parametrize(
    "original",
    [
        'mcp_servers = {a = {command = "x"}}\n',
        'mcp_servers.a.command = "x"\nmodel = "m"\n',
        '[mcp_servers]\na = {command = "x"}',
        "[mcp_servers.a]\n[b]\n[mcp_servers.c]\n",
        '[mcp_servers.daimon]\ncommand = "old"\n[b]\n[mcp_servers.daimon.env]\nA = "1"\n',
        'model = "m"',
    ],
)
def test_other_toml_layouts(run, root, file_of, original):
    path = file_of("codex", original)
    run("setup")
    assert tomllib.loads(path.read_text())["mcp_servers"]["daimon"]["env"]["DAIMON_DATA_DIR"] == str(root)
    run("setup", "--remove")
    assert "daimon" not in path.read_text()


@pytest.mark.parametrize("rest", ["# about b\n[b]\nk = 1\n", "# [mcp_servers.off]\n# command = 'x'\n"])
def test_removal_keeps_the_comments_that_follow_a_toml_entry(run, file_of, rest):
    path = file_of("codex", f'[mcp_servers.daimon]\ncommand = "old"\n\n{rest}')
    run("setup", "--remove")
    assert path.read_text() == rest


def test_an_existing_entry_keeps_the_persons_own_choices(run, root, file_of):
    entry = '{"command": "/old", /* mine */ "args": ["serve", "--ceiling", "L1"], "env": {"A": "1"}, "x": 2}'
    path = file_of("cursor", f'{{"mcpServers": {{"daimon": {entry}}}}}')
    run("setup")
    updated = json_file.load(path.read_text())["mcpServers"]["daimon"]
    assert updated.pop("command") != "/old"
    assert updated == {
        "args": ["serve", "--find-desktop", "--ceiling", "L1"],
        "env": {"A": "1", "DAIMON_DATA_DIR": str(root)},
        "x": 2,
    }
    assert "/* mine */" in path.read_text()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cursor", b'{"a": '),
        ("cursor", b"[]"),
        ("cursor", b"null"),
        ("cursor", b"{} /* open"),
        ("cursor", b'{"a": "\xe9"}'),
        ("cursor", b'{"mcpServers": []}'),
        ("cursor", b'{"mcpServers": {"daimon": {"command": "ssh", "args": ["host", "daimon", "serve"]}}}'),
        pytest.param("cursor", b"[" * 100_000, id="deep"),
        ("codex", b"[open"),
    ],
)
def test_a_file_it_cannot_handle_is_left_alone_and_the_others_go_on(run, file_of, name, content):
    path, other = file_of(name, content), file_of("windsurf")
    with pytest.raises(DaimonError, match="left alone"):
        run("setup")
    assert contents(path.parent) == {path: content}
    assert "daimon" in json.loads(other.read_bytes())["mcpServers"]


def test_what_the_client_saves_meanwhile_is_kept(run, file_of, monkeypatch):
    path = file_of("cursor", "{}")
    plan = registration.plan

    def plan_then_save(*arguments):
        monkeypatch.setattr(registration, "plan", plan)
        change = plan(*arguments)
        path.write_text('{"saved": 1}')
        return change

    monkeypatch.setattr(registration, "plan", plan_then_save)
    run("setup")
    assert json.loads(path.read_bytes()).keys() == {"saved", "mcpServers"}


def test_no_client_or_an_unknown_one(run, home):
    with pytest.raises(DaimonError, match="--find-desktop"):
        run("setup")
    with pytest.raises(InvalidArguments, match="claude-code"):
        run("setup", "cursor", "emacs")
    assert not contents(home)


@posix
def test_links_and_permissions_are_kept(run, home, file_of):
    real = home / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    file_of("cursor").symlink_to(real)
    run("setup")
    assert file_of("cursor").is_symlink()
    assert "daimon" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640
    assert (home / ".cursor/mcp.json.daimon-backup").stat().st_mode & 0o777 == 0o600


@posix
@pytest.mark.parametrize(
    ("answers", "registered", "ceiling"),
    [(b"y\ny\n", True, Level.L3), (b"\n\n", True, Level.L0), (b"n\n", False, Level.L0)],
)
def test_at_a_terminal_it_asks(file_of, answers, registered, ceiling):
    path = file_of("cursor")
    ours, theirs = os.openpty()
    os.write(ours, answers)
    script = "from daimon.cli.setup import command; command()"
    subprocess.run([sys.executable, "-c", script], stdin=theirs, stdout=theirs, check=True)
    os.close(ours)
    os.close(theirs)
    assert (path.exists(), read_ceiling(paths.data_root()).level) == (registered, ceiling)


TEXTS = st.text('a/*,}"\\\n é', max_size=4)
GAPS = st.sampled_from(["", " ", "\n  ", " /*,}*/", ' //,"}\n'])


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.dictionaries(TEXTS | st.just("daimon"), TEXTS, max_size=3), st.booleans(), st.data())
def test_json_edits_keep_every_other_value_and_comment(servers, trailing, data):
    members = [
        token for pair in servers.items() for token in (json.dumps(pair[0]), ":", json.dumps(pair[1]), ",")
    ]
    tokens = ["{", '"s"', ":", "{", *(members if trailing else members[:-1]), "}", "}"]
    text = "".join(token + data.draw(GAPS) for token in tokens)
    added = json_file.put(text, ("s", "daimon"), {"a": [1]})
    assert json_file.load(added) == {"s": servers | {"daimon": {"a": [1]}}}
    removed = json_file.remove(added, ("s", "daimon"))
    assert json_file.load(removed) == {"s": {key: servers[key] for key in servers if key != "daimon"}}
    for comment in ("/*,}*/", '//,"}\n'):
        assert added.count(comment) == text.count(comment)
        assert "daimon" in servers or removed.count(comment) == text.count(comment)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this switch")
def test_later_logins_give_browsers_a_tree(run, root, home):
    file = home / ".config/environment.d/60-daimon.conf"
    run("setup", "cursor", "--dry-run")
    assert not file.exists()
    run("setup", "cursor")
    assert "ACCESSIBILITY_ENABLED=1" in file.read_text().splitlines()
    run("setup", "--remove")
    assert not file.exists()
