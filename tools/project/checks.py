"""Every lint, type check and test, in the order that finds mistakes soonest."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from project import node_checks
from project.environment import ROOT

Command = list[str]

_WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wdouble-promotion", "-Werror"]
_INCLUDES = ["-Ifirmware/hub", "-Iprotocol", "-I."]
_CPP = ["-std=c++17", "-fno-exceptions", "-fno-rtti", *_INCLUDES]
_CORTEX_M7 = ["-mcpu=cortex-m7", "-mfpu=fpv5-d16", "-mfloat-abi=hard", "-mthumb"]


def _files(*suffixes: str) -> list[str]:
    found = (
        path for top in ("firmware", "host", "protocol", "tests", "tools") for path in (ROOT / top).rglob("*")
    )
    return sorted(path.relative_to(ROOT).as_posix() for path in found if path.suffix in suffixes)


def _checks() -> Iterator[tuple[str, list[Command]]]:
    # The Teensy's own layer needs PJRC's core, which PlatformIO supplies.
    portable = [file for file in _files(".cpp") if "/teensy40/" not in file]
    firmware = [file for file in portable if file.startswith("firmware/") and "/native/" not in file]
    compile_only = ["-O2", *_CPP, *_WARNINGS, "-S", "-o", os.devnull]
    yield "ruff", [["ruff", "check", "."], ["ruff", "format", "--check", "."]]
    yield "mypy", [["mypy", "host/kinesuit", "firmware/node", "tools"]]
    yield "mypy, MicroPython ports", list(node_checks.type_checks())
    yield (
        "mpy-cross",
        [["mpy-cross", "-march=xtensawin", "-o", os.devnull, file] for file in node_checks.board_files()],
    )
    yield "clang-format", [["clang-format", "--dry-run", "--Werror", *_files(".c", ".h", ".cpp", ".hpp")]]
    yield "C++ warnings", [["g++", *compile_only, file] for file in portable if "/m7/" not in file]
    yield (
        "C++ warnings, Cortex-M7",
        [["arm-none-eabi-g++", *_CORTEX_M7, *compile_only, file] for file in firmware],
    )
    yield "clang-tidy", [["clang-tidy", "--quiet", file, "--", *_CPP] for file in portable]


def _run_quietly(command: Command) -> bool:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        print(done.stdout, flush=True)
    return done.returncode == 0


def lint() -> bool:
    all_passed = True
    for name, commands in _checks():
        program = commands[0][0]
        if shutil.which(program):
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                passed = all(list(pool.map(_run_quietly, commands)))
            print(f"{name}: {'ok' if passed else 'FAILED'}", flush=True)
        else:
            passed = not os.environ.get("CI")
            print(
                f"{name}: {'skipped' if passed else 'FAILED'}, since {program} is not installed", flush=True
            )
        all_passed &= passed
    return all_passed


def test(arguments: list[str]) -> bool:
    # One maths thread a worker: the workers already fill the cores.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = ["pytest", "--quiet", "--numprocesses=auto", "--dist=loadfile", *arguments]
    return subprocess.call(command, cwd=ROOT, env=environment) == 0
