"""OSC over UDP: a bundle for each instant, or several where one would be fragmented."""

import math
import socket
from collections.abc import Sequence
from typing import Any

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg
from pythonosc.udp_client import UDPClient

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event, Health, Landing, Orientations, Takeoff
from kinesuit.motion.anatomy import SEGMENTS
from kinesuit.motion.angles import inferred_angles, joint_angles
from kinesuit.motion.pose import Pose

OscMessage = tuple[str, Sequence[Any]]

LARGEST_DATAGRAM = 1400
"""Bytes. It leaves a 1,500-byte network room for the headers of IPv6, UDP and a tunnel."""
_BUNDLE_HEADER, _SIZE_FIELD = 16, 4


class OscSender:
    def __init__(self, host: str, port: int) -> None:
        # `localhost` is often ::1 first, and receivers listen on IPv4.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._client = UDPClient(host, port, family=family)
        except (OSError, UnicodeError) as error:
            raise KinesuitError(f"Cannot send to {host}: {error}") from error

    def send(self, messages: Sequence[OscMessage]) -> None:
        bundles: list[OscBundleBuilder] = []
        room = 0
        for address, values in messages:
            message = build_msg(address, list(values))
            if _SIZE_FIELD + message.size > room:
                bundles.append(OscBundleBuilder(IMMEDIATELY))
                room = LARGEST_DATAGRAM - _BUNDLE_HEADER
            bundles[-1].add_content(message)
            room -= _SIZE_FIELD + message.size
        for bundle in bundles:
            self._client.send(bundle.build())


def osc_messages(item: Event | Pose) -> list[OscMessage]:
    match item:
        case Orientations():
            return [(f"/kinesuit/sensor/{name}", q) for name, q in item.quaternions.items()]
        case Pose():
            rotations = zip(SEGMENTS, item.rotations.tolist(), strict=True)
            inferred, angles = inferred_angles(item.tracked), joint_angles(item.rotations)
            return [
                ("/kinesuit/pelvis", (item.position * item.size).tolist()),
                (
                    "/kinesuit/angles",
                    [math.nan if n in inferred else math.degrees(a) for n, a in angles.items()],
                ),
                *((f"/kinesuit/segment/{s}", q) for s, q in rotations),
            ]
        case Takeoff():
            return [("/kinesuit/takeoff", [item.sensor])]
        case Landing():
            return [("/kinesuit/landing", [item.sensor, -1.0 if item.height is None else item.height])]
        case Health():
            return [
                (
                    f"/kinesuit/health/{item.sensor}",
                    [int(item.present), item.rate, " ".join(sorted(item.faults))],
                )
            ]
    return []
