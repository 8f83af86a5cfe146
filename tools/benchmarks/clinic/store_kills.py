"""Kill a lesson 100 times. `value` is how often the store was whole afterwards."""

from harness.store_kills import kill_lessons


def measure() -> dict[str, object]:
    return kill_lessons(100)
