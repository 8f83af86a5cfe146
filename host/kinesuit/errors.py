"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class KinesuitError(Exception):
    """Something the user can put right. The message names the cause and, where there is one, the remedy."""


def explain(error: KinesuitError | OSError) -> str:
    """Without the number that the system gives its errors."""
    if isinstance(error, OSError):
        return ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    return str(error)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Starts the message of whatever goes wrong in the block with a file's name, or a place in a file."""
    try:
        yield
    except KinesuitError as error:
        raise KinesuitError(f"{place}: {error}") from error
    except OSError as error:
        raise KinesuitError(f"{error.filename or place}: {error.strerror or error}") from error
