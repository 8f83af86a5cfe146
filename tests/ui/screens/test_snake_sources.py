"""Snake on real links and firmware, and its command."""

import os
import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from kinesuit.cli.commands.snake import command
from kinesuit.clinic.store import Store
from kinesuit.link.events import RawSample, Takeoff
from kinesuit.link.firmware import open_firmware
from kinesuit.link.recording import SampleFeed
from kinesuit.link.recording.injection import FedLink
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose
from kinesuit.sim.virtual_head import VirtualHead
from kinesuit.sim.wearer import VirtualSuit
from kinesuit.snake.game import Game
from kinesuit.snake.options import Options, Steering
from kinesuit.snake.session import PlaySession
from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.sensors import LinkedSensors, PosedSensors
from kinesuit.sources.source import Playback
from kinesuit.ui.screens.snake.title import launch
from tests.snake.head import posture
from tests.ui.display import wait_for


def test_space_jumps_the_snake_through_the_firmware(window, user):
    source = SourceChoice("simulated", "node-cpython", {}, "standing", None)
    with launch(window, source, options=Options(sound=False, demonstration=True)) as title:
        window.open(title)
        session = title.kit.session

        def try_again():
            """On a busy machine a stall can swallow a jump, or pause the game."""
            session.start(countdown=0)
            user.do("key", "space", until=lambda: True)
            user.frame()

        wait_for(lambda: session.game.time > 0.5, user.frame)
        user.do("keydown", "Right", until=lambda: not title.kit.options.demonstration)
        try:
            wait_for(lambda: session.height and session.game.heading > 2, try_again)
        finally:
            user.do("keyup", "Right", until=lambda: True)
        assert 0.19 < session.height < 0.31


def test_a_lone_sensor_that_was_never_placed_is_taken_for_the_head():
    head, events = VirtualHead(), []
    unplaced = (
        [sample._replace(sensor="sensor_0") for sample in instant]
        for instant in VirtualSuit(["head"]).follow(head).instants
    )
    link = FedLink(open_firmware("node-cpython"), SampleFeed(["sensor_0"], 0, unplaced), {})
    with closing(LinkedSensors(link, "Suit", "push")) as sensors:

        def jump():
            head.jump()
            events.extend(sensors.read(0))

        sensors.send_raw(True)
        wait_for(lambda: {Takeoff, RawSample} <= set(map(type, events)), jump)
        session = PlaySession(Steering.DESK, Game(0))
        session.update(events)
        assert (session.sensor, sensors.problem) == ("head", "")


def test_any_motion_source_can_steer():
    turned = replace(Pose(), rotations=np.tile(posture(40), (15, 1)))
    sensors, session = PosedSensors(Playback(glide(Pose(), turned, 1))), PlaySession(Steering.GAZE, Game(0))
    for _ in range(12):
        session.update(sensors.read(0.1), 0.1, sensors.fault)
    assert np.degrees(session.gaze.turn) == pytest.approx(40, abs=0.5)
    assert session.trouble == "The recording has ended"


def test_a_screenshot_shows_the_game_in_play(display, tmp_path):
    arguments = ["snake", "--source", "simulated", "--player", "Zoë", "--screenshot", tmp_path / "a.png"]
    environment = {**os.environ, "DISPLAY": display.name}
    run = subprocess.run([sys.executable, "-m", "kinesuit", *arguments], env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr
    assert not re.search(rb"Traceback|\w+Warning:", run.stderr)  # graphics drivers may print what they like
    red, green, _ = np.asarray(Image.open(tmp_path / "a.png"), int)[400:650, 600:680].transpose(2, 0, 1)
    assert (green > red + 60).mean() > 0.2  # the snake, from behind
    assert [player.name for player in Store().players.all()] == ["Zoë"]


@pytest.mark.parametrize(
    "option",
    [("--eye-distance", "0.064"), ("--eye-distance", "640"), ("--view", "top"), ("--detector", "best")],
)
def test_bad_options_are_refused(option):
    result = CliRunner().invoke(command, option)
    assert (result.exit_code, f"Invalid value for '{option[0]}'" in result.output) == (2, True)
