"""A home folder in which real applications start quietly, and a local web page that records what it gets."""

import contextlib
import json
import os
import tempfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

QUIET_CHROMIUM = (
    *("--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--password-store=basic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
)
EXTENSION_ID = "stand-in@daimon.invalid"
_QUIET_FIREFOX = {
    "browser.aboutwelcome.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    "security.sandbox.warn_unprivileged_namespaces": False,
    "xpinstall.signatures.required": False,
    "extensions.autoDisableScopes": 0,
    "signon.rememberSignons": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
}
NO_TIPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item>
</oor:items>"""


def furnish(home):
    """Keeps Chromium off the network, and LibreOffice from showing its tip of the day."""
    flags = " ".join(f'"{flag}"' for flag in QUIET_CHROMIUM)
    files = {
        ".local/share/applications/chromium.desktop": (
            f"[Desktop Entry]\nType=Application\nName=Chromium\nExec=chromium {flags} %U\n"
        ),
        ".config/libreoffice/4/user/registrymodifications.xcu": NO_TIPS,
    }
    for name, content in files.items():
        path = Path(home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)


@contextlib.contextmanager
def site(page):
    """Serves `page` on the loopback. Yields its address, and the list of forms that were posted to it."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(page)

        def do_POST(self):
            received.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
            self.answer("<title>Received</title><p>Thank you.")

        def answer(self, html):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(html.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received
        server.shutdown()


@contextlib.contextmanager
def chromium(_home, tree=True):
    """Yields the command for a quiet Chromium."""
    as_root = ["--no-sandbox"] * (os.geteuid() == 0)
    yield ["chromium", *QUIET_CHROMIUM, *["--force-renderer-accessibility"] * tree, *as_root]


@contextlib.contextmanager
def firefox(home, extension=None):
    """Yields the command for a Firefox whose own requests all end at a proxy of the test's."""
    with (
        site("") as (address, _),
        tempfile.TemporaryDirectory(dir=home, ignore_cleanup_errors=True) as profile,
    ):
        proxy, settings = urlsplit(address), dict(_QUIET_FIREFOX)
        for scheme in ("http", "ssl"):
            settings |= {
                f"network.proxy.{scheme}": proxy.hostname,
                f"network.proxy.{scheme}_port": proxy.port,
            }
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        Path(profile, "user.js").write_text("".join(lines))
        if extension:
            Path(profile, "extensions").mkdir()
            with zipfile.ZipFile(Path(profile, "extensions", f"{EXTENSION_ID}.xpi"), "w") as archive:
                for name, content in extension.items():
                    archive.writestr(name, content)
        yield ["firefox-esr", "--profile", profile]


def thunderbird(home, port):
    """The command for a Thunderbird with one account, which sends to that port of the loopback."""
    settings = {
        "mail.accountmanager.accounts": "account1",
        "mail.accountmanager.localfoldersserver": "server1",
        "mail.account.account1.server": "server1",
        "mail.account.account1.identities": "id1",
        "mail.server.server1.type": "none",
        "mail.server.server1.hostname": "Local Folders",
        "mail.server.server1.userName": "nobody",
        "mail.identity.id1.useremail": "ada@daimon.invalid",
        "mail.identity.id1.smtpServer": "smtp1",
        "mail.identity.id1.fcc": False,
        "mail.smtpservers": "smtp1",
        "mail.smtpserver.smtp1.hostname": "127.0.0.1",
        "mail.smtpserver.smtp1.port": port,
        "mail.smtpserver.smtp1.authMethod": 1,
        "mail.warn_on_send_accel_key": False,
        "mailnews.start_page.enabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        # Its own requests end there too.
        "network.proxy.type": 1,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": port for scheme in ("http", "ssl")},
    }
    profile = Path(tempfile.mkdtemp(dir=home))
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    return ["thunderbird", "--profile", profile]


BROWSERS = {"chromium": chromium, "firefox": firefox}
