"""Finds boards on USB and nodes on Wi-Fi, and goes on looking for as long as the link is open."""

import threading
import time
from collections.abc import Callable

from kinesuit.errors import KinesuitError
from kinesuit.link.merge.connection import Connection, Standing
from kinesuit.link.merge.merged_link import MergedLink
from kinesuit.link.ports import find_ports, may_open, name_now, remember
from kinesuit.link.radio.node_config import load_host_radio
from kinesuit.link.radio.wifi import WifiListener
from kinesuit.link.settings import Settings
from kinesuit.link.transports import SerialPort, require_port

_SCAN_SECONDS = 0.5
_CALL_SECONDS = 1.2
"""Time for every radio node to miss its last host and call again."""
_FIRST_WORD_SECONDS = 1.5
_BOOT_SECONDS = 7.0
"""Opening an adapter's port may restart the board behind it."""
_NEXT_WORD_SECONDS = 0.6
_GREETING_SECONDS = 20.0
_LEFT_ALONE = (
    "{0} was left alone, since opening it could restart another device. "
    "If it is a board, run `kinesuit flash`, or give `--source {0}` once."
)


class NoBoardError(KinesuitError):
    def __init__(self, problems: list[str]) -> None:
        advice = "Plug one in with a data cable, and run `kinesuit flash` if it is new."
        super().__init__("\n".join(["No board was found.", *(problems or [advice])]))
        self.problems = problems
        """What stood in the way of anything that might have been a board."""


def open_boards(source: str | None, settings: Settings) -> MergedLink:
    """The board on the port `source`, or with None every board that can be found. Lost ones are awaited."""
    link = MergedLink(settings)
    try:
        if source is None:
            _open_all(link)
        else:
            _open_one(link, source)
    except BaseException:
        link.close()
        raise
    return link


def _open_all(link: MergedLink) -> None:
    problems, listening = _listen_on_wifi(link)
    watcher = _PortWatcher(link, lambda: [port.name for port in find_ports() if may_open(port)])
    watcher.start()
    restarting = any(port.adapter and may_open(port) for port in find_ports())
    _settle(link, listening, _BOOT_SECONDS if restarting else _FIRST_WORD_SECONDS)
    if not any(connection.stage is Standing.JOINED for connection in link.connections):
        unopened = [_LEFT_ALONE.format(port.name) for port in find_ports() if not may_open(port)]
        raise NoBoardError(problems + link.refusals + watcher.problems() + unopened)


def _open_one(link: MergedLink, name: str) -> None:
    require_port(name)
    serial_number = next((port.serial_number for port in find_ports() if port.name == name), "")
    connection = link.offer(SerialPort(name), unknown=True)
    while connection.stage in (Standing.LISTENING, Standing.GREETING):
        time.sleep(0.005)
    if connection.stage is Standing.OVER:
        raise KinesuitError(connection.problem)
    remember(name)
    _PortWatcher(link, lambda: [name_now(name, serial_number)], {name: connection}).start()
    _settle(link, listening=False)


def _listen_on_wifi(link: MergedLink) -> tuple[list[str], bool]:
    """What went wrong, and whether anything is listening. A wired suit works whatever did."""
    try:
        radio = load_host_radio()
    except KinesuitError as error:
        return [str(error)], False
    if not radio:
        return [], False
    problems = []
    for address in radio.addresses:
        try:
            link.resources.callback(WifiListener(radio.key, address, link.offer, link.refuse).close)
        except KinesuitError as error:
            problems.append(str(error))
    return problems, len(problems) < len(radio.addresses)


def _settle(link: MergedLink, listening: bool, first_word_seconds: float = _FIRST_WORD_SECONDS) -> None:
    """Wait until whatever is there has had its chance to join."""
    started = time.monotonic()
    calls_end = started + _CALL_SECONDS if listening else started
    bridges: set[Connection] = set()
    while (now := time.monotonic()) < started + _GREETING_SECONDS:
        connections = link.connections
        if new := {connection for connection in connections if connection.is_bridge} - bridges:
            bridges, calls_end = bridges | new, now + _CALL_SECONDS
        stages = {connection.stage for connection in connections}
        patience = _NEXT_WORD_SECONDS if Standing.JOINED in stages else first_word_seconds
        hopeful = Standing.LISTENING in stages and now < started + patience
        if now >= calls_end and not hopeful and Standing.GREETING not in stages:
            return
        time.sleep(0.01)


class _PortWatcher:
    """Offers each port to the link. One that proves to be something else is left alone until replugged."""

    def __init__(
        self, link: MergedLink, names: Callable[[], list[str]], opened: dict[str, Connection] | None = None
    ) -> None:
        self._link = link
        self._names = names
        self._connections = opened or {}
        self._boards: set[str] = set()
        self._refusals: dict[str, str] = {}

    def start(self) -> None:
        self._scan()
        stop = threading.Event()

        def watch() -> None:
            while not stop.wait(_SCAN_SECONDS):
                self._scan()

        thread = threading.Thread(target=watch, name="watch for boards", daemon=True)
        thread.start()
        self._link.resources.callback(thread.join)
        self._link.resources.callback(stop.set)

    def problems(self) -> list[str]:
        silent = "{} is silent. If it is a new board, run `kinesuit flash`."
        return [
            *self._refusals.values(),
            *(c.problem or silent.format(n) for n, c in self._connections.items()),
        ]

    def _scan(self) -> None:
        names = self._names()
        self._refusals = {name: why for name, why in self._refusals.items() if name in names}
        self._boards.intersection_update(names)
        for name, connection in list(self._connections.items()):
            if connection.stage is Standing.OVER:
                if connection.device.heard and name in names:
                    self._boards.add(name)
                if name in self._boards or name not in names:
                    self._refusals[name] = connection.problem
                    del self._connections[name]
        for name in names:
            if name not in self._connections:
                try:
                    self._connections[name] = self._link.offer(SerialPort(name), unknown=True)
                    self._refusals.pop(name, None)
                except KinesuitError as error:
                    self._refusals[name] = str(error)
