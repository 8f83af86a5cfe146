"""The virtual wearer plays through real firmware. Time is simulated: the two advance in turn."""

import itertools
import math
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from kinesuit.link.device import Device
from kinesuit.link.firmware import open_firmware
from kinesuit.link.recording.injection import Injection
from kinesuit.sim.virtual_head import VirtualHead
from kinesuit.sim.wearer import VirtualSuit
from kinesuit.snake import autopilot
from kinesuit.snake.game import FIRST_LINKS, LINKS_AN_APPLE, Game, GameCue
from kinesuit.snake.jump_log import JumpLog
from kinesuit.snake.options import Steering
from kinesuit.snake.session import GamePhase, PlaySession
from kinesuit.snake.steering import FULL_RATE, turn_for


class Player:
    def __init__(self, device, steering, settings):
        self.head, self.session, self.log = VirtualHead(seed=3), PlaySession(steering, Game(1)), JumpLog()
        self.game, self.cues, self.events, self._frame = self.session.game, [], [], []
        feed = VirtualSuit(["head"], seed=3).follow(self.head)
        self._instants = feed.instants
        self._injection = Injection(device, replace(feed, instants=self._frame), settings)

    def frame(self, samples=4):
        self._frame[:] = itertools.islice(self._instants, samples)
        self._injection.run()
        self.cues += self.session.update(self.events)
        self.log.take(self.events, "head", "")
        self.events.clear()

    def wait(self, seconds):
        self.frame(round(100 * seconds))

    def steer(self, rate, until):
        deadline = self.log.now + 45
        while not until():
            assert self.log.now < deadline
            if self.session.steering is Steering.DESK:
                self.head.turn = turn_for(rate())
            else:
                self.head.spin = rate()
            self.frame()
        self.head.turn = self.head.spin = 0


@contextmanager
def player_on(firmware, steering=Steering.DESK, **settings):
    player = None
    with closing(Device(open_firmware(firmware), lambda new: player and player.events.extend(new))) as device:
        player = Player(device, steering, settings)
        player.wait(1.5)
        yield player


@pytest.mark.parametrize(
    ("firmware", "steering"), [("node-cpython", Steering.DESK), ("hub", Steering.GAZE)], indirect=["firmware"]
)
def test_it_eats_clears_its_tail_ignores_a_squat_and_loses_at_a_wall(firmware, steering):
    with player_on(firmware, steering) as player:
        session, game, head = player.session, player.game, player.head
        session.start()
        player.wait(3)
        player.steer(lambda: autopilot.wanted_rate(game), until=lambda: game.apples == 6)
        assert len(game.trail) == FIRST_LINKS + 6 * LINKS_AN_APPLE
        assert (game.score, game.level, GameCue.JUMPED in player.cues) == (90, 3, False)

        # It makes for an apple out of reach over the middle, and there loops back across its own body.
        game.apple = np.array([0, 0, 50.0])
        player.steer(lambda: autopilot.wanted_rate(game), until=lambda: math.hypot(*game.trail.head) < 3)
        player.wait(0.8)
        player.cues.clear()
        across = game.heading + 1.5 * math.pi
        player.steer(lambda: FULL_RATE, until=lambda: game.heading > across - 1)
        head.jump(0.25)
        player.steer(lambda: FULL_RATE, until=lambda: game.heading > across - 0.3)
        player.wait(1.1)
        assert player.cues == [GameCue.JUMPED, GameCue.MEASURED, GameCue.CAME_DOWN, GameCue.CLEARED_TAIL]
        assert session.height == approx(0.25, abs=0.01)

        player.cues.clear()
        head.squat()
        player.wait(1.7)
        assert (player.cues, game.trail.head[2], session.phase) == ([], 0, GamePhase.PLAYING)

        player.steer(lambda: 0, until=lambda: session.phase is GamePhase.OVER)
        assert (player.cues, game.obstacle) == ([GameCue.WARNED, GameCue.LOST], "wall")


@pytest.mark.parametrize(
    ("detector", "jumps", "measures", "delay"),
    [
        ("push", 1, True, 0.03),
        ("free-fall", 2, False, 0.03),
        ("flight-time", 1, True, 0.8),
        ("fused", 1, True, 0.8),
    ],
)
def test_each_detector_sees_the_jump_and_only_free_fall_is_fooled_by_the_squat(
    detector, jumps, measures, delay
):
    with player_on("node-cpython", detector=detector, raw=True) as player:
        player.head.jump()
        player.wait(1.5)
        player.head.squat()
        player.wait(2)
        first, forces = player.log.jumps[0], [force for _, force in player.log.trace]
        assert (len(player.log.jumps), first.height is not None) == (jumps, measures)
        assert first.detected - first.takeoff < delay
        assert min(forces) < 0.1 < 2.5 < max(forces) < 4
        if measures:
            assert first.height == approx(9.81 * first.flight**2 / 8, abs=0.002)


def test_the_virtual_wearer_answers_quickly_and_jumps_while_steering_hard():
    with player_on("node-cpython") as player:
        player.session.start(countdown=0)
        player.head.turn = turn_for(FULL_RATE)
        player.wait(0.12)
        assert player.session.gaze.turn > 0.6 * player.head.turn
        for count in range(1, 7):
            player.head.turn *= -1
            player.head.jump()
            player.wait(0.25)
            assert len(player.log.jumps) == count
            player.wait(0.7)
        assert GameCue.RECENTRED not in player.cues


def test_the_virtual_wearers_nods_are_the_gesture_and_not_a_jump():
    with player_on("node-cpython") as player:
        player.head.nod_twice()
        player.wait(1.2)
        assert (player.session.nodded, list(player.log.jumps)) == (True, [])
