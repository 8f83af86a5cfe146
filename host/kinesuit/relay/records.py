"""What is sent, as plain records. These keys are part of the released interface."""

import math
from typing import Any

from kinesuit.link.events import Event, Health, Landing, Orientations, Takeoff
from kinesuit.motion.anatomy import SEGMENTS
from kinesuit.motion.angles import inferred_angles, joint_angles
from kinesuit.motion.pose import Pose

Record = dict[str, Any]


def to_record(item: Event | Pose) -> Record | None:
    record = _fields(item)
    return record and {"type": type(item).__name__.lower(), "time": round(item.time, 6), **record}


def _fields(item: Event | Pose) -> Record | None:
    match item:
        case Orientations():
            return {
                "sensors": {name: [round(value, 6) for value in q] for name, q in item.quaternions.items()}
            }
        case Pose():
            return {
                "segments": dict(zip(SEGMENTS, item.rotations.round(6).tolist(), strict=True)),
                "pelvis": (item.position * item.size).round(4).tolist(),
                "tracked": [segment for segment in SEGMENTS if segment in item.tracked],
                "angles": {
                    name: round(math.degrees(a), 2) for name, a in joint_angles(item.rotations).items()
                },
                "inferred": inferred_angles(item.tracked),
            }
        case Takeoff():
            return {"sensor": item.sensor}
        case Landing():
            return {"sensor": item.sensor, "height": item.height and round(item.height, 4)}
        case Health():
            return {
                "sensor": item.sensor,
                "present": item.present,
                "rate": item.rate,
                "faults": sorted(item.faults),
            }
    return None
