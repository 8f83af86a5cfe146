"""Ten nodes become one body over a bad radio, in simulated time."""

from itertools import pairwise, product

import numpy as np
import pytest

from harness.radio import Air, Weather
from harness.radio.poses import ages, poses
from kinesuit import Health, Landing, Orientations, Takeoff
from kinesuit.link.merge.clock_fit import ClockFit
from kinesuit.link.merge.resampler import Resampler
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.sim.known_movements import JUMP_HEIGHT, jumping
from kinesuit.sim.wearer import Imus, VirtualSuit
from tests.firmware.bench import of_type

OFF, ON = 6.0, 8.0


@pytest.fixture(scope="module")
def air():
    air = Air(Weather(), seed=7)
    air.at(OFF, lambda: air.nodes[0].reboot(ON - OFF))
    air.run_until(12)
    return air


def events(air):
    return [event for _, event in air.events]


def test_every_pose_is_of_one_instant_within_five_milliseconds(air):
    assert max(np.ptp(ages(*pose)) for pose in poses(air)) < 5


def test_poses_come_in_order_at_the_full_rate_and_soon(air):
    times = [pose.time for _, pose in poses(air)]
    assert all(0.005 < later - earlier < 0.015 for earlier, later in pairwise(times))
    usual, longest = np.percentile([at - pose.time for at, pose in poses(air)], [95, 100])
    assert usual < 0.04 and longest < 0.13  # the body waits once for the node that went


def test_losses_are_filled_in_and_counted(air):
    whole = [pose.quaternions.keys() == set(STANDARD_SEGMENTS) for at, pose in poses(air) if at < OFF]
    assert whole.index(True) < 100 and all(whole[whole.index(True) :])  # all have joined within two seconds
    sessions = [end.transport.session for end in air.lines.values()]
    assert sum(s.lost for s in sessions) / sum(s.newest for s in sessions) == pytest.approx(0.2, abs=0.02)


def test_a_rebooted_node_is_absent_meanwhile_and_alone_in_that(air):
    absences = [health for health in of_type(Health, events(air)) if not health.present]
    assert {health.sensor for health in absences} == {"trunk"}
    assert OFF < absences[0].time < OFF + 0.6
    with_trunk = [at for at, pose in poses(air) if "trunk" in pose.quaternions and at > OFF + 0.25]
    assert ON < with_trunk[0] < ON + 1 and len(with_trunk) > 290


def test_a_queue_that_all_nodes_share_delays_poses_and_loses_none():
    air = Air(Weather(loss=0, held_share=0), seed=0, count=3)
    air.at(2, lambda: setattr(air, "weather", Weather(loss=0, held_share=1, held_for=(0.12, 0.12))))
    air.at(2.8, lambda: setattr(air, "weather", Weather(loss=0, held_share=0)))
    air.run_until(4)
    during = [(at, pose) for at, pose in poses(air) if 2 < pose.time < 2.65]
    assert len(during) >= 64 and all(len(pose.quaternions) == 3 for _, pose in during)
    assert max(np.ptp(ages(*pose)) for pose in during) < 5


def test_bursts_that_are_taken_one_node_at_a_time_give_whole_poses():
    resampler, merged = Resampler(), []
    for sensor in "ab":
        resampler.add(Orientations(0, {sensor: (1, 0, 0, 0)}), 0)
    for burst, sensor, step in product(range(5), "ab", range(1, 11)):
        now = 0.1 * (burst + 1) + 0.005 * (sensor == "b")
        resampler.add(Orientations(0.1 * burst + 0.01 * step, {sensor: (1, 0, 0, 0)}), now)
        merged += resampler.take(now, 0.01)
    assert len(merged) >= 50 and all(len(pose.quaternions) == 2 for pose in merged)


@pytest.mark.parametrize("seed", range(4))
def test_a_jump_is_one_jump_of_the_right_height_though_both_its_nodes_pause_in_the_air(seed):
    samples = [s for s in VirtualSuit(imus=Imus(rate=200)).record(jumping()).samples() if s.sensor == "trunk"]
    air = Air(Weather(), seed, count=2)
    for node in air.nodes:
        node.reading = lambda time: samples[int(np.clip((time - 2) * 200, 0, len(samples) - 1))][2:]
        air.at(3.1, lambda node=node: setattr(node, "paused_until", 3.2))
    air.run_until(4.5)
    (takeoff,), (landing,) = of_type(Takeoff, events(air)), of_type(Landing, events(air))
    assert takeoff.time == pytest.approx(2.97, abs=0.04)
    assert landing.height == pytest.approx(JUMP_HEIGHT, abs=0.03)


@pytest.mark.parametrize("drift", [-500e-6, 0, 500e-6])
def test_a_clock_is_followed_for_minutes_and_through_a_stalled_host(drift):
    fit, random, errors = ClockFit(), np.random.default_rng(0), []
    for time in np.arange(0, 180, 0.02):
        arrival = time + 0.002 + random.exponential(0.005)
        fit.observe(40 + time * (1 + drift), max(arrival, 102) if time > 100 else arrival)
        errors.append(fit.to_host(40 + time * (1 + drift)) - time - 0.002)
    assert np.abs(errors[100:]).max() < 0.003
