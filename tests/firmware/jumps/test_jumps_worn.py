"""Jumps through the whole firmware: real recordings, and real motion seen by virtual IMUs."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx

from harness import jumps as labelled
from kinesuit.link.events import Landing, Takeoff
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.pose import Motion
from kinesuit.sim.wearer import Imus, VirtualSuit

PLACES = [("head",), ("trunk",), ("pelvis",), ("head", "trunk", "pelvis")]
everywhere = pytest.mark.parametrize("places", PLACES, ids="+".join)

STANDING = 2  # s before each clip

# Model-labelled: the instants of the hips' highest upward speed before each flight, in seconds.
LEAPS = [1.44, 2.22, 2.94, 4.98, 6.27]
HOPS = [
    8.0,
    8.57,
    9.08,
    9.59,
    10.13,
    10.64,
    11.18,
    11.69,
    12.23,
    12.77,
    13.2,
    13.8,
    14.34,
    14.92,
    15.51,
    16.01,
]
TAKEOFFS = {"cmu-49_02": [*LEAPS, *HOPS, 16.72], "cmu_daz-13_39": [1.33], "cmu_daz-13_40": [1.24]}


@cache
def load(path):
    """Begins standing. Smoothed over 17 ms, as the markers' jitter reads as 1 g of shaking at the head."""
    motion = load_motion(path)
    offsets = np.arange(-6, 7)
    weights = np.exp(-0.5 * (offsets / 2) ** 2)
    frames = np.arange(-round(STANDING / motion.frame_time), len(motion))
    near = (frames[:, None] + offsets).clip(1, len(motion) - 1)  # Frame 0 may be a reference pose.
    rotations = motion.rotations[near]
    rotations *= np.sign(np.sum(rotations * rotations[:, 6:7], axis=-1, keepdims=True))
    rotations = quaternion.normalise(np.average(rotations, 1, weights))
    return replace(motion, rotations=rotations, positions=np.average(motion.positions[near], 1, weights))


@pytest.fixture(autouse=True)
def compiler(need):
    need("g++")


def jumps(recording, firmware="hub"):
    events = replay(recording, firmware)
    return (
        [event.detected for event in events if isinstance(event, Takeoff)],
        [event.height for event in events if isinstance(event, Landing)],
    )


def worn(motion, places, rate=100, seed=0):
    return VirtualSuit(places, Imus(rate=rate), seed).record(motion)


def turning(motion, radians_a_second):
    turn = quaternion.about(quaternion.Z, radians_a_second * motion.times)
    return replace(motion, rotations=quaternion.multiply(turn[:, None], motion.rotations))


@everywhere
@pytest.mark.parametrize("turn", [0, np.pi / 2], ids=["straight", "turning"])
@pytest.mark.parametrize("clip", TAKEOFFS)
def test_each_captured_jump_is_announced_once(data, clip, turn, places):
    announced, heights = jumps(worn(turning(load(data / f"bvh/{clip}.bvh"), turn), places))
    assert announced == approx([STANDING + takeoff + 0.03 for takeoff in TAKEOFFS[clip]], abs=0.06)
    assert len(heights) == len(announced)


@everywhere
@pytest.mark.parametrize("rate", [25, 1000])
def test_a_captured_jump_has_its_height_at_any_rate(data, rate, places):
    """The feet are more than 4 cm off the floor for 0.50 s."""
    _, heights = jumps(worn(load(data / "bvh/cmu_daz-13_40.bvh"), places, rate))
    assert heights == [approx(9.81 * 0.5**2 / 8, abs=0.04)]


@everywhere
@pytest.mark.parametrize("clip", ["13_29", "13_30"])
def test_of_a_workout_only_the_jumping_jacks_are_jumps(data, clip, places):
    """The rest is squats, twists, toe touches, knee raises and jogging."""
    with (data / "motions/segments.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        (end,) = (float(row["end_s"]) for row in rows if (row["clip"], row["label"]) == (clip, "JumpJack"))
    announced, _ = jumps(worn(load(data / f"motions/{clip}.bvh"), places))
    assert announced
    assert max(announced) < STANDING + end


def nodding(degrees, seconds, count):
    """Chin down and up again, `count` times on end, and after a rest the same with the chin up."""
    times = np.arange(0, 6 + 2 * count * seconds, 0.002)
    phases = [np.clip((times - start) / seconds, 0, count) for start in (2, 4 + count * seconds)]
    down, up = (np.radians(degrees) * np.sin(np.pi * phase) ** 2 for phase in phases)
    rotations = np.tile(quaternion.IDENTITY, (len(times), len(Segment), 1))
    rotations[:, anatomy.INDEX[Segment.HEAD]] = quaternion.about(quaternion.X, up - down)
    return Motion(0.002, rotations, np.tile([0, 0, anatomy.HIP_HEIGHT], (len(times), 1)))


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize(("degrees", "seconds"), [(25, 0.2), (40, 0.3), (60, 0.3), (70, 0.45)])
@pytest.mark.parametrize("lever_arm", [(0, 0.12, 0.14), (0, 0.16, 0.02), (0, 0, 0.26), (0, -0.1, 0.15)])
def test_sharp_nods_are_not_jumps(lever_arm, degrees, seconds, count):
    suit = VirtualSuit(["head"])
    suit.lever_arms[:] = lever_arm
    assert jumps(suit.record(nodding(degrees, seconds, count))) == ([], [])


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("firmware", ["hub", "node"])
@pytest.mark.parametrize("gap", [0, 3.2, 3.3, 3.4, 3.6, 3.75, 3.82])
def test_the_force_plate_jump_has_its_height_despite_a_gap_of_100_ms(firmware, gap, need):
    need("micropython")
    recording = labelled.read("force-plate")
    _, heights = jumps(recording.where((recording.times < gap) | (recording.times > gap + 0.1)), firmware)
    assert heights == [approx(labelled.measured_heights()["force-plate"], abs=0.03)]


def test_the_flight_is_as_long_as_real_feet_are_off_the_floor(data):
    """A foot is jerked off the floor, and strikes it. Without its allowance, the flight is 50 ms too long."""
    recording = read_recording(data / "limbs/penn-jump.csv.gz")
    feet = [sample for sample in recording.samples() if sample.sensor.endswith("foot")]
    times = np.array([sample.time for sample in feet])
    force = np.linalg.norm([sample.accel for sample in feet], axis=1)
    landings = [event for event in replay(recording) if isinstance(event, Landing)]
    assert len(landings) == 3
    for landing in landings:
        leaving = np.abs(times - (landing.time - 0.4)) < 0.15
        takeoff = times[leaving][force[leaving].argmax()]
        contact = times[(times > takeoff + 0.3) & (force > 30)][0]
        assert np.sqrt(8 * landing.height / 9.81) == approx(contact - takeoff, abs=0.025)


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("trial", ["quick-sit-SA04-04", "fast-stairs-SA17-02", "stumble-SA01-01"])
def test_springing_from_a_chair_or_onto_a_stair_or_out_of_a_trip_is_no_jump(trial):
    assert jumps(labelled.read(f"waist-{trial}")) == ([], [])


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("person", ["SA08", "20"])
def test_a_real_persons_jumps_are_found_and_little_else(person):
    trials = [trial for trial in labelled.trials() if trial.person == person]
    assert trials
    false_when_vigorous = 0
    for trial in trials:
        announced, _ = jumps(labelled.read(trial.name))
        if trial.vigorous:
            false_when_vigorous += len(announced)
        else:
            assert announced == approx(np.add(trial.takeoffs, 0.035), abs=0.03), trial.name
    assert false_when_vigorous <= 1
