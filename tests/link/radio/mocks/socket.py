"""As on an ESP32, where a socket that has read nothing takes its peer to have closed."""

import io

import usocket
from usocket import AF_INET, SOCK_DGRAM, getaddrinfo  # noqa: F401

_GET_FILENO = 10


class socket(io.IOBase):
    def __init__(self, family, kind):
        self._real, self._closed_by_peer = usocket.socket(family, kind), False

    def __getattr__(self, name):
        return getattr(self._real, name)

    def ioctl(self, request, argument):
        return self._real.fileno() if request == _GET_FILENO else -1

    def recv(self, size):
        data = b"" if self._closed_by_peer else self._real.recv(size)
        self._closed_by_peer = not data
        return data
