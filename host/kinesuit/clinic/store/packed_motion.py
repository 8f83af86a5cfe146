"""A repetition's motion in a few kilobytes.

Format 1 is a header, then zlib over 16-bit numbers: each segment's quaternion and the pelvis's position.
They are stored as changes from frame to frame, a channel at a time, low bytes before high, which is the
order that compresses best.
"""

import math
import struct
import zlib

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Motion

FRAME_TIME = 1 / 30
"""Faster motion is resampled to this."""
MAX_FRAMES = 108_000
"""An hour."""

_FORMAT = 1
_HEADER = struct.Struct("<BdIH")
"""Format, seconds a frame, frames, and a bit for each tracked segment."""
_QUATERNION_STEPS = 2048
_STEPS_A_METRE = 1000
_CHANNELS = 4 * len(anatomy.SEGMENTS) + 3


def pack(motion: Motion) -> bytes:
    """Rotations keep to within 0.06°, and positions to a millimetre, measured from where they start."""
    frame_time = max(motion.frame_time, FRAME_TIME)
    frames = round(motion.duration / frame_time) + 1
    if frames > MAX_FRAMES:
        raise KinesuitError("A repetition that lasts over an hour cannot be kept.")
    rotations, positions = motion.sample(np.arange(frames, dtype=float) * frame_time)
    flips = np.where((rotations[1:] * rotations[:-1]).sum(-1, keepdims=True) < 0, -1, 1)
    rotations[1:] *= flips.cumprod(0)
    steps = np.hstack(
        [
            rotations.reshape(frames, -1) * _QUATERNION_STEPS,
            (positions - [*positions[0, :2], 0]) * _STEPS_A_METRE,
        ]
    )
    changes = np.diff(steps.round().clip(-32767, 32767), axis=0, prepend=0).astype(int).astype("<i2")
    planes = changes.view(np.uint8).reshape(frames, _CHANNELS, 2).T
    tracked = sum(1 << anatomy.INDEX[segment] for segment in motion.tracked)
    return _HEADER.pack(_FORMAT, frame_time, frames, tracked) + zlib.compress(planes.tobytes())


def unpack(packed: bytes) -> Motion:
    try:
        version, frame_time, frames, tracked = _HEADER.unpack_from(packed)
        if version != _FORMAT or not 0 < frames <= MAX_FRAMES or not FRAME_TIME <= frame_time <= 10:
            raise ValueError
        inflater = zlib.decompressobj()
        raw = inflater.decompress(packed[_HEADER.size :], 2 * _CHANNELS * frames + 1)
        planes = np.frombuffer(raw, np.uint8).reshape(2, _CHANNELS, frames)
        steps = np.ascontiguousarray(planes.T).view("<i2")[..., 0].cumsum(0, dtype=np.int16)
        rotations = steps[:, :-3].reshape(frames, -1, 4) / _QUATERNION_STEPS
        if not inflater.eof or not math.isclose((rotations**2).sum(-1).min(), 1, abs_tol=0.01):
            raise ValueError
    except (ValueError, struct.error, zlib.error):
        raise KinesuitError("A stored motion is damaged.") from None
    segments = frozenset(segment for segment, bit in anatomy.INDEX.items() if tracked >> bit & 1)
    return Motion(frame_time, quaternion.normalise(rotations), steps[:, -3:] / _STEPS_A_METRE, segments)
