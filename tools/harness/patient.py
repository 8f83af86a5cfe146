"""A simulated patient, whose right knee improves over weeks of a programme. Every result is simulated."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

import numpy as np

from kinesuit.clinic import prescribing
from kinesuit.clinic.store import Player, Prescription, Programme, Store, new_lesson
from kinesuit.coach.exercise import library
from kinesuit.coach.limits import within
from kinesuit.coach.scoring import score
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Motion

TEN_SENSORS = frozenset(s for s in Segment if not s.endswith(("pelvis", "hand", "foot")))

_RIGHT_LEG = [anatomy.INDEX[s] for s in (Segment.RIGHT_THIGH, Segment.RIGHT_SHANK, Segment.RIGHT_FOOT)]
_TRUNK = anatomy.INDEX[Segment.TRUNK]
_SQUAT = {"exercise": "double-leg-squat", "sets": "2", "repetitions": "4", "days": "Mon Wed Fri"}
_LUNGE = {"exercise": "straight-line-lunge", "sets": "1", "repetitions": "4", "days": "Mon Tue Thu Fri"}
_EARLY = (
    _SQUAT | {"allowed range": "knee bend up to 60", "note": "Stop if it hurts"},
    _LUNGE | {"level": "Gentle"},
)
_LATER = (_SQUAT | {"allowed range": "knee bend up to 80"}, _LUNGE | {"tolerances": "right thigh turn 8"})


def perform(expert: Motion, impairment: float, random: np.random.Generator) -> Motion:
    """At an `impairment` of 1: slow, the right thigh turned in by 30°, and the trunk swaying by 14°."""
    slowness = 1 + 0.7 * impairment + random.normal(0, 0.06)
    phase = np.linspace(0, 1, round(expert.duration * slowness * 30))
    rotations, positions = expert.sample(phase * expert.duration)
    rotations = quaternion.slerp(rotations[0], rotations, random.normal(1, 0.03))
    depth = np.sin(np.pi * phase) ** 2
    thigh = rotations[:, _RIGHT_LEG[0]]
    turned = quaternion.multiply(thigh, quaternion.about(quaternion.Z, np.radians(30) * impairment * depth))
    turn = quaternion.multiply(turned, quaternion.inverse(thigh))
    rotations[:, _RIGHT_LEG] = quaternion.multiply(turn[:, None], rotations[:, _RIGHT_LEG])
    sway = quaternion.about(quaternion.X, np.radians(16) * impairment * depth * np.sin(4 * np.pi * phase))
    rotations[:, _TRUNK] = quaternion.multiply(rotations[:, _TRUNK], sway)
    wander = random.normal(0, 0.002, (len(phase), len(Segment), 3)).cumsum(0)
    return Motion(
        1 / 30,
        quaternion.multiply(rotations, quaternion.from_rotation_vector(wander)),
        positions,
        TEN_SENSORS,
    )


def practise(
    store: Store, player: Player, item: Prescription, when: datetime, impairment: float, count: int
) -> None:
    random = np.random.default_rng([int(when.timestamp()), item.side == "left"])
    exercise, lesson = within(item.allowed, item.tailored()), new_lesson()
    for number in range(count):
        motion = perform(exercise.motion, impairment * random.normal(1, 0.1), random)
        store.attempts.save(
            player,
            exercise,
            motion,
            score(exercise, motion, either_side=False),
            lesson=lesson,
            level=item.level,
            set_number=1 + number // item.repetitions,
            simulated=True,
            prescription=item,
            time=when + timedelta(seconds=10 * number),
        )


def recover(store: Store, player: Player, first: date, days: int) -> None:
    """A programme that is revised half way, followed on most days."""
    exercises, random = library.bundled(), np.random.default_rng(3)
    start = datetime.combine(first, time(9)).astimezone()
    for rows, offset in ((_EARLY, 0), (_LATER, days // 2)):
        items = tuple(item for row in rows for item in prescribing.prescribe(row, exercises))
        store.programmes.add(
            player, replace(Programme(items, first + timedelta(offset)), issued=start + timedelta(offset))
        )
    for offset in range(days):
        effort = random.choice([1, 0.5, 0], p=[0.76, 0.14, 0.1])
        for order, due in enumerate(store.due(player, first + timedelta(offset), simulated=True)):
            impairment = (1 - 0.55 * offset / days) * (0.25 if due.prescription.side == "left" else 1)
            when = start + timedelta(offset, minutes=5 * order)
            practise(store, player, due.prescription, when, impairment, round(effort * due.wanted))
