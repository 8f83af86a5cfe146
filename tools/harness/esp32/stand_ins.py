"""Runs in the emulator: the ESP32's modules, each of which passes its work to the model, and then main.py.

It is executed in place from ROM, so it takes little of the heap. What it does take is not counted.
"""

# ruff: noqa: F821
import errno
import gc
import io
import sys
from array import array

import micropython
import vfs
from micropython import const

# As Request in emulator.py.
_BOOT = const(0)
_WEIGHT = const(1)
_FILE = const(2)
_SLEEP = const(3)
_CLOCK = const(4)
_I2C = const(5)
_SEND = const(6)
_RECEIVE = const(7)
_SOCKET_POLL = const(8)
_CONSOLE_POLL = const(9)
_CONSOLE_READ = const(10)
_CONSOLE_WRITE = const(11)
_BAUD = const(12)
_AES = const(13)
_KEY = const(14)
_ADC = const(15)

_WEIGH = const(-2)
_TIMER = const(0x40000000)  # the machine's first, which counts down

# Four semihosting calls, each a handle, an address and a size: they write a request and its bytes, and read a
# reply and its bytes. The reply lands on words 11 to 14, and the request is words 15 to 19.
_words = array("i", [0] * 20)
_len = len  # a built-in takes far longer to find


@micropython.asm_thumb
def _open(r0):
    mov(r1, r0)
    mov(r0, 1)
    data(2, 0xBEAB)


@micropython.asm_thumb
def _exchange(r0):
    mov(r1, r0)
    mov(r0, 5)
    data(2, 0xBEAB)
    add(r1, 12)
    mov(r0, 5)
    data(2, 0xBEAB)
    add(r1, 12)
    mov(r0, 6)
    data(2, 0xBEAB)
    add(r1, 12)
    mov(r0, 6)
    data(2, 0xBEAB)


@micropython.viper
def _start(requests, replies):
    words, timer = ptr32(_words), ptr32(_TIMER)
    for index in range(2):
        path = replies if index else requests
        words[15] = int(ptr8(path))
        words[16] = 5 - 4 * index  # "wb", and then "rb"
        words[17] = int(_len(path))
        words[6 * index] = int(_open(int(words) + 60))
        words[6 * index + 3] = words[6 * index]
    words[1] = int(words) + 60
    words[2] = 20
    words[7] = int(words) + 44
    words[8] = 16
    timer[2] = -1
    timer[1] = -1
    timer[0] = 1


@micropython.viper
def _ask(kind: int, number: int, out, into) -> int:
    words, size = ptr32(_words), _len
    words[4] = int(ptr8(out))
    words[5] = int(size(out))
    words[10] = int(ptr8(into))
    words[15] = ptr32(_TIMER)[1]
    words[16] = kind
    words[17] = number
    words[18] = words[5]
    words[19] = int(size(into))
    _exchange(int(words))
    return words[12]


@micropython.viper
def _ticks_us() -> int:
    words = ptr32(_words)
    return (words[13] + ((words[15] - ptr32(_TIMER)[1]) * words[14] >> 10)) & 0x3FFFFFFF


def _nothing(*_, **__):
    pass


def _weigh():
    before = gc.mem_alloc()
    gc.collect()
    _ask(_WEIGHT, (before - _own) // 16 << 16 | (gc.mem_alloc() - _own) // 16, b"", b"")


class Files:
    mount = umount = chdir = _nothing

    def stat(self, path):
        size = _ask(_FILE, -1, path, b"")
        if size < 0:
            raise OSError(errno.ENOENT)
        return (0x8000 if size else 0x4000,) + (0,) * 9

    def open(self, path, mode):
        self.stat(path)
        return File(path)


class File(io.IOBase):
    __exit__ = _nothing

    def __init__(self, path):
        self.path, self.at = path, 0

    def __enter__(self):
        return self

    def ioctl(self, request, argument):
        return 0

    def readinto(self, buffer):
        size = _ask(_FILE, self.at, self.path, buffer)
        self.at += size
        return size

    def read(self):
        contents = bytearray(_ask(_FILE, -1, self.path, b""))
        self.readinto(contents)
        return bytes(contents)


class time:
    from time import ticks_diff

    ticks_us = _ticks_us

    def sleep_us(us):
        _ask(_SLEEP, us, b"", b"")

    def sleep_ms(ms):
        _ask(_SLEEP, 1000 * ms, b"", b"")


class heap:
    collect, threshold = gc.collect, gc.threshold

    def mem_alloc():
        return gc.mem_alloc() - _own


class os:
    class uname:
        machine = "Generic ESP32 module with ESP32"

    def urandom(size):
        return bytes(range(size))


class machine:
    def unique_id():
        return b"modelled"

    def freq(hertz):
        _ask(_CLOCK, hertz // 1_000_000, b"", b"")

    def reset():
        raise SystemExit

    def UART(unit, baudrate, timeout_char):
        _ask(_BAUD, baudrate, b"", b"")

    class WDT:
        __init__ = _nothing

        def feed(self):
            pass

    class ADC:
        ATTN_11DB = 3
        __init__ = _nothing

        def read_uv(self):
            return _ask(_ADC, 0, b"", b"")

    class Pin:
        OPEN_DRAIN = PULL_UP = 0
        __init__ = init = _nothing

        def value(self, level=None):
            return 1

    class I2C:
        __init__ = _nothing

        def writeto(self, address, data):
            if _ask(_I2C, address << 8, data, b""):
                raise OSError(errno.ENODEV)
            return len(data)

        def readfrom_mem_into(self, address, register, buffer):
            if _ask(_I2C, address << 8 | register, b"", buffer):
                raise OSError(errno.ENODEV)


class network:
    STA_IF = 0

    class WLAN:
        PM_NONE = 0
        __init__ = active = config = _nothing

        def isconnected(self):
            return True


class socket:
    AF_INET = SOCK_DGRAM = 0

    def getaddrinfo(host, port):
        return [[host]]

    class socket:
        __init__ = connect = setblocking = close = _nothing
        polled_by = _SOCKET_POLL

        def send(self, datagram):
            _ask(_SEND, 0, datagram, b"")

        def recv(self, size):
            buffer = bytearray(size)
            return bytes(buffer[: _ask(_RECEIVE, 0, b"", buffer)])


class espnow:
    class ESPNow:
        active = add_peer = _nothing

        def __init__(self):
            self.buffer = bytearray(256)
            self.found = [b"\1" * 6, None]  # the port keeps one object for each peer

        def config(self, rxbuf=0, rate=0):
            self.ring = bytearray(rxbuf) if rxbuf else self.ring

        def stats(self):
            return 0, 0, 0, 0, 0

        def send(self, peer, datagram, wait):
            _ask(_SEND, 0, datagram, b"")

        def irecv(self, timeout):
            size = _ask(_RECEIVE, 0, b"", self.buffer)
            if not size:
                return None, None
            self.found[1] = self.buffer[:size]
            return self.found


class cryptolib:
    class aes:
        def __init__(self, key, mode, zeros=None):
            self.schedule = bytearray(300)  # as large as mbedTLS's
            self.number = _ask(_KEY, mode, key, b"")

        def encrypt(self, blocks, into):
            _ask(_AES, self.number, blocks, into)


class select:
    POLLIN, POLLOUT = 1, 4

    class poll:
        request = 0
        unregister = _nothing

        def register(self, stream, events):
            self.request, self.events = stream.polled_by, events

        def ipoll(self, timeout):
            ready = self.request and _ask(self.request, self.events, b"", b"")
            if ready == _WEIGH:
                _weigh()
            return (0,) if ready > 0 else ()


class Console:
    polled_by = _CONSOLE_POLL

    def __init__(self):
        self.buffer = self

    def readinto(self, buffer):
        return _ask(_CONSOLE_READ, 0, b"", buffer)

    def write(self, data):
        return _ask(_CONSOLE_WRITE, 0, data, b"")


class system:
    from sys import implementation, modules, print_exception

    stdin = stdout = Console()


_own = _ballast = 0


def power_on(requests, replies):
    global _own, _ballast
    _start(requests, replies)
    vfs.mount(Files(), "/")
    sys.path[:] = [""]
    for module in (time, os, machine, network, socket, espnow, cryptolib, select):
        sys.modules[module.__name__] = module
    sys.modules["sys"], sys.modules["gc"] = system, heap
    gc.collect()
    # What is left is then as much as the board has.
    spare = _ask(_BOOT, gc.mem_free(), b"", b"")
    _ballast = bytearray(spare)
    _own = gc.mem_alloc()
    try:
        __import__("main")
    except Exception as fault:
        sys.print_exception(fault)
    finally:
        _ask(_BOOT, -1, b"", b"")
