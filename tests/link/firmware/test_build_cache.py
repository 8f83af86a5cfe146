import os
import time
from pathlib import Path

from kinesuit.link.firmware import toolchain


def test_a_new_build_removes_those_not_used_for_a_week(need, tmp_path, monkeypatch):
    need("g++")
    monkeypatch.setattr(toolchain, "hub_sources", lambda _: [])
    monkeypatch.setattr(toolchain.platformdirs, "user_cache_path", lambda _: tmp_path)

    def build(number, days_ago=0):
        (tmp_path / "main.cpp").write_text(f"int main() {{ return {number}; }}")
        program = Path(toolchain.build("hub", [tmp_path / "main.cpp"])[0])
        if days_ago:
            os.utime(program, (time.time() - days_ago * 86400,) * 2)
        return program

    recent, reused = build(1, days_ago=6), build(2, days_ago=30)
    assert build(2) == reused
    forgotten = build(3, days_ago=8)
    newest = build(4)
    assert set(forgotten.parent.iterdir()) == {recent, reused, newest}
