"""Real Nostr relays on the loopback address, for a live table. The tests use them too."""

import socket
import subprocess
import sys
import time
from typing import Any, Self

_SERVE = """
import asyncio, sys
from nostr_sdk import LocalRelayBuilder, RateLimit

async def main():
    limit = RateLimit(max_reqs=100, notes_per_minute=1000)
    relay = LocalRelayBuilder().addr("127.0.0.1").port(int(sys.argv[1])).rate_limit(limit).build()
    await relay.run()
    print(flush=True)
    await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


class Relay:
    """A nostr-sdk relay in a process of its own. It keeps events in memory, so a restart wipes it."""

    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}"
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> Self:
        command = [sys.executable, "-c", _SERVE, str(self.port)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if not (self._process.stdout and self._process.stdout.readline()):
            raise RuntimeError(f"The relay did not start on port {self.port}.")
        return self

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


class Traffic:
    """The relays that pages connect to and the events that they send, as Playwright sees them."""

    def __init__(self) -> None:
        self.urls: list[str] = []
        self.sent: list[tuple[float, str, str]] = []  # each event's time, relay and whole message

    def watch(self, page: Any) -> None:
        page.on("websocket", self._opened)

    def _opened(self, connection: Any) -> None:
        def sent(text: str) -> None:
            if text.startswith('["EVENT"'):
                self.sent.append((time.monotonic(), connection.url, text))

        self.urls.append(connection.url)
        connection.on("framesent", sent)
