"""Biovision hierarchy files, read as their many writers leave them and written as any reader expects."""

from kinesuit.motion.bvh.reader import read
from kinesuit.motion.bvh.writer import write

__all__ = ["read", "write"]
