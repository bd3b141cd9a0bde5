"""A local stand-in for GitHub Pages, and a browser to visit it. The browser tests use both too."""

import gzip
import mimetypes
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

PROJECT = Path(__file__).parent.parent

_CHUNK = 16_384
_TYPES = {".mjs": "text/javascript", ".js": "text/javascript", ".wasm": "application/wasm"}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_LOCAL_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"  # no test can reach a real service


def chromium_options() -> dict[str, Any]:
    """A Chromium on PATH or named by CHROMIUM; failing that, Playwright's own. The headless shell is the lightest."""
    names = (os.environ.get("CHROMIUM", ""), "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return {"executable_path": next(filter(None, map(shutil.which, names)), None), "args": [*_QUIET, _LOCAL_ONLY]}


def build_site(project: Path, site: Path, url: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", str(project / "mkdocs.yml"), "-d", str(site)]
    environment = os.environ | {"SITE_URL": url, "NO_MKDOCS_2_WARNING": "1"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@lru_cache(maxsize=400)
def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, 6)


class Host(ThreadingHTTPServer):
    """Serves `folder` on the loopback address, gzipped and cacheable for ten minutes.

    `fault` may answer a path with "missing", "cut" or "held"; a held one waits for `release`. With `moved_to`, every
    request is sent on to that address, as after a move to a custom domain.
    """

    request_queue_size = 128

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.sent: list[tuple[str, int]] = []
        self.fault: Callable[[str], str | None] = lambda _: None
        self.release = threading.Event()
        self.down = False
        self.moved_to = ""
        self.bits_per_second: float | None = None
        self.link = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.down = True
        self.release.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Host

    def handle(self) -> None:
        with suppress(ConnectionError):  # a closed tab
            super().handle()

    def do_HEAD(self) -> None:
        """Answer a HEAD request, whose Date header a live table reads to learn the time."""
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_GET(self) -> None:
        host = self.server
        path = unquote(urlsplit(self.path).path)
        fault = host.fault(path)
        if fault == "held":
            host.release.wait(60)
        if host.down:
            self.close_connection = True
            return
        if host.moved_to:
            self.send_response(301)
            self.send_header("Location", host.moved_to + self.path.lstrip("/"))
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        file = host.folder / path.lstrip("/") / ("index.html" if path.endswith("/") else "")
        found = file.is_file() and fault != "missing"
        if not found:
            file = host.folder / path.split("/")[1] / "404.html"
        content = file.read_bytes() if file.is_file() else b""
        compressed = "gzip" in self.headers.get("Accept-Encoding", "") and file.suffix not in (".zip", ".png")
        content = _gzipped(content) if compressed else content
        self.send_response(200 if found else 404)
        self.send_header("Content-Type", _TYPES.get(file.suffix) or mimetypes.guess_type(file)[0] or "text/plain")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "max-age=600")
        if compressed:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        host.sent.append((path, len(content)))
        if fault == "cut":
            content, self.close_connection = content[: len(content) // 2], True
        self._send(content)

    def _send(self, content: bytes) -> None:
        if not (rate := self.server.bits_per_second):
            self.wfile.write(content)
            return
        for start in range(0, len(content), _CHUNK):
            chunk = content[start : start + _CHUNK]
            with self.server.link:  # every connection shares the one link
                time.sleep(8 * len(chunk) / rate)
            self.wfile.write(chunk)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are kept in `sent` instead."""
