"""One hub or node: reads it on a thread of its own, and sends it commands."""

import itertools
import random
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event
from kinesuit.link.settings import RAW_FOR_SETUP, Settings, to_wire
from kinesuit.link.transports import Transport
from kinesuit.link.wire import messages
from kinesuit.link.wire.framing import Decoder, Encoder
from kinesuit.link.wire.interpreter import Interpreter, name_of
from kinesuit.link.wire.messages import Ack, Message, Result

Reply = TypeVar("Reply", bound=Message)

_RETRY_SECONDS = 1.0
_SILENT_SECONDS = 1.5
_ANSWERS = {Ack, messages.Calibrated, messages.Identity, messages.Counters, messages.Calibration}


class Device:
    attempts = 15
    """How often a command is sent before giving up. Emulated firmware on a busy machine needs several."""

    def __init__(
        self,
        transport: Transport,
        deliver: Callable[[list[Event]], None],
        tap: Callable[[bytes], object] | None = None,
    ) -> None:
        """`deliver` gets the events, and `tap` every byte received, both on the reading thread."""
        self.transport = transport
        self.decoder = Decoder()
        self.interpreter = Interpreter()
        self.ended = False
        self.heard = False
        """Whether a sound frame has arrived."""
        self.on_relay: Callable[[messages.Relay], None] | None = None
        self.calibration_results: dict[int, int] = {}
        self._deliver = deliver
        self._tap = tap
        self._encoder = Encoder()
        self._tokens = itertools.count(random.getrandbits(16))  # unlike those of an earlier host's late Acks
        self._last_ack: Ack | None = None
        self._replies: dict[type[Message], Message] = {}
        self._failure = ""
        self._closing = False
        self._heard_at = time.monotonic()
        self._news = threading.Condition()
        self._writing = threading.Lock()
        self._commanding = threading.Lock()
        self._closer = threading.Lock()
        self._reader = threading.Thread(target=self._read, name=f"read {transport.name}", daemon=True)
        self._reader.start()

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard_at

    @property
    def fault(self) -> str:
        """Why nothing is arriving, or an empty string."""
        if not self.ended and self.silent_seconds > _SILENT_SECONDS:
            return f"Nothing is arriving from {self.transport.name}"
        return self._failure

    def send(self, batch: Iterable[Message]) -> None:
        with self._writing:
            if self._closing:
                raise KinesuitError(f"The link to {self.transport.name} is closed")
            try:
                self.transport.write(self._encoder.encode(batch))
            except OSError as error:
                self._reader.join(1)  # the reader usually learns more of the cause
                raise KinesuitError(
                    self._failure or f"Cannot write to {self.transport.name}: {error}"
                ) from error

    def command(self, kind: Callable[..., Message], *fields: Any) -> int:
        """Send a command, given its fields after the token, until it is answered with a value."""
        with self._commanding:
            token = next(self._tokens) & 0xFFFF
            message = kind(token, *fields)
            for _ in range(self.attempts):
                self.send([message])
                if self.wait_for(
                    lambda: bool(self._last_ack and self._last_ack.token == token), _RETRY_SECONDS
                ):
                    break
            ack = self._last_ack
        if not ack or ack.token != token:
            raise KinesuitError(f"{self.transport.name} does not answer. Is Kinesuit's firmware on it?")
        if ack.result != Result.OK:
            reason = name_of(Result, ack.result).replace("_", " ")
            raise KinesuitError(f"{self.transport.name} refused {type(message).__name__}: {reason}")
        return ack.value

    def configure(self, settings: Settings) -> None:
        for setting, value in to_wire(settings):
            try:
                self.command(messages.Configure, setting, 0, value)
            except KinesuitError:
                refused = self._last_ack and self._last_ack.result == Result.OUT_OF_RANGE
                if not refused or (setting, value) != (messages.Setting.RAW, RAW_FOR_SETUP):
                    raise
                self.command(messages.Configure, setting, 0, 1)  # a hub that has not been flashed again

    def hello(self) -> messages.Identity:
        self.command(messages.Hello)
        return self.reply(messages.Identity)

    def reply(self, kind: type[Reply]) -> Reply:
        """The latest Identity, Counters or Calibration."""
        if not isinstance(message := self._replies.get(kind), kind):
            raise KinesuitError(f"{self.transport.name} has sent no {kind.__name__}")
        return message

    def wait_for(self, condition: Callable[[], bool], seconds: float) -> bool:
        """Wait until what has been received meets the condition."""
        with self._news:
            self._news.wait_for(lambda: self.ended or condition(), seconds)
        if self.ended and not condition():
            raise KinesuitError(self._failure or f"{self.transport.name} has ended")
        return condition()

    def close(self) -> None:
        """Every caller waits until it is closed, so that any of them may open the port again."""
        with self._closer:
            if not self._closing:
                self._closing = True
                self.transport.interrupt()
                self._reader.join()
                with self._writing:
                    self.transport.close()

    def _read(self) -> None:
        try:
            while not self._closing:
                self._take(self.transport.read())
        except EOFError:
            pass
        except OSError as error:
            self._failure = "" if self._closing else f"Lost {self.transport.name}: {error}"
        finally:
            with self._news:
                self.ended = True
                self._news.notify_all()

    def _take(self, data: bytes) -> None:
        if self._tap:
            self._tap(data)
        events: list[Event] = []
        answers: list[Message] = []
        for frame in self.decoder.feed(data):
            self.heard, self._heard_at = True, time.monotonic()
            events += self.interpreter.interpret(frame)
            for message in frame.messages:
                if type(message) in _ANSWERS:
                    answers.append(message)
                elif type(message) is messages.Relay and (on_relay := self.on_relay):
                    on_relay(message)
        # Events go first, so that an Ack means that all which came before it has been delivered.
        if events:
            self._deliver(events)
        with self._news:
            for message in answers:
                if isinstance(message, Ack):
                    self._last_ack = message
                elif isinstance(message, messages.Calibrated):
                    self.calibration_results[message.sensor] = message.result
                else:
                    self._replies[type(message)] = message
            self._news.notify_all()
