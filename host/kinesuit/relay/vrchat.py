"""VRChat's OSC trackers: places in real metres, and Unity's Euler angles in degrees."""

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Pose
from kinesuit.relay import unity
from kinesuit.relay.osc import OscMessage

# Each one's segment, its share of the way along that, and the sensors of which it needs any.
_TRACKERS = {
    "1": ("pelvis", 0.0, "pelvis trunk left_thigh right_thigh"),
    "2": ("left_foot", 0.5, "left_foot left_shank"),
    "3": ("right_foot", 0.5, "right_foot right_shank"),
    "4": ("left_thigh", 0.9, "left_thigh"),
    "5": ("right_thigh", 0.9, "right_thigh"),
    "6": ("trunk", 0.65, "trunk"),
    "7": ("left_upper_arm", 0.9, "left_upper_arm"),
    "8": ("right_upper_arm", 0.9, "right_upper_arm"),
}


class VrChat:
    """VRChat shifts the trackers so that `head` is at the headset, and turns them so that the two agree."""

    def __init__(self) -> None:
        self._aligned = False

    def recentre(self) -> None:
        self._aligned = False

    def messages(self, pose: Pose) -> list[OscMessage]:
        joints, lengths = pose.joint_positions(), quaternion.rotate(pose.rotations, anatomy.ENDS)
        # Unity turns about z, then x, then y, all of them the world's.
        turns = np.degrees(quaternion.to_euler(unity.turn(pose.rotations), "YXZ"))[:, [1, 0, 2]].tolist()
        messages: list[OscMessage] = []
        for name, (segment, along, needs) in _TRACKERS.items():
            if not pose.tracked.isdisjoint(needs.split()):
                index = anatomy.INDEX[Segment(segment)]
                place = unity.place(joints[index] + along * lengths[index]) * pose.size
                messages += [(f"{name}/position", place.tolist()), (f"{name}/rotation", turns[index])]
        messages.append(("head/position", (unity.place(joints[anatomy.HEAD]) * pose.size).tolist()))
        # An inferred head does not turn with the headset, and would drag the body round after it.
        if Segment.HEAD in pose.tracked or not self._aligned:
            messages.append(("head/rotation", turns[anatomy.HEAD]))
        self._aligned = True
        return [(f"/tracking/trackers/{address}", values) for address, values in messages]
