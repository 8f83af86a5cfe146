"""The mirror's numbers and words, the same in the window and in the terminal."""

import math

from kinesuit.coach.hold import Hold
from kinesuit.motion.angles import ANGLES, joint_angles
from kinesuit.motion.pose import Pose

_SHOWN = {
    "Arm lift": "shoulder_elevation",
    "Elbow bend": "elbow_flexion",
    "Hip bend": "hip_flexion",
    "Knee bend": "knee_flexion",
}


def limb_angles(pose: Pose) -> list[tuple[str, str, str]]:
    """Rows of name, left and right. An angle that no sensor measures is a dash."""
    radians = joint_angles(pose.rotations)

    def degrees(name: str) -> str:
        return f"{round(math.degrees(radians[name]))}°" if ANGLES[name].segments <= pose.tracked else "–"

    return [(label, degrees(f"left_{name}"), degrees(f"right_{name}")) for label, name in _SHOWN.items()]


def hold_words(hold: Hold) -> str:
    if hold.done:
        return "Well held"
    return "Hold it" if hold.held and not hold.off else "Copy this"
