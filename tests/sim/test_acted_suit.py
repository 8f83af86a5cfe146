import numpy as np
import pytest

from kinesuit.coach.postures import POSTURES
from kinesuit.motion import quaternion
from kinesuit.motion.sequence import tour
from kinesuit.sim.performer import SimulatedSuit
from kinesuit.sim.student_suit import StudentSuit
from tests.ui.display import wait_for


@pytest.mark.parametrize("still_pose", ["standing", "t-pose"])
def test_a_wearer_who_arrives_calibrated_moves_at_once_and_can_calibrate_again(still_pose):
    target = POSTURES[0].pose

    def reached():
        update = suit.read(0)
        assert not update.prompt
        return any(
            quaternion.angle(quaternion.relative(pose.rotations, target.rotations)).max() < np.radians(6)
            for pose in update.poses
        )

    with SimulatedSuit(tour([target]), "node-cpython", {}, still_pose, calibrated=True) as suit:
        assert suit.simulated
        wait_for(reached)
        suit.calibrate()
        assert suit.read(0).prompt


def test_a_calibrated_student_calibrates_again_only_once_the_lesson_is_under_way():
    with StudentSuit("node-cpython", {}, "standing", calibrated=True) as suit:
        suit.calibrate()
        wait_for(lambda: any(pose.tracked for pose in suit.read(0).poses))
        suit.calibrate()
        assert suit.read(0).prompt
