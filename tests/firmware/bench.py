"""Driving whole firmware through the protocol, with samples made up on the spot."""

import numpy as np

from kinesuit import Orientations
from kinesuit.motion import quaternion

TOOLS = {
    "hub": ["g++"],
    "m7": ["arm-none-eabi-g++", "qemu-system-arm"],
    "node": ["micropython"],
    "node-cpython": [],
}


def of_type(kind, events):
    return [event for event in events if isinstance(event, kind)]


def track(events, sensor="left_thigh"):
    return np.array([e.quaternions[sensor] for e in of_type(Orientations, events) if sensor in e.quaternions])


def degrees_apart(a, b):
    return np.degrees(quaternion.angle(quaternion.relative(a, b)))
