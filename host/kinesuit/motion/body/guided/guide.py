"""Live calibration: leads the wearer through the still pose and the routine, at their own pace."""

from collections import deque
from collections.abc import Mapping
from itertools import product

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.body.calibration import STILL_TOLERANCE, Calibration, still_pose
from kinesuit.motion.body.guided.routine import HOLD_SECONDS, LOWERED_SECONDS, Step, steps_for
from kinesuit.motion.body.parts import ARMS, LEGS, SPINE, kind, name_sensors
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array, Z

_HOLD_TEXT = {
    "standing": "Stand still, arms by your sides, looking ahead",
    "t-pose": "Stand still, arms straight out to the sides, palms down",
}
_LOWER_TEXT = "Lower your arms to your sides"
_BACK_TEXT = "And back to standing"
_LOOK_SECONDS = 0.04
_SILENT_SECONDS = 2.0
_PATIENCE_SECONDS = 20.0
_AVERAGED_LOOKS = 20
_LOWERED = np.radians(65)
_ENOUGH_DEGREES = {"pelvis": 10, "head": 15, "trunk": 20, "thigh": 25, "shank": 25, "foot": 25}
_ENOUGH = {segment: np.radians(_ENOUGH_DEGREES.get(kind(segment), 35)) for segment in Segment}
"""The tilt that counts as having moved."""
_FIDGETS = ARMS | {Segment.HEAD}


def instructions() -> list[str]:
    """All that a wearer of any sensors can be told to do, so that each can be given a voice."""
    steps = [step for worn in (list(Segment), *([s] for s in Segment)) for step in steps_for(worn)]
    return list(dict.fromkeys([*_HOLD_TEXT.values(), _LOWER_TEXT, _BACK_TEXT, *(s.text for s in steps)]))


class _Sensor:
    """One sensor since the still pose. Horizontal directions are complex numbers, east + i·north."""

    def __init__(self, segment: Segment, still: Array) -> None:
        self.segment = segment
        self.still = still
        self.evidence = 0j
        """Its angle is the facing."""
        self.settled = False
        self._standing_up = Z
        self.look(still)

    def look(self, orientation: Array) -> None:
        self._turn = quaternion.to_matrix(quaternion.multiply(orientation, quaternion.inverse(self.still)))
        self.tilt = float(np.arccos(np.clip(self._turn[2] @ self._standing_up, -1, 1)))

    @property
    def bent(self) -> bool:
        return bool(self.tilt > _ENOUGH[self.segment])

    @property
    def back(self) -> bool:
        return bool(self.tilt < 0.75 * _ENOUGH[self.segment])

    def learn(self, pitch: float) -> None:
        """Take the present tilt as a pitch of this sign."""
        if self.settled:
            return
        # An arm rolls freely, so go by where it points. A leg turns out at the hip and a head looks around,
        # so go by which of their own sides is uppermost.
        forward = -complex(*self._turn[:2, 2]) if self.segment in ARMS else complex(*self._turn[2, :2])
        self.evidence += np.sign(pitch) * forward * abs(forward) ** 2 / 1j

    def learn_lowered(self) -> None:
        """An arm that has come down from the T-pose has its shoulder end uppermost."""
        inward = complex(*self._turn[2, :2])
        self._standing_up = quaternion.normalise([inward.real, inward.imag, 0])
        self.evidence = inward if "left" in self.segment else -inward
        self.settled = True


class Guide:
    def __init__(self, pose: str) -> None:
        self.worn: frozenset[Segment] = frozenset()
        self.pose = still_pose(pose)
        self._pose_name = pose
        self._latest: dict[Segment, Array] = {}
        self._heard: dict[Segment, float] = {}
        self._now = self._looked = -np.inf
        self._restart("")

    @property
    def prompt(self) -> Prompt:
        if not self.worn:
            return Prompt("Waiting for a sensor that is assigned to a part of the body", example=self.pose)
        stages = len(self._steps) + 1
        if not self._sensors:
            held = min((self._now - self._since) / HOLD_SECONDS, 1)
            return Prompt(_HOLD_TEXT[self._pose_name], held / stages, self._problem, self.pose)
        progress = (self._step + (1.5 if self._reached else 1)) / stages
        if self._raised:
            return Prompt(_LOWER_TEXT, progress, self._problem, Pose())
        if self._reached:
            return Prompt(_BACK_TEXT, progress, self._problem, Pose())
        step = self._steps[self._step]
        return Prompt(step.text, progress, self._problem, step.example)

    def feed(self, time: float, orientations: Mapping[Segment, Array]) -> Calibration | None:
        """Returns the calibration once the wearer has finished. It leaves out sensors that never moved."""
        self._now = time
        self._latest.update(orientations)
        self._heard.update(dict.fromkeys(orientations, time))
        if 0 <= time - self._looked < _LOOK_SECONDS:
            return None
        self._looked = time
        self._call_roll()
        if not self._sensors:
            self._hold()
            return None
        for segment, sensor in self._sensors.items():
            sensor.look(self._latest[segment])
        if self._raised:
            self._lower_arms()
            return None
        self._follow(self._steps[self._step])
        return self._finish() if self._step == len(self._steps) else None

    def _restart(self, problem: str) -> None:
        self._problem = problem
        self._steps = steps_for(self.worn)
        self._held: deque[Array] = deque(maxlen=_AVERAGED_LOOKS)
        self._sensors: dict[Segment, _Sensor] = {}
        self._raised: set[Segment] = set()
        self._begin(0)

    def _begin(self, step: int) -> None:
        self._step = step
        self._since = self._now
        self._done: set[Segment] = set()
        self._attempt: set[Segment] = set()
        self._stirred: set[Segment] = set()
        self._reached = False

    def _call_roll(self) -> None:
        worn = frozenset(s for s, heard in self._heard.items() if abs(self._now - heard) < _SILENT_SECONDS)
        if worn != self.worn:
            lost, self.worn = self.worn - worn, worn
            self._restart(f"The {name_sensors(lost)} went silent." if lost else self._problem)

    def _hold(self) -> None:
        if not self.worn:
            return
        segments = sorted(self.worn)
        now = np.array([self._latest[segment] for segment in segments])
        if not self._held:
            self._anchor = now
        strayed = quaternion.angle(quaternion.relative(self._anchor, now))
        self._held.append(now)
        if strayed.max() > STILL_TOLERANCE:
            # A swap is worth more than news of the movement that puts it right.
            moved = f"The {segments[strayed.argmax()].label} sensor moved. Hold still."
            self._restart(self._problem if "swapped" in self._problem else moved)
        elif self._now - self._since >= HOLD_SECONDS:
            still = quaternion.mean(np.array(self._held))
            self._sensors = {s: _Sensor(s, q) for s, q in zip(segments, still, strict=True)}
            self._raised = set(self.worn & ARMS) if self._pose_name == "t-pose" else set()
            self._held_at = self._lowering_at = self._since = self._now
            self._problem = self._problem if "swapped" in self._problem else ""

    def _lower_arms(self) -> None:
        high = {segment for segment in self._raised if self._sensors[segment].tilt < _LOWERED}
        if high:
            self._lowering_at = self._now
            strays = {s for s, sensor in self._sensors.items() if s not in ARMS and sensor.tilt > _LOWERED}
            if not self._report_swap(high, strays, True) and self._now - self._since > _PATIENCE_SECONDS:
                self._restart(f"The {name_sensors(high)} did not come down. Start with your arms out.")
        elif self._now - self._lowering_at >= LOWERED_SECONDS:
            for segment in self._raised:
                self._sensors[segment].learn_lowered()
            self._raised = set()
            self._begin(0)

    def _follow(self, step: Step) -> None:
        sensors, pitches = self._sensors, step.pitches
        wanted = self.worn & pitches.keys()
        bent = {segment for segment, sensor in sensors.items() if sensor.bent}
        for segment in bent & wanted:
            sensors[segment].learn(pitches[segment])
        self._attempt |= bent
        self._stirred |= {s for s in wanted if sensors[s].tilt > _ENOUGH[s] / 2}
        self._done |= bent & wanted
        missing = wanted - self._done
        away = {segment for segment in self._attempt if not sensors[segment].back}
        self._reached = not missing
        out_of_patience = self._now - self._since > _PATIENCE_SECONDS
        if self._reached and not away & wanted:
            self._problem = ""
            self._begin(self._step + 1)
        elif self._reached and out_of_patience:
            self._restart(f"The {name_sensors(away & wanted)} did not come back. Check for a loose strap.")
        elif out_of_patience and any(sensor.evidence for sensor in sensors.values()):
            # Not everyone can make every movement, and the rest of the suit is still of use.
            self._problem = f"The {name_sensors(missing)} did not move, so that step was skipped."
            self._begin(self._step + 1)
        elif self._attempt and not away:
            strays = self._attempt - wanted - step.incidental.keys()
            obeyed = bool(self._attempt & wanted)
            if not self._report_swap(set(missing - self._stirred), strays, obeyed) and obeyed:
                self._problem = f"The {name_sensors(missing)} hardly moved. Try again, a little further."
            self._attempt = set()

    def _report_swap(self, missing: set[Segment], strays: set[Segment], obeyed: bool) -> bool:
        """Start again if one sensor moved in another's stead. An idle wearer's head and arms fidget."""
        pairs = [
            (kind(idle) != kind(stray), not _same_group(idle, stray), idle, stray)
            for idle, stray in product(missing, strays)
            if obeyed or _same_group(idle, stray) or stray not in _FIDGETS
        ]
        if pairs:
            *_, idle, stray = min(pairs)
            self._restart(
                f"The {stray.label} sensor moved instead of the {idle.label} sensor. Are they swapped?"
            )
        return bool(pairs)

    def _finish(self) -> Calibration:
        sensors = self._sensors
        facings = {s: float(np.angle(sensor.evidence)) for s, sensor in sensors.items() if sensor.evidence}
        return Calibration.of(self._held_at, self.pose, {s: sensors[s].still for s in facings}, facings)


def _same_group(a: Segment, b: Segment) -> bool:
    return any(a in group and b in group for group in (ARMS, LEGS, SPINE))
