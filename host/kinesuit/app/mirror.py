"""The mirror's numbers and words, the same in the window and in the terminal."""

from kinesuit.coach.hold import Hold
from kinesuit.motion.angles import measured_degrees
from kinesuit.motion.pose import Pose

_SHOWN = {
    "Arm lift": "shoulder_elevation",
    "Elbow bend": "elbow_flexion",
    "Hip bend": "hip_flexion",
    "Knee bend": "knee_flexion",
}


def limb_angles(pose: Pose) -> list[tuple[str, str, str]]:
    """Rows of name, left and right. An angle that no sensor measures is a dash."""
    shown = {
        name: f"{round(float(a))}°" for name, a in measured_degrees(pose.rotations, pose.tracked).items()
    }
    return [(label, shown.get(f"left_{n}", "–"), shown.get(f"right_{n}", "–")) for label, n in _SHOWN.items()]


def hold_words(hold: Hold) -> str:
    if hold.done:
        return "Well held"
    return "Hold it" if hold.held and not hold.off else "Copy this"
