"""A WebSocket server that gives every client the same messages, and waits for none of them."""

import asyncio
import logging
import threading
from collections.abc import Collection, Coroutine
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Self

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from kinesuit.errors import KinesuitError
from kinesuit.observer import NOBODY, Observer

MOST_CLIENTS = 32
BACKLOG = 1000
"""Messages kept for a client that has fallen behind. The oldest give way."""
_LONGEST_HEARD = 1024
_PARTING_SECONDS = 1.0
_MOST_REFUSALS_TOLD = 10

_UNHEARD = logging.Logger(__name__)  # a client's bad handshake is no reason for a traceback
_UNHEARD.addHandler(logging.NullHandler())


class Broadcaster:
    """Any page in the user's browser can reach loopback, so only those from `origins` are let in."""

    def __init__(
        self, host: str, port: int, origins: Collection[str] = (), observer: Observer = NOBODY
    ) -> None:
        self._origins, self._observer = origins, observer
        self._refused: set[str] = set()
        self._clients: dict[ServerConnection, asyncio.Queue[str]] = {}
        self._states: dict[str, str] = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._server: Server = self._run(self._listen(host, port))
        except (OSError, UnicodeError) as error:
            self._stop()
            raise KinesuitError(f"Cannot listen on {host}:{port}: {error}. --to moves it.") from error
        self.port: int = next(iter(self._server.sockets)).getsockname()[1]

    def send(self, text: str, state_of: str = "") -> None:
        """The newest message about each `state_of` is also given to clients that come later."""
        self._loop.call_soon_threadsafe(self._share, text, state_of)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._close())
        self._stop()

    def _run(self, work: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _listen(self, host: str, port: int) -> Server:
        return await serve(
            self._attend,
            host,
            port,
            process_request=self._vet,
            compression=None,
            max_size=_LONGEST_HEARD,
            open_timeout=2 * _PARTING_SECONDS,
            close_timeout=_PARTING_SECONDS,
            logger=_UNHEARD,
        )

    def _vet(self, client: ServerConnection, request: Request) -> Response | None:
        for origin in request.headers.get_all("Origin"):
            if origin.lower() not in self._origins:
                if origin not in self._refused and len(self._refused) < _MOST_REFUSALS_TOLD:
                    self._refused.add(origin)
                    self._observer.tell(f"Refused a page from {origin!a:.100}. See --allow-origin.")
                return client.respond(HTTPStatus.FORBIDDEN, "This page is not named by --allow-origin.\n")
        if len(self._clients) >= MOST_CLIENTS:
            return client.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"The limit is {MOST_CLIENTS} clients.\n")
        return None

    def _share(self, text: str, state_of: str) -> None:
        if state_of:
            self._states[state_of] = text
        for waiting in self._clients.values():
            if waiting.qsize() >= BACKLOG:
                waiting.get_nowait()
                waiting.task_done()
            waiting.put_nowait(text)

    async def _attend(self, client: ServerConnection) -> None:
        waiting = self._clients[client] = asyncio.Queue()
        for text in self._states.values():
            waiting.put_nowait(text)
        sending = asyncio.create_task(_pass_on(waiting, client))
        try:
            with suppress(ConnectionClosed):
                async for _ in client:  # unread messages would hide its pongs and its leaving
                    pass
        finally:
            del self._clients[client]
            sending.cancel()

    async def _close(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PARTING_SECONDS):
                await asyncio.gather(*(waiting.join() for waiting in self._clients.values()))
        self._server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._server.wait_closed(), _PARTING_SECONDS)
        for client in list(self._clients):
            client.transport.abort()
        await self._server.wait_closed()


async def _pass_on(waiting: asyncio.Queue[str], client: ServerConnection) -> None:
    with suppress(ConnectionClosed):
        while True:
            await client.send(await waiting.get())
            waiting.task_done()
