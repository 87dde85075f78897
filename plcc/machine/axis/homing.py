"""The homing methods, and their form in the motion library."""

from typing import NamedTuple

from plcc.machine.axis.scale import Scale, Values, ticks
from plcc.machine.axis.settings import AxisSettings


class HomingMethod(NamedTuple):
    """Directions, as 1 or -1."""

    search: int  # when off the cam, turning once at limit 1
    leave: int  # off the cam, over the edge that counts
    final: int
    uses_index: bool = True


# By their CiA 402 numbers. Sixteen higher, a method takes the edge itself and not the next index.
HOMING_METHODS = {
    7: HomingMethod(search=1, leave=-1, final=-1),
    8: HomingMethod(search=1, leave=-1, final=1),
    9: HomingMethod(search=1, leave=1, final=-1),
    10: HomingMethod(search=1, leave=1, final=1),
    11: HomingMethod(search=-1, leave=1, final=1),
    12: HomingMethod(search=-1, leave=1, final=-1),
    13: HomingMethod(search=-1, leave=-1, final=1),
    14: HomingMethod(search=-1, leave=-1, final=-1),
}
HOMING_METHODS |= {n + 16: row._replace(uses_index=False) for n, row in HOMING_METHODS.items()}


def homing_inputs(method: int) -> list[str]:
    """The keys of [axis.X.pins] that a method reads."""
    users = {
        "home": (*range(3, 15), *range(19, 31)),
        "index": (*range(1, 15), 33, 34),
        "limit1_negative": (1, 17),
        "limit1_positive": (2, 18),
    }
    return [key for key, methods in users.items() if method in methods]


def homing_values(axis: AxisSettings, scale: Scale) -> Values:
    homing, turn = axis.homing, axis.mechanics.lead
    method = HOMING_METHODS[homing.method]
    low, high = axis.limits.limit2
    overrun = homing.back_off + homing.search_velocity * axis.debounce
    return {
        "SearchDirection": method.search,
        "LeaveDirection": method.leave,
        "FinalDirection": method.final,
        "UsesIndex": method.uses_index,
        "SearchVelocity": scale.velocity(homing.search_velocity),
        "ApproachVelocity": scale.velocity(homing.approach_velocity),
        "Acceleration": scale.acceleration(axis.max_acceleration),
        "BackOff": scale.position(homing.back_off),
        "MaxSearch": scale.position(min(high - low, homing.search_velocity * homing.timeout)),
        "MaxCam": scale.position(homing.max_cam_length + overrun),
        "MaxIndex": scale.position(1.2 * turn),
        "IndexNear": scale.position(0.1 * turn),
        "IndexFar": scale.position(0.9 * turn),
        "PhaseTicks": ticks(homing.timeout),
    }
