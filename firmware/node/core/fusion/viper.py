"""Lets CPython run what MicroPython's viper emitter compiles to machine code.

There an `int` is a machine word and a pointer has no bounds, so such code must stay within 31 bits and its
buffers. A word that is read through `ptr32` may have lost its sign.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., object])
    ptr8 = Any
    ptr32 = Any
else:
    ptr8 = ptr32 = lambda buffer: buffer


class micropython:
    @staticmethod
    def viper(function: "Function") -> "Function":
        return function


def const(value: int) -> int:
    """MicroPython's compiler puts the value in place of the name, as a machine word."""
    return value
