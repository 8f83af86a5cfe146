"""Serves the page, and takes its posts.

It uses no WebSocket, since Safari is reported to refuse one to a certificate that was accepted by hand.
"""

import hmac
import socket
import socketserver
import sys
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

import msgspec

from kinesuit.errors import KinesuitError
from kinesuit.link.phones.certificate import credentials
from kinesuit.link.phones.timeline import Batch
from kinesuit.link.segments import JUMPING_SENSORS, Segment

LARGEST_POST = 16_384
_MOST_CONNECTIONS = 64


def _page() -> bytes:
    names = dict.fromkeys([*JUMPING_SENSORS, *Segment])
    options = "".join(f'<option value="{name}">{name.replace("_", " ").capitalize()}' for name in names)
    return Path(__file__).with_name("page.html").read_bytes().replace(b"<!--segments-->", options.encode())


class PhoneServer(socketserver.ThreadingTCPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would let two programs share the port
    daemon_threads = True
    request_queue_size = _MOST_CONNECTIONS

    def __init__(self, address: tuple[str, int], take: Callable[[Batch], bool]) -> None:
        self.context, self.secret = credentials(address[0])
        self.take, self.page, self.bad_posts, self.closed = take, _page(), 0, False
        self._room = threading.Semaphore(_MOST_CONNECTIONS)
        try:
            super().__init__(address, _Visit)
        except OSError as error:
            raise KinesuitError(
                f"Cannot listen for phones at {address[0]}:{address[1]}: {error.strerror}. "
                "Close any other Kinesuit, or give --source phone:ADDRESS:PORT with this computer's address."
            ) from error
        self.url = f"https://{address[0]}:{self.server_address[1]}/{self.secret}"
        threading.Thread(
            target=self.serve_forever, args=[0.05], name="listen for phones", daemon=True
        ).start()

    def finish_request(self, request: Any, client_address: Any) -> None:
        if self._room.acquire(blocking=False):
            try:
                request.settimeout(5)
                request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                with self.context.wrap_socket(request, server_side=True) as secured:
                    _Visit(secured, client_address, self)
            except OSError:
                pass  # a browser breaks off until the certificate is accepted
            finally:
                self._room.release()

    def close(self) -> None:
        self.closed = True
        self.shutdown()
        self.server_close()


class _Visit(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: PhoneServer

    def do_GET(self) -> None:
        if self._admitted():
            self._answer(HTTPStatus.OK, self.server.page)

    def do_POST(self) -> None:
        if not self._admitted():
            return
        try:
            length = int(self.headers.get("Content-Length", ""))
            batch = msgspec.json.decode(
                self.rfile.read(length if 0 < length <= LARGEST_POST else 0), type=Batch
            )
        except (ValueError, RecursionError):
            self.server.bad_posts += 1
            self.send_error(HTTPStatus.BAD_REQUEST)
        else:
            self._answer(HTTPStatus.OK if self.server.take(batch) else HTTPStatus.CONFLICT)

    def log_message(self, *_: object) -> None:
        """It would print the secret."""

    def _admitted(self) -> bool:
        if self.server.closed:  # hanging up sends the page to whatever listens next
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)
        elif hmac.compare_digest(self.path.encode(), f"/{self.server.secret}".encode()):
            return True
        else:
            self.send_error(HTTPStatus.NOT_FOUND, "Scan Kinesuit's code again")
        return False

    def _answer(self, status: HTTPStatus, body: bytes = b"") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
