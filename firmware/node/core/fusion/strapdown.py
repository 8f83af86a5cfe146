"""The work of every sample: turning the orientation by the gyro, and vectors by the orientation.

It is done in integers, since on a board each float result is an object for the collector. A quaternion is
four words with 28 bits after the point, which is finer than a board's floats.
"""

from array import array
from math import cos, sin, sqrt

from .viper import const, micropython, ptr32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Quaternion, Vector

_ONE = const(1 << 28)
_UNIT = 1 / _ONE
_SMALL = const(1 << 24)  # up to here, a series gives the sine and the cosine
_BITS = const(0x3FFFFFFF)

# Where each quaternion starts among the words.
_ORIENTATION = const(0)
_MIDDLE = const(4)  # the orientation halfway through the last step
_OTHER = const(8)
_SPARE = const(12)


class Strapdown:
    def __init__(self) -> None:
        self._words = array("i", [_ONE] + [0] * 15)
        self._seconds, self._x, self._y, self._z = 1.0, 0, 0, 0  # the last step, and a quarter of its turn
        self._turn_x = self._turn_y = self._turn_z = 0

    def orientation(self) -> "Quaternion":
        words = self._words
        return (_UNIT * words[0], _UNIT * words[1], _UNIT * words[2], _UNIT * words[3])

    def face(self, orientation: "Quaternion") -> None:
        for index in range(4):
            self._words[index] = int(orientation[index] * _ONE)

    def advance(self, seconds: float, gyro: "Vector", bias: "Vector") -> None:
        """In two equal halves, whose quaternion has a quarter of the angle."""
        self._seconds = seconds or 1.0
        seconds *= _ONE / 4
        self._x = x = int((gyro[0] - bias[0]) * seconds)
        self._y = y = int((gyro[1] - bias[1]) * seconds)
        self._z = z = int((gyro[2] - bias[2]) * seconds)
        self._turn_x += x
        self._turn_y += y
        self._turn_z += z
        if -_SMALL < x < _SMALL and -_SMALL < y < _SMALL and -_SMALL < z < _SMALL:
            _turn_a_little(self._words, x, y, z)
        else:
            self._turn_far(x * _UNIT, y * _UNIT, z * _UNIT)

    def take_turn(self) -> "Vector":
        """The rad in the sensor's axes since the last call."""
        turn = (self._turn_x * (4 * _UNIT), self._turn_y * (4 * _UNIT), self._turn_z * (4 * _UNIT))
        self._turn_x = self._turn_y = self._turn_z = 0
        return turn

    def add_to(self, total: "list[int]", vector: "Vector", scale: float) -> None:
        """In the world's axes, as of halfway through the last step. Once scaled, it is under 2²⁹ long."""
        words = self._words
        _rotate(words, int(vector[0] * scale), int(vector[1] * scale), int(vector[2] * scale))
        total[0] += words[_OTHER + 1]
        total[1] += words[_OTHER + 2]
        total[2] += words[_OTHER + 3]

    def carried_on(self, seconds: float, scale: float) -> "tuple[int, int, int, int]":
        """The orientation after a moment more at the last step's rate, with a length of `scale`."""
        share, words = int(seconds / self._seconds * 512.0), self._words
        x, y, z = (self._x >> 8) * share >> 14, (self._y >> 8) * share >> 14, (self._z >> 8) * share >> 14
        # The turn is (1, x, y, z), with 14 bits after the point, once it has been given that length.
        share = int(4.0 * scale / sqrt(_ONE + x * x + y * y + z * z))
        words[_OTHER] = share << 12
        words[_OTHER + 1] = x * share >> 2
        words[_OTHER + 2] = y * share >> 2
        words[_OTHER + 3] = z * share >> 2
        _multiply(words, _SPARE, _ORIENTATION, _OTHER, 1)
        return words[_SPARE], words[_SPARE + 1], words[_SPARE + 2], words[_SPARE + 3]

    def _turn_far(self, x: float, y: float, z: float) -> None:
        angle = sqrt(x * x + y * y + z * z)
        scale = sin(angle) / angle * _ONE
        words = self._words
        words[_OTHER] = int(cos(angle) * _ONE)
        words[_OTHER + 1] = int(x * scale)
        words[_OTHER + 2] = int(y * scale)
        words[_OTHER + 3] = int(z * scale)
        _multiply(words, _MIDDLE, _ORIENTATION, _OTHER, 1)
        _multiply(words, _ORIENTATION, _MIDDLE, _OTHER, 1)


@micropython.viper
def _turn_a_little(buffer: object, x: int, y: int, z: int):  # type: ignore[no-untyped-def]
    words = ptr32(buffer)
    square = ((x >> 10) * (x >> 10) + (y >> 10) * (y >> 10) + (z >> 10) * (z >> 10)) >> 8
    sixth = square * 171 >> 13
    words[_OTHER] = _ONE - (square >> 1)
    words[_OTHER + 1] = x - ((x >> 12) * sixth >> 13)
    words[_OTHER + 2] = y - ((y >> 12) * sixth >> 13)
    words[_OTHER + 3] = z - ((z >> 12) * sixth >> 13)
    _multiply(buffer, _MIDDLE, _ORIENTATION, _OTHER, 1)
    _multiply(buffer, _ORIENTATION, _MIDDLE, _OTHER, 1)


@micropython.viper
def _rotate(buffer: object, x: int, y: int, z: int):  # type: ignore[no-untyped-def]
    words = ptr32(buffer)
    words[_OTHER] = 0
    words[_OTHER + 1] = x & _BITS
    words[_OTHER + 2] = y & _BITS
    words[_OTHER + 3] = z & _BITS
    _multiply(buffer, _SPARE, _MIDDLE, _OTHER, 1)
    _multiply(buffer, _OTHER, _SPARE, _MIDDLE, -1)


@micropython.viper
def _multiply(words: ptr32, result: int, left: int, right: int, sign: int):  # type: ignore[no-untyped-def]
    """Left times right, or with a `sign` of -1 times its inverse.

    Each factor is split at its 14th bit, into high (aa) and low (a), so that every product fits in a word.
    """
    a, b, c = words[left], words[left + 1], words[left + 2]
    d, e, f = words[left + 3], words[right], words[right + 1] * sign
    g, h = words[right + 2] * sign, words[right + 3] * sign
    bits = 0xFFFF
    half = 0x8000
    low = 0x3FFF
    aa, bb = (a >> 14 & bits ^ half) - half, (b >> 14 & bits ^ half) - half
    cc, dd = (c >> 14 & bits ^ half) - half, (d >> 14 & bits ^ half) - half
    ee, ff = (e >> 14 & bits ^ half) - half, (f >> 14 & bits ^ half) - half
    gg, hh = (g >> 14 & bits ^ half) - half, (h >> 14 & bits ^ half) - half
    a, b, c = a & low, b & low, c & low
    d, e, f = d & low, e & low, f & low
    g, h = g & low, h & low
    # Low times low is left out. The constants stand for its mean, and round the sums.
    part = aa * e + a * ee - bb * f - b * ff - cc * g - c * gg - dd * h - d * hh
    words[result] = aa * ee - bb * ff - cc * gg - dd * hh + (part >> 14)
    part = aa * f + a * ff + bb * e + b * ee + cc * h + c * hh - dd * g - d * gg + 0x4000
    words[result + 1] = aa * ff + bb * ee + cc * hh - dd * gg + (part >> 14)
    part = aa * g + a * gg - bb * h - b * hh + cc * e + c * ee + dd * f + d * ff + 0x4000
    words[result + 2] = aa * gg - bb * hh + cc * ee + dd * ff + (part >> 14)
    part = aa * h + a * hh + bb * g + b * gg - cc * f - c * ff + dd * e + d * ee + 0x4000
    words[result + 3] = aa * hh + bb * gg - cc * ff + dd * ee + (part >> 14)
