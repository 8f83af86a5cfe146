"""Straps that turn round an arm or the head."""

import numpy as np
import pytest

from kinesuit.link.events import Orientations
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.anatomy import INDEX
from kinesuit.motion.body import BodyModel, guided_movement
from kinesuit.motion.quaternion import Z
from tests.motion.body.wearer import STANDING, frames_of, posture, through, wear

ROUTINE = frames_of(guided_movement())
CURLS = through(*[(1, posture(forearm=100, hand=100)), (1, STANDING)] * 4)


def slipped(segment, degrees):
    frames = CURLS.copy()
    roll = quaternion.about(Z, np.radians(degrees))
    frames[:, INDEX[segment]] = quaternion.multiply(frames[:, INDEX[segment]], roll)
    return frames


def follow(*parts):
    body, found = BodyModel(), set()
    for event in wear(np.concatenate([ROUTINE, *parts])):
        poses = body.follow([event])
        if isinstance(event, Orientations):
            found |= {(*trouble, trouble.sensor in poses[0].tracked) for trouble in body.troubles}
    assert body.calibration
    return found, body.troubles


@pytest.mark.parametrize(
    ("segment", "degrees"),
    [
        (Segment.RIGHT_UPPER_ARM, 75),
        (Segment.LEFT_UPPER_ARM, -75),
        (Segment.LEFT_UPPER_ARM, 150),
        (Segment.HEAD, 120),
    ],
)
def test_a_strap_that_has_turned_far_is_named_and_not_believed_until_it_is_put_back(segment, degrees):
    found, left = follow(slipped(segment, degrees), CURLS)
    assert (segment, "slipped", False) in found
    assert {sensor for sensor, *_ in found} == {segment}
    assert not left


@pytest.mark.parametrize(
    ("segment", "degrees"), [(Segment.RIGHT_UPPER_ARM, -80), (Segment.LEFT_FOREARM, 150), (Segment.HEAD, 80)]
)
def test_what_flesh_a_turned_palm_or_a_turned_head_can_show_raises_no_alarm(segment, degrees):
    assert follow(slipped(segment, degrees)) == (set(), [])
