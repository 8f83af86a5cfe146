"""Real keys and clicks, on a sensor that says whatever the test tells it to."""

import numpy as np
import pytest
import soundfile
from pytest import approx

import make_sounds
from kinesuit.app.snake import Scorebook, Sitting
from kinesuit.clinic.store import Store, StoreError
from kinesuit.link.events import Health, Landing, RawSample, Takeoff
from kinesuit.sim.virtual_head import VirtualHead
from kinesuit.snake.game import GameCue
from kinesuit.snake.options import LENSES, GameMode, Options, Steering, Viewpoint
from kinesuit.snake.session import GamePhase
from kinesuit.snake.steering import FULL_LOCK
from kinesuit.sources.sensors import ENDED, Sensors
from kinesuit.ui.audio import sound
from kinesuit.ui.screens.snake import audio
from kinesuit.ui.screens.snake.kit import SnakeKit
from kinesuit.ui.screens.snake.play import PlayScreen
from kinesuit.ui.screens.snake.practice import PracticeScreen
from kinesuit.ui.screens.snake.settings import SettingsScreen
from kinesuit.ui.screens.snake.title import ScoresScreen, TitleScreen
from kinesuit.ui.screens.snake.world import stereo
from tests.snake.head import Head


class Told(Sensors):
    label, detector, raw = "Simulated wearer", "push", False

    def __init__(self):
        self.head, self.waiting = Head(), []

    def read(self, elapsed):
        # The repeated instant keeps the sensor present while the game's time stands still.
        events, self.waiting = self.waiting, self.waiting[-1:]
        return events

    def choose_detector(self, name):
        self.detector = name

    def send_raw(self, wanted):
        self.raw = wanted


@pytest.fixture
def heard(monkeypatch):
    played = []
    monkeypatch.setattr(sound.SoundClip, "play", lambda clip, *_, **__: played.append(clip))
    return lambda path: played.count(sound.bundled(path))


@pytest.fixture
def kit(window, heard):
    kit = SnakeKit(
        window,
        Sitting(
            Told(),
            Options(game=GameMode.PLAIN, seed=1),
            Scorebook(Store(), None, simulated=True),
            VirtualHead(),
        ),
    )
    window.open(TitleScreen(kit))
    wait(kit, 0.1)
    return kit


def wait(kit, seconds, *events):
    kit.sensors.waiting = [*events, *kit.sensors.head.hold(seconds)]
    kit.window.top.update(min(seconds, 1))


def playing(kit, score=0):
    kit.window.open(PlayScreen(kit))
    wait(kit, 3.1)
    kit.session.game.score = score
    return kit.window.top


def lose(kit):
    kit.session.game.apple[2] = 50
    wait(kit, 12)
    assert kit.session.phase is GamePhase.OVER


def kept():
    return [(entry.player.name, entry.score, entry.simulated) for entry in Store().high_scores.best()]


def test_keys_start_steer_pause_resume_and_leave(kit, window, user, heard):
    session, head = kit.session, kit.puppet.head
    user.do("key", "Return", until=lambda: session.phase is GamePhase.COUNTDOWN)
    wait(kit, 3.1)
    assert (heard(sound.TICK), heard(sound.GO), heard(audio.MUSIC)) == (3, 1, 1)
    user.do("keydown", "Left", until=lambda: head.turn == approx(-FULL_LOCK))
    user.do("keyup", "Left", until=lambda: head.turn == 0)
    assert session.game.heading == approx(0)  # only a sensor turns the snake
    user.point(1270, 360)
    user.do("getmouselocation", until=lambda: head.turn == approx(FULL_LOCK))
    user.do("key", "Escape", until=lambda: session.phase is GamePhase.PAUSED)
    assert head.turn == 0
    user.do("key", "Return", until=lambda: session.phase is GamePhase.COUNTDOWN)
    user.do("key", "p", until=lambda: session.phase is GamePhase.PAUSED)
    session.game.score = 40
    user.point(790, 450)
    user.do("click", 1, until=lambda: isinstance(window.top, TitleScreen))
    assert kept() == [("Guest", 40, True)]


def test_two_nods_start_and_play_again_and_each_loss_is_kept_once(kit, window, heard):
    def nod():
        kit.sensors.waiting = kit.sensors.head.nod()
        window.top.update(0.1)
        assert kit.session.phase is GamePhase.COUNTDOWN

    records = []
    for score in (30, 20, 50):
        nod()
        kit.session.game.score = score
        lose(kit)
        records.append(window.top.view.result.record)
    window.on_draw()
    window.back()
    assert records == [True, False, True]
    assert [score for _, score, _ in kept()] == [50, 30, 20]
    assert heard(audio.SOUNDS[GameCue.LOST]) == 3


def test_a_demonstration_starts_at_once_and_earns_nothing(kit, window):
    kit.options.demonstration = True
    wait(kit, 0.1)
    assert kit.session.phase is GamePhase.PLAYING
    kit.session.game.score = 10
    lose(kit)
    assert kept() == []


def test_a_score_that_cannot_be_saved_says_so(kit, monkeypatch):
    def full(*_, **__):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(type(Store().high_scores), "add", full)
    screen = playing(kit, 10)
    lose(kit)
    assert screen.view.result.note == "This score was not saved. The disk is full."


def test_the_landing_shows_the_height_and_a_lost_sensor_pauses(kit, heard):
    screen = playing(kit)
    kit.options.sound = False
    wait(kit, 0.1, Takeoff(3, "head", 3), Landing(3.4, "head", 3, 0.234))
    assert screen.view.notices[-1].text == "You jumped 23 cm"
    assert heard(audio.SOUNDS[GameCue.JUMPED]) == 0
    wait(kit, 0, Health(4, "head", present=False))
    assert (kit.session.phase, kit.sitting.advice) == (GamePhase.PAUSED, "The head sensor is not responding")


def test_a_new_player_gets_a_table_of_their_own(kit, window, user):
    kit.scorebook.keep(70, Steering.DESK)
    window.open(SettingsScreen(kit))
    user.do("key", "Down", until=lambda: window.top.controls.typing)
    user.do("type", "Mr Vamp", until=lambda: window.top._typed == "Mr Vamp")
    user.do("key", "Return", until=lambda: kit.scorebook.name == "Mr Vamp")
    assert kit.options.sound
    kit.scorebook.keep(20, Steering.DESK)
    kit.scorebook.keep(90, Steering.GAZE)
    window.replace(ScoresScreen(kit))
    window.on_draw()
    tables = {whose: [entry.score for entry in rows] for whose, rows in window.top.tables}
    assert tables == {"Mr Vamp": [20], "Everyone": [70, 20]}
    assert Scorebook(Store(), None, simulated=False).table(Steering.DESK, own=False) == []


def test_the_game_is_chosen_on_the_title_and_has_its_own_scores(kit, window, user):
    kit.scorebook.keep(70, Steering.DESK)
    user.do("key", "Up", "Left", until=lambda: kit.options.game is GameMode.WORKOUT)
    screen = playing(kit, 20)
    lose(kit)
    assert (kit.session.game.mode, screen.view.result.record) == (GameMode.WORKOUT, True)
    assert [entry.score for entry in screen.view.table] == [20]


def test_practice_plots_each_jump_and_chooses_the_detector(kit, window, user):
    window.open(PracticeScreen(kit))
    samples = [RawSample(n / 100, "head", (0, 0, 0), (0, 9.81 * (n % 3), 0)) for n in range(100)]
    wait(kit, 1, *samples, Takeoff(0.2, "head", 0.22), Landing(0.7, "head", 0.2, 0.31))
    log = window.top.log
    assert (kit.sensors.raw, log.trace[2]) == (True, approx((0.02, 2)))
    assert [(jump.flight, jump.height) for jump in log.jumps] == [approx((0.5, 0.31))]
    for name in ("free-fall", "flight-time", "fused", "push"):
        user.do("key", "Right", until=lambda name=name: kit.sensors.detector == name)
    window.back()
    assert not kit.sensors.raw


def apple_columns(window):
    red, green, _ = np.asarray(window.screenshot(), int).transpose(2, 0, 1)
    red[:210] = 0  # the map
    return np.nonzero((red > 150) & (green < 60))[1]


def test_each_view_shows_the_apple_on_the_side_that_it_is(kit, window, user):
    playing(kit)
    kit.session.game.apple = kit.session.game.trail.head + np.array([2, 5, 0])
    third = apple_columns(window)
    user.do("key", "v", until=lambda: kit.options.view is Viewpoint.FIRST_PERSON)
    first = apple_columns(window)
    assert window.width / 2 < third.mean() < first.mean()
    assert len(first) > 2 * len(third)


def test_stereo_places_each_eye_under_its_lens_with_parallax(kit, window, user):
    playing(kit)
    kit.options.view, kit.options.eye_distance = Viewpoint.STEREO, 56

    def apart(metres):
        """Millimetres on the screen between the two eyes' apples."""
        kit.session.game.apple = kit.session.game.trail.head + np.array([0, metres - 0.6, 0])
        columns = apple_columns(window) * kit.options.screen_width / window.width
        right = columns > kit.options.screen_width / 2
        return columns[right].mean() - columns[~right].mean()

    focal_length = LENSES[kit.options.lens][0]
    assert [apart(3), apart(20)] == approx([56 - focal_length * 0.056 / depth for depth in (3, 20)], abs=0.25)
    user.do("key", "period", "period", until=lambda: kit.options.eye_distance == 58)
    assert apart(20) == approx(57.9, abs=0.25)


@pytest.mark.parametrize("lens", LENSES)
def test_the_lens_undoes_the_correction(lens):
    focal_length, k1, k2 = LENSES[lens]
    tangents = np.random.default_rng(0).uniform(-1, 1, (50, 2))
    drawn = stereo.on_screen(tangents, lens) / focal_length
    squared = (drawn**2).sum(axis=1, keepdims=True)
    assert drawn * (1 + k1 * squared + k2 * squared**2) == approx(tangents, abs=1e-4)


def test_snakes_sounds_are_what_the_tool_makes():
    made = make_sounds.snake_sounds()
    assert {path.stem for path in audio.FOLDER.iterdir()} == set(made)
    for name, samples in made.items():
        assert np.abs(soundfile.read(audio.FOLDER / f"{name}.wav")[0] - samples).max() < 1e-4


def test_a_recording_that_has_ended_offers_only_the_way_out(kit, window, user):
    playing(kit)
    kit.sensors.fault = ENDED
    wait(kit, 0.1)
    user.do("key", "Return", until=lambda: isinstance(window.top, TitleScreen))
