from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kinesuit.motion import bvh, humanoid, quaternion
from kinesuit.motion.quaternion import IDENTITY, X, Y, Z
from kinesuit.motion.skeleton import Clip, Skeleton
from kinesuit.studio import curves
from kinesuit.studio.stage import Staging
from tests.motion.figures import restyled, squat, turn
from tests.studio.creatures import HEAD, TAIL, lizard


@pytest.mark.parametrize(
    ("axes", "unit", "up"),
    [(IDENTITY, 1, "+Y"), (turn(X, 90), 1000, "+Z"), (turn(Z, -90), 0.001, "+X"), (turn(X, 180), 1, "−Y")],
)
def test_an_animal_stands_on_the_floor_in_any_axes_and_unit(axes, unit, up):
    clip = lizard(axes, unit)
    stage = Staging.fit(clip)
    points = stage.points(clip)
    assert (stage.up, stage.rig) == (up, None)
    assert_allclose(points[:, 3:5, 2], 0, atol=1e-9)
    assert np.ptp(points[0], axis=0).max() == pytest.approx(1.8, abs=0.05)
    assert_allclose(points[0, :, :2].mean(0), 0, atol=1e-9)
    ahead = quaternion.rotate(quaternion.about(Z, stage.facing(clip)), Y)
    assert ahead @ (points[0, HEAD] - points[0, 0]) > 0.7


def test_a_root_that_stays_behind_is_not_drawn_or_framed():
    clip = lizard()
    own = clip.skeleton
    parents = (-1, *(parent + 1 for parent in own.parents))
    skeleton = Skeleton(("World", *own.names), parents, np.vstack([np.zeros(3), own.offsets]))
    rotations = np.hstack([clip.rotations[:, :1], clip.rotations])
    clip = Clip(skeleton, 0.04, rotations, np.hstack([0 * clip.translations[:, :1], clip.translations]))
    stage = Staging.fit(clip)
    assert 0 not in stage.bones
    assert stage.framing(clip).radius < 1.5


def test_one_motionless_point_can_be_staged():
    clip = Clip.at_rest(Skeleton(("Root",), (-1,), np.zeros((1, 3))))
    stage = Staging.fit(clip)
    assert (stage.framing(clip), stage.facing(clip)) == ((0, 0, 0, False), 0)


def test_every_public_file_is_upright_and_on_the_floor(data):
    paths = [path for path in (data / "bvh").iterdir() if path.suffix.lower() == ".bvh"]
    assert paths
    for path in paths:
        clip = bvh.read(path)
        stage = Staging.fit(clip)
        heights = stage.points(clip[::10])[..., 2]
        head = next(joint for joint, name in enumerate(clip.skeleton.names) if "head" in name.lower())
        assert np.median(heights[:, head]) > (1.0 if stage.rig else 0.4), path.name
        assert abs(np.percentile(heights[:, stage.shown].min(1), 20)) < 0.15, path.name


def test_a_foreign_skeleton_plots_the_true_knee_angle():
    clip = restyled(squat())
    plotted = curves.curves(Staging.fit(clip), clip, "Knee bend")
    assert list(plotted) == ["Left", "Right"]
    assert_allclose(plotted["Left"], 110 * np.sin(np.linspace(0, np.pi, 41)) ** 2, atol=0.5)


def test_an_angle_that_was_not_measured_is_not_plotted():
    clip = humanoid.clip_from_motion(replace(squat(), tracked=frozenset({"left_thigh", "left_shank"})))
    assert list(curves.curves(Staging.fit(clip), clip, "Knee bend")) == ["Left"]


def test_a_bones_plot_does_not_leap_at_half_a_turn():
    clip, degrees = lizard(), np.linspace(120, 200, 50)
    clip.rotations[:, TAIL] = turn(Y, degrees) * np.resize([1, -1], (50,))[:, None]
    assert_allclose(curves.curves(Staging.fit(clip), clip, TAIL)["Y"], degrees, atol=1e-6)


def test_a_long_take_is_plotted_from_few_frames_until_zoomed_in():
    one = lizard(frames=1)
    hour = [np.broadcast_to(array, (90_001, *array.shape[1:])) for array in (one.rotations, one.translations)]
    clip = Clip(one.skeleton, 0.04, *hour)
    times, part = curves.between(clip, 0, 3600)
    assert len(part) <= curves.MOST_FRAMES
    assert times[-1] > 3598
    assert_allclose(curves.between(clip, 1800, 1801)[0], 1800 + 0.04 * np.arange(26))
