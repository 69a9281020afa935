"""Web applications on the loopback, each from a new copy of what scripts/setup-applications prepared."""

import base64
import contextlib
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import urllib.request
from pathlib import Path

import pytest

from tests.support.processes import end_with_children
from tests.support.waiting import wait_for

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "daimon-dev", "applications")
GITEA_USER = {"user_name": "ada", "password": "not-a-secret"}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def installed(part):
    if not (CACHE / part / "stamp").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {part}: run scripts/setup-applications")
    return CACHE / part


class Site:
    """One server. `folder` holds all that it stores."""

    database = "db.sqlite3"

    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}/"

    def open(self, browser, path=""):
        """Signed in. Wait for something on the page."""
        browser.visit(self.address + path)

    def rows(self, query, *parameters):
        with contextlib.closing(sqlite3.connect(self.folder / self.database)) as database:
            return database.execute(query, parameters).fetchall()

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @contextlib.contextmanager
    def _serving(self, *argv, **env):
        env |= {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        with tempfile.TemporaryFile("a+", errors="replace") as log:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen([str(word) for word in argv], cwd=self.folder, env=env, **pipes)
            try:
                wait_for(lambda: process.poll() is not None or self._listening(), f"{argv} to listen", 90)
                log.seek(0)
                assert process.poll() is None, log.read()
                yield self
            finally:
                end_with_children(process)


class Gitea(Site):
    database = "data/gitea.db"

    def open(self, browser, path=""):
        form = f"new URLSearchParams({json.dumps(GITEA_USER)})"
        options = f"{{method: 'POST', body: {form}, mode: 'no-cors', credentials: 'include'}}"
        browser.visit(self.address + path, first=f"fetch('{self.address}user/login', {options})")

    def api(self, path, body=None, method=None):
        """Such as `api("repos/ada/notes/issues", {"title": "A typo"})`, which posts."""
        token = base64.b64encode(":".join(GITEA_USER.values()).encode()).decode()
        headers = {"Authorization": f"Basic {token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.address}api/v1/{path}", data, headers, method=method)
        with _DIRECT.open(request, timeout=60) as reply:
            return json.loads(reply.read() or "null")


class Jupyter(Site):
    token = "not-a-secret"

    def open(self, browser, path="lab"):
        browser.visit(f"{self.address}{path}?token={self.token}")


@contextlib.contextmanager
def _copy(template=None):
    with tempfile.TemporaryDirectory(prefix="daimon-site-", ignore_cleanup_errors=True) as folder:
        if template:
            shutil.copytree(template, folder, dirs_exist_ok=True)
        yield Path(folder)


@contextlib.contextmanager
def _django_project(name):
    with _copy(installed(name)) as folder:
        site = Site(folder)
        with site._serving(installed("python") / "bin/python", "manage.py", "serve", site.port):
            yield site


def django():
    """At `admin/`, with the users admin, alice, bob and carol (ids 1 to 4), and two groups."""
    return _django_project("django")


def wagtail():
    """At `admin/`. A new article is at `admin/pages/add/home/article/3/`."""
    return _django_project("wagtail")


@contextlib.contextmanager
def gitea():
    """With the repository `ada/notes`, which has a README and the default labels."""
    with _copy(installed("gitea") / "site") as folder:
        site = Gitea(folder)
        # Gitea notes where it was set up.
        settings = folder / "custom/conf/app.ini"
        settings.write_text(settings.read_text().replace(str(CACHE / "gitea/site"), str(folder)))
        program = CACHE / "gitea/program/bin/gitea"
        with site._serving(program, "web", "--port", site.port, GITEA_WORK_DIR=str(folder)):
            site.api("user/repos", {"name": "notes", "auto_init": True, "issue_labels": "Default"})
            yield site


@contextlib.contextmanager
def jupyterlab():
    """On an empty folder. A file that a test writes there opens at `lab/tree/NAME`."""
    with _copy() as folder:
        site = Jupyter(folder)
        quiet = folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
        quiet.mkdir(parents=True)
        (quiet / "notification.jupyterlab-settings").write_text(
            json.dumps({"fetchNews": "false", "checkForUpdates": False})
        )
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={site.port}", "--port-retries=0"),
            *(f"--IdentityProvider.token={site.token}", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        ]
        with site._serving(installed("python") / "bin/jupyter-lab", *options):
            yield site


def widgets(browser, name):
    """Shows a page of `widgets/`. Its script has `state()`, for what the widgets hold."""
    return browser.show(Path(__file__).parent / "widgets" / f"{name}.html", libraries())


def libraries():
    """Routes for a page that loads `/lib/NAME.js`. `install/widgets/` says what each defines."""
    return {"/lib/": installed("widgets") / "lib"}
