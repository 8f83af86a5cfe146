"""Which launches are jumps: those too fast for a step, a stair or getting up from a chair.

Each of those shows itself: it shakes the wearer, carries them along, or leaves them higher than they stood.
"""

from .launch import Launch

# Fitted by tools/fit_jumps.py: m/s when calm, for each m/s of travel, and for each m of climb beyond tiptoe.
COSTS = (0.25, 0.6, 5.0)

_JOSTLE_COST = 0.22  # m/s for each m/s² of jostle; more would lose hops and turns
_TIPTOE = 0.07  # m, above standing, from which a jump leaves the floor

SHORTEST_CYCLE = 0.3  # s from one take-off to the next
NEVER = 1000.0  # m/s

_SLOWEST_JUMP = 0.65  # m/s
_CERTAIN_JUMP = 2.0  # m/s
_REBOUND_SPEED = 0.8  # m/s, more than the bob after a landing
_REBOUND_SECONDS = 0.8
_SERIES_SECONDS = 2.0  # Someone who has just jumped is still swaying from it.
_SERIES_COST = 0.45  # m/s, the most that unrest costs until then
_RUNNING_COST = 0.6  # m/s
_REBOUND_RUNNING_COST = 0.45  # m/s
_RUNNING_STRIDE = 0.40  # s
_HOPPING_STRIDE = 0.55  # s
_STEPPING_COST = 0.25  # m/s
_STEPPING_STRIDE = 0.65  # s
_PAUSED_STRIDE = 0.85  # s
_BRISK_UNLOAD = 0.062  # s; springing up from a chair unloads the legs more slowly
_LINGER_COST = 20.0  # m/s for each second beyond that
_SHORTEST_RISE = 0.04  # m, and m for each m/s: an impact gains its speed in less
_NOD_RADIUS = 0.25  # m, more than from the neck to any sensor on the head


def speed_needed(launch: Launch, since_jump: float, costs: "tuple[float, float, float]" = COSTS) -> float:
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
    calm_speed, travel_cost, climb_cost = costs
    stepping = min(max((_PAUSED_STRIDE - launch.stride) / (_PAUSED_STRIDE - _STEPPING_STRIDE), 0.0), 1.0)
    unrest = _JOSTLE_COST * launch.jostle + travel_cost * launch.travel
    unrest += climb_cost * max(launch.climb - _TIPTOE, 0.0)
    if since_jump < _SERIES_SECONDS:
        unrest = min(unrest, _SERIES_COST)
    needed = calm_speed + unrest + _STEPPING_COST * stepping + _RUNNING_COST * running + linger
    return min(max(needed, _SLOWEST_JUMP), _CERTAIN_JUMP)
