"""The checkout's own virtual environment, made on first use."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_FOLDER = ROOT / ".venv"
PROGRAMS = _FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def prepare(for_development: bool) -> None:
    """Install the project, unless that was already done for this pyproject.toml."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Kinesuit needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    stamp = _FOLDER / ("installed-dev" if for_development else "installed")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Kinesuit into {_FOLDER}. This happens once.", file=sys.stderr)
    if not PYTHON.exists():
        # The outer pip fills it, since Debian's Python cannot put pip in one without another package.
        venv.create(_FOLDER, symlinks=os.name != "nt")
    for arguments in installations(for_development, sys.version_info[:2]):
        pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
        if subprocess.call([*pip, *arguments], cwd=ROOT, stdout=sys.stderr):
            sys.exit("The installation failed. pip's message above says why.")
    for done in {stamp, _FOLDER / "installed"}:
        done.write_text(wanted)


def installations(for_development: bool, python: "tuple[int, int]") -> "list[list[str]]":
    """The arguments of each `pip install`. pyproject.toml says why newer Pythons take two."""
    if python < (3, 14):
        return [["--editable", ".[dev]" if for_development else "."]]
    import tomllib  # late, so that an older Python is first told that it is too old

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, unpinned = settings["project"], settings["tool"]["kinesuit"]["unpinned"]
    needs = [need for need in project["dependencies"] if not need.startswith("arcade")] + unpinned["needs"]
    if for_development:
        needs += project["optional-dependencies"]["dev"]
    return [["--no-warn-conflicts", *needs], ["--no-deps", unpinned["arcade"], "--editable", "."]]
