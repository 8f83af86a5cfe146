"""What each cue sounds like, and the music."""

from collections.abc import Iterable

from kinesuit.snake.game import GameCue
from kinesuit.snake.options import Options
from kinesuit.ui.audio import sound

FOLDER = sound.TICK.parent / "snake"
MUSIC = FOLDER / "music.wav"
SOUNDS = {
    GameCue.COUNTED: sound.TICK,
    GameCue.STARTED: sound.GO,
    GameCue.ATE: FOLDER / "eat.wav",
    GameCue.LEVELLED_UP: sound.COMPLETE,
    GameCue.JUMPED: FOLDER / "jump.wav",
    GameCue.CAME_DOWN: FOLDER / "land.wav",
    GameCue.CLEARED_TAIL: FOLDER / "leap.wav",
    GameCue.CLEARED_HURDLE: FOLDER / "leap.wav",
    GameCue.RESTED: sound.CONFIRM,
    GameCue.RESUMED: sound.GO,
    GameCue.WARNED: FOLDER / "alarm.wav",
    GameCue.LOST: FOLDER / "lose.wav",
    GameCue.PAUSED: sound.WARNING,
    GameCue.RECENTRED: sound.CONFIRM,
}


class Audio:
    def __init__(self, options: Options) -> None:
        self._options = options
        # Decoding in the middle of a game would drop a frame.
        self._clips = {cue: sound.bundled(path) for cue, path in SOUNDS.items()}
        self._music = sound.bundled(MUSIC)
        self._music_on = False
        self._since_repeat = 0.0

    def play(self, cues: Iterable[GameCue]) -> None:
        for cue in cues:
            if cue in self._clips and self._options.sound:
                self._clips[cue].play()

    def keep_up(self, cue: GameCue, elapsed: float) -> None:
        """Play the cue again each time that it ends."""
        self._since_repeat += elapsed
        if self._since_repeat > self._clips[cue].duration:
            self._since_repeat = 0.0
            self.play([cue])

    def music(self, wanted: bool, game_time: float = 0.0) -> None:
        """After a pause it goes on from where it was."""
        wanted = wanted and self._options.sound
        if wanted and not self._music_on:
            self._music.play(game_time % self._music.duration, loop=True)
        elif not wanted:
            self._music.stop()
        self._music_on = wanted
