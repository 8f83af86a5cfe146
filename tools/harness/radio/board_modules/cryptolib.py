"""MicroPython's module of that name, for a node that runs under CPython."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

_ECB = 1


class aes:
    def __init__(self, key: bytes, mode: int, start: bytes = bytes(16)) -> None:
        chaining = modes.ECB() if mode == _ECB else modes.CBC(start)
        self._cipher = Cipher(algorithms.AES(key), chaining).encryptor()

    def encrypt(self, blocks: bytes | bytearray, into: bytearray) -> None:
        into[:] = self._cipher.update(blocks)
