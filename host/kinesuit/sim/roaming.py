"""A simulated wearer who walks, jumps and exercises on the floor. Each motion starts and ends standing."""

import math
from itertools import pairwise

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, floor, quaternion
from kinesuit.motion.anatomy import ANKLE_HEIGHT, FEET, HIP_HEIGHT, SHANKS, THIGHS
from kinesuit.motion.making import stance
from kinesuit.motion.making.sequence import FRAME_TIME, ease, glide, join
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import Array, X, Z
from kinesuit.sim.wearer import GRAVITY

_STEP_METRES, _STEP_SECONDS, _SWING_SECONDS, _STEP_HEIGHT = 0.55, 0.6, 0.48, 0.07
_CROUCH, _FOREFOOT, _TIPTOE, _TIPTOE_PITCH = 0.22, 0.08, 0.08, math.radians(-40)
_ARMS = [anatomy.INDEX[s] for s in Segment if s.endswith(("arm", "hand"))]
_STANCE = anatomy.OFFSETS[THIGHS]


def outing() -> Motion:
    """Once round the room, a jump, and an exercise on the floor. It ends where it began."""
    pause = glide(Pose(), Pose(), 1.0)
    return join([walk(14, math.tau), pause, jump(), pause, floor_exercise(), pause])


def walk(steps: int, turn: float = 0.0) -> Motion:
    """Northwards from the origin, or along an arc that turns left by so many radians."""
    times = np.arange(0, (steps + 3) * _STEP_SECONDS, FRAME_TIME)
    along, lift = np.zeros((2, len(times), 2))
    for step in range(steps + 1):
        share = ((times - (step + 1) * _STEP_SECONDS) / _SWING_SECONDS).clip(0, 1)
        along[:, step % 2] += _STEP_METRES * (1 if step in (0, steps) else 2) * ease(share)
        lift[:, step % 2] += _STEP_HEIGHT * np.sin(np.pi * share) ** 2
    blur = np.hanning(round(1.6 * _STEP_SECONDS / FRAME_TIME) | 1)
    hips = np.convolve(np.pad(along.mean(1), len(blur) // 2, "edge"), blur / blur.sum(), "valid")
    bend = turn / (steps * _STEP_METRES)

    def on_path(metres: Array) -> tuple[Array, Array]:
        chord = metres * np.sinc(bend * metres / math.tau)
        places = quaternion.rotate(quaternion.about(Z, bend * metres / 2), quaternion.Y) * chord[..., None]
        return places, quaternion.about(Z, bend * metres)

    (pelvis, facing), (ankles, feet) = on_path(hips), on_path(along)
    ankles += quaternion.rotate(feet, _STANCE) + (ANKLE_HEIGHT + lift[..., None]) * Z
    apart = along[:, 1] - along[:, 0]
    under_way = ease(np.minimum(times, times[-1] - times) / _STEP_SECONDS)
    pelvis[:, 2] = HIP_HEIGHT - 0.012 * under_way - 0.22 * apart**2
    pitches = np.zeros((len(times), len(Segment)))
    pitches[:, _ARMS] = 0.5 * np.outer(apart, [1, 1, 1, -1, -1, -1])
    return _on_legs(quaternion.multiply(facing[:, None], quaternion.about(X, pitches)), pelvis, ankles, feet)


def jump(height: float = 0.25, forwards: float = 0.0) -> Motion:
    """`height` is the rise from the toes' leaving the floor, and `forwards` the metres to where they land."""
    speed = math.sqrt(2 * GRAVITY[2] * height)
    flight, push, dip = 2 * speed / GRAVITY[2], 2 * (_CROUCH + _TIPTOE) / speed, 0.7
    half = flight / 2 + push + dip
    times = np.arange(-half, half + FRAME_TIME, FRAME_TIME)
    # The landing is the take-off backwards.
    grounded = np.abs(times) - flight / 2
    pushed = (1 - grounded / push).clip(0, 1)
    rise = (_CROUCH + _TIPTOE) * pushed**2 - _CROUCH * ease(1 - (grounded - push) / dip)
    air = np.maximum(height - GRAVITY[2] * times**2 / 2, 0)
    # To go forwards, the body first topples ahead of its feet, which also lowers it.
    topple = push + 0.4
    flown, onwards = forwards * ease(times / flight + 0.5), forwards / (flight + topple)
    lean = onwards * topple / 2 * (1 - grounded / topple).clip(0, 1) ** 2
    carried = np.where(
        grounded < 0, forwards / 2 + onwards * times, np.where(times < 0, lean, forwards - lean)
    )
    rise -= lean**2 / 2
    forefoot = _FOREFOOT * ease(1 - (grounded - push) / dip)
    moved = np.column_stack([0 * times, carried + forefoot, rise + air])
    feet = quaternion.about(X, _TIPTOE_PITCH * ease(1 - grounded / 0.14))[:, None].repeat(2, 1)
    toes = _STANCE + np.column_stack([0 * times, flown + stance.TOE[1], air])[:, None]
    ankles = toes - quaternion.rotate(feet, stance.TOE)
    bowed = np.outer(np.minimum(rise, 0) / _CROUCH, np.ones(len(Segment)))
    bowed[:, _ARMS] *= -1
    # It is the centre of mass that moves so, and the legs shift it as they bend.
    rotations, shift = quaternion.about(X, 0.4 * bowed), np.zeros(3)
    for _ in range(5):
        motion = _on_legs(rotations, HIP_HEIGHT * Z + moved - shift, ankles, feet)
        centres = floor.centre_of_mass(floor.points(motion.rotations))
        shift = centres - centres[0]
    return motion


def floor_exercise() -> Motion:
    """Down onto the back, two bridges and a leg raise, and up again. The right foot never moves."""
    squat = _pitched(back=-40, head=-20, arms=70, thigh=95, shank=-30)
    sitting = _pitched(back=5, head=0, arms=85, thigh=130, shank=43)
    lying = _pitched(back=90, head=90, arms=86, thigh=130, shank=43)
    bridge = _pitched(back=117, head=90, arms=88, thigh=98, shank=35)
    raised = lying.copy()
    raised[[THIGHS[0], SHANKS[0], FEET[0]]] = quaternion.about(X, math.radians(135))
    down = [Pose().rotations, squat, sitting, lying]
    keys = [Pose(rotations=key) for key in (*down, *[bridge, lying] * 2, raised, *down[::-1])]
    rotations = join([glide(*pair, 1.5) for pair in pairwise(keys)]).rotations
    pelvis = _STANCE[1] - anatomy.joint_positions(rotations, np.zeros(3))[:, FEET[1]]
    pelvis[:, 2] = floor.standing_height(rotations)
    return Motion(FRAME_TIME, rotations, pelvis)


def _pitched(back: float, head: float, arms: float, thigh: float, shank: float) -> Array:
    degrees = np.full(len(Segment), float(back))
    degrees[anatomy.HEAD], degrees[_ARMS], degrees[THIGHS], degrees[SHANKS] = head, arms, thigh, shank
    degrees[FEET] = 0
    return quaternion.about(X, np.radians(degrees))


def _on_legs(rotations: Array, pelvis: Array, ankles: Array, feet: Array) -> Motion:
    spans = pelvis[:, None] + stance.hip_offsets(rotations) - ankles
    legs = stance.reach(spans, np.linalg.norm(spans, axis=-1), quaternion.rotate(feet, X))
    rotations[:, THIGHS], rotations[:, SHANKS], rotations[:, FEET] = *legs, feet
    return Motion(FRAME_TIME, rotations, pelvis)
