"""Biovision hierarchy files, read as their many writers leave them and written as any reader expects."""

from kinesuit.motion.bvh.growing import GrowingBvh
from kinesuit.motion.bvh.reader import read
from kinesuit.motion.bvh.writer import marks_path, write

__all__ = ["GrowingBvh", "marks_path", "read", "write"]
