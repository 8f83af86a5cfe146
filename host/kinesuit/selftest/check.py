"""What a check is, and how it says that it has failed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from kinesuit.selftest.examiner import Examiner

Need = Literal["nothing", "storage", "sensors", "wires"]
"""`storage` is written to, and put back. `wires` are pulled or jammed, which only a model's can be."""


class CheckFailedError(Exception):
    """In plain words: what the firmware did, and what it should have."""


class CheckSkippedError(Exception):
    """Why it cannot be made on this target."""


@dataclass(frozen=True)
class Check:
    title: str
    needs: Need
    run: Callable[[Examiner], None]


def check(title: str, needs: Need = "nothing") -> Callable[[Callable[[Examiner], None]], Check]:
    return lambda run: Check(title, needs, run)


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise CheckFailedError(otherwise)


def expect_equal(what: str, found: Any, right: Any) -> None:
    expect(found == right, f"{what} was {found}, and should be {right}")


def expect_near(what: str, found: float, right: float, margin: float, unit: str) -> None:
    expect(
        abs(found - right) <= margin,
        f"{what} was {found:.4g} {unit}, and should be within {margin:.2g} of {right:.4g}",
    )
