"""Publish the course to this computer alone, to try it as a student would meet it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tabcourse.authoring.address import Address
from tabcourse.authoring.course import Course
from tabcourse.authoring.publishing import publish


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        pass


@contextmanager
def published_locally(course: Course, edition: Path) -> Iterator[Address]:
    """Write the student edition into `edition`, and serve it on a loopback port."""
    handler = partial(_QuietHandler, directory=str(edition))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        address = Address.of("OWNER/NAME", f"http://127.0.0.1:{server.server_port}")
        publish(course, address, edition, with_solutions=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()
