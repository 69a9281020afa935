"""A home folder in which real applications start quietly, and a local web page that records what it gets."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

QUIET_CHROMIUM = (
    "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
    "--password-store=basic"
)
_NO_TIPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item>
</oor:items>"""


def furnish(home):
    """Keeps Chromium off the network, and LibreOffice from showing its tip of the day."""
    files = {
        ".local/share/applications/chromium.desktop": (
            f"[Desktop Entry]\nType=Application\nName=Chromium\nExec=chromium {QUIET_CHROMIUM} %U\n"
        ),
        ".config/libreoffice/4/user/registrymodifications.xcu": _NO_TIPS,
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
