"""Which launches are jumps: those too fast for the stepping and jostling around them."""

from .launch import Launch

# Fitted by tools/fit_jumps.py.
CALM_SPEED = 0.55  # m/s
JOSTLE_COST = 0.22  # m/s for each m/s² of jostle

SHORTEST_CYCLE = 0.3  # s from one take-off to the next
NEVER = 1000.0  # m/s

_SLOWEST_JUMP = 0.7  # m/s
_CERTAIN_JUMP = 2.0  # m/s
_REBOUND_SPEED = 0.8  # m/s, more than the bob after a landing
_REBOUND_SECONDS = 0.8
_SERIES_SECONDS = 2.0  # Someone who has just jumped is still swaying from it.
_SERIES_JOSTLE = 2.0  # m/s², the most that counts until then
_RUNNING_COST = 0.6  # m/s
_REBOUND_RUNNING_COST = 0.45  # m/s
_RUNNING_STRIDE = 0.40  # s
_HOPPING_STRIDE = 0.55  # s
_BRISK_UNLOAD = 0.062  # s; springing up from a chair unloads the legs more slowly
_LINGER_COST = 20.0  # m/s for each second beyond that
_SHORTEST_RISE = 0.05  # m, and m for each m/s: an impact gains its speed in less
_NOD_RADIUS = 0.25  # m, more than from the neck to any sensor on the head


def speed_needed(
    launch: Launch, since_jump: float, calm_speed: float = CALM_SPEED, jostle_cost: float = JOSTLE_COST
) -> float:
    """The upward speed, in m/s, at which this launch is a jump."""
    sustained = launch.rise >= _SHORTEST_RISE * max(launch.speed, 1.0)
    nod = launch.rise < _NOD_RADIUS * launch.tilt
    if since_jump < SHORTEST_CYCLE or nod or not sustained:
        return NEVER
    running = min(max((_HOPPING_STRIDE - launch.stride) / (_HOPPING_STRIDE - _RUNNING_STRIDE), 0.0), 1.0)
    linger = _LINGER_COST * max(launch.unload - _BRISK_UNLOAD, 0.0)
    if since_jump < min(_REBOUND_SECONDS, launch.stride + SHORTEST_CYCLE / 2):
        # The last bounce was a jump: the jostle is its landing's, and a quick stride is likely a hop.
        return _REBOUND_SPEED + _REBOUND_RUNNING_COST * running * running + linger
    jostle = min(launch.jostle, _SERIES_JOSTLE) if since_jump < _SERIES_SECONDS else launch.jostle
    needed = calm_speed + jostle_cost * jostle + _RUNNING_COST * running + linger
    return min(max(needed, _SLOWEST_JUMP), _CERTAIN_JUMP)
