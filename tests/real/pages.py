"""A server on the loopback for a test's own pages, which records what they receive."""

import collections
import contextlib
import itertools
import json
import mimetypes
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.waiting import wait_for

RECORDER = f"<script>{Path(__file__).with_name('recorder.js').read_text()}</script>"


class Pages:
    """`routes` maps a path to HTML, a file, or a function of the query or form that returns either.

    A path that ends in a slash may map to a folder. A page's events and reports come late, but in order,
    and before the answer to any later `js`.
    """

    def __init__(self, routes):
        self.routes = routes
        self.events = []
        """Each click, dblclick, contextmenu, change and submit, as `{type, id, tag, value}`."""
        self.reports = []
        """What the page has passed to `report()`."""
        self.posts = []
        """Each form that was posted, as `(path, fields)`."""
        self._answers = {}
        self._early = {}
        self._taken = collections.Counter()
        self._taking = threading.Lock()
        self._numbers = itertools.count()
        self._orders = None
        self._closed = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.pages = self
        self.address = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def clicks(self):
        """For each click, the id of its target or of the nearest ancestor that has one."""
        return [event["id"] for event in self.events if event["type"] == "click"]

    def js(self, code, seconds=60):
        """The value of `code` in the page that loaded last. A promise is awaited."""
        number = next(self._numbers)
        stream = wait_for(lambda: self._orders, "a page to load", seconds)
        stream.write(f"data: {json.dumps({'number': number, 'code': code})}\n\n".encode())
        answer = wait_for(lambda: self._answers.pop(number, None), f"the page to run {code}", seconds)
        assert "error" not in answer, f"{code}: {answer['error']}"
        return answer["value"]

    def _take(self, message):
        sender = message["sender"]
        with self._taking:
            self._early[sender, message["place"]] = message
            while due := self._early.pop((sender, self._taken[sender]), None):
                self._taken[sender] += 1
                if due["kind"] == "answer":
                    self._answers[due["value"]["number"]] = due["value"]
                else:
                    (self.events if due["kind"] == "event" else self.reports).append(due.get("value"))

    def _find(self, path):
        for route, folder in self.routes.items():
            if isinstance(folder, Path) and route.endswith("/") and path.startswith(route):
                file = folder / path.removeprefix(route)
                if ".." not in file.parts and file.is_file():
                    return self.routes.get(path, file)
        return self.routes.get(path)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a connection that finds the queue full is tried again only a second later


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        pages = self.server.pages
        if self.path == "/_orders":
            self.begin(200, "text/event-stream")
            pages._orders = self.wfile
            pages._closed.wait()
        else:
            self.serve(dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True)))

    def do_POST(self):
        pages = self.server.pages
        body = self.rfile.read(int(self.headers["Content-Length"])).decode(errors="replace")
        if self.path == "/_message":
            pages._take(json.loads(body))
            return self.begin(204, "text/plain")
        fields = dict(parse_qsl(body, keep_blank_values=True))
        pages.posts.append((self.path, fields))
        return self.serve(fields, "<title>Received</title><p>Thank you.")

    def serve(self, fields, default=None):
        found = self.server.pages._find(unquote(urlsplit(self.path).path)) or default
        content = found(fields) if callable(found) else found
        if content is None:
            return self.begin(404, "text/plain")
        if isinstance(content, Path):
            if content.suffix != ".html":
                self.begin(200, mimetypes.guess_type(content)[0] or "application/octet-stream")
                return self.wfile.write(content.read_bytes())
            content = content.read_text()
        if self.headers["Sec-Fetch-Dest"] == "document":
            self.server.pages._orders = None
        self.begin(200, "text/html; charset=utf-8")
        opening = re.match(r"\s*<!doctype[^>]*>(\s*<html[^>]*>)?", content, re.IGNORECASE)
        start = opening[0] if opening else "<!doctype html>"
        return self.wfile.write((start + RECORDER + content[opening.end() if opening else 0 :]).encode())

    def begin(self, status, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
