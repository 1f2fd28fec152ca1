"""Times the API of a running server."""

import http.client
import json
import socket
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import takewhile

from timing import Command, run


class Api:
    def __init__(self, port: int, token: str) -> None:
        self.port, self.token = port, token
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, path: str, body: bytes | None = None, content_type: str = "") -> bytes:
        headers = self.headers | ({"Content-Type": content_type} if body else {})
        self.connection.request("POST" if body else "GET", path, body, headers)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.status} {answer[:200]!r}")
        return answer

    @contextmanager
    def busy_with(self, files: Iterable[bytes]) -> Iterator[None]:
        """Keeps the server reading one file after another, from a second connection."""
        other, done = Api(self.port, self.token), threading.Event()

        def upload() -> None:
            for file in takewhile(lambda _: not done.is_set(), files):
                other.decide(file)

        with ThreadPoolExecutor(1) as pool:
            uploads = pool.submit(upload)
            try:
                yield
                if uploads.done():
                    raise RuntimeError("the files ran out before the timing ended")
            finally:
                done.set()
                uploads.result()

    def decide(self, file: bytes) -> None:
        """Uploads a file, and waits for its verdict."""
        head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="notice.pdf"\r\n\r\n'
        form = head + file + b"\r\n--edge--\r\n"
        accepted = json.loads(self.call("/api/v1/documents?backfill=true", form, "multipart/form-data; boundary=edge"))
        status = json.loads(self.call(f"/api/v1/documents/{accepted['id']}?wait=30"))["status"]
        if status in {"processing", "duplicate"}:
            raise RuntimeError(f"{accepted['id']} was not decided: {status}")


@contextmanager
def serving(desk: Command) -> Iterator[Api]:
    token = run([*desk, "token", "create", "bench", "--role", "admin"]).lines()[0]["token"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*desk, "serve", "--listen", f"127.0.0.1:{port}"], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield Api(port, token)
        finally:
            server.terminate()
