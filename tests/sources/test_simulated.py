import numpy as np
import pytest

from kinesuit.coach.student import Student
from kinesuit.motion import quaternion
from kinesuit.motion.making.postures import POSTURES
from kinesuit.sources.choice import SourceChoice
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

    with SourceChoice("simulated", "node-cpython", pose=still_pose).find().open(ready=True) as suit:
        assert suit.simulated
        wait_for(reached)
        suit.calibrate()
        assert suit.read(0).prompt


def test_a_calibrated_student_calibrates_again_only_once_the_lesson_is_under_way():
    with SourceChoice("simulated", "node-cpython").find().open(Student(), ready=True) as suit:
        suit.calibrate()
        wait_for(lambda: any(pose.tracked for pose in suit.read(0).poses))
        suit.calibrate()
        assert suit.read(0).prompt
