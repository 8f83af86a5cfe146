"""Milliseconds that `kinesuit --help` takes, beside a Python that does nothing."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from typing import Any


def _milliseconds(*arguments: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        # An installed package has its bytecode, whatever this shell says. The first run writes it.
        cached = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}

        def run() -> None:
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=cached)

        return 1000 * statistics.median(timeit.repeat(run, number=1, repeat=12)[1:])


def measure() -> dict[str, Any]:
    return {
        "value": _milliseconds("-m", "kinesuit", "--help"),
        "unit": "ms",
        "target": 300,
        "bare_python": _milliseconds("-c", ""),
    }
