"""Where the playhead is, and how it moves."""

from kinesuit.motion.skeleton import Clip

SPEEDS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0)


class Playhead:
    """Playback keeps to the range from frame `first` to frame `last`. Seeking may leave it."""

    def __init__(self, clip: Clip) -> None:
        self.playing = False
        self.looping = True
        self.held = False
        """The playhead is being dragged, and waits."""
        self.speed = 1.0
        self.leaps = 0
        """How often time has jumped. Sounds start afresh when this changes."""
        self.load(clip)

    def load(self, clip: Clip) -> None:
        self.frame_time, self.frames = clip.frame_time, len(clip)
        self.first, self.last = 0, len(clip) - 1
        self.seek(0)

    @property
    def frame(self) -> int:
        return round(self.time / self.frame_time)

    @property
    def duration(self) -> float:
        return (self.frames - 1) * self.frame_time

    @property
    def span(self) -> tuple[float, float]:
        return self.first * self.frame_time, self.last * self.frame_time

    @property
    def whole(self) -> bool:
        return (self.first, self.last) == (0, self.frames - 1)

    def seek(self, time: float) -> None:
        self.time = min(max(time, 0.0), self.duration)
        self.leaps += 1

    def step(self, frames: int) -> None:
        self.playing = False
        self.seek((self.frame + frames) * self.frame_time)

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.frame >= self.last:
            self.seek(self.span[0])

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def set_first(self, frame: int) -> None:
        """Passing the other end frees that end."""
        self.first = min(max(frame, 0), max(self.frames - 2, 0))
        if self.first >= self.last:
            self.last = self.frames - 1

    def set_last(self, frame: int) -> None:
        self.last = min(max(frame, 1), self.frames - 1)
        if self.last <= self.first:
            self.first = 0

    def advance(self, elapsed: float) -> None:
        if not self.playing or self.held:
            return
        start, end = self.span
        if not start <= self.time <= end:
            self.seek(start)
        self.time += elapsed * self.speed
        if self.time >= end and self.looping and end > start:
            self.seek(start + (self.time - start) % (end - start))
        elif self.time >= end:
            self.time, self.playing = end, False
