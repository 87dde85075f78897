"""The homing methods, and their form in the motion library."""

from typing import NamedTuple

from plcc.machine.axis.scale import Scale, Values, ticks
from plcc.machine.axis.settings import AxisSettings


class HomingMethod(NamedTuple):
    """Directions, as 1 or -1."""

    switch: str  # its key in [axis.X.pins], if it has one
    search: int  # when off the switch
    leave: int  # off the switch, over the edge that counts
    final: int
    short_cam: bool = False  # it may lie either way, so the search turns once at limit 1
    uses_index: bool = True


# By their CiA 402 numbers. Sixteen higher, a method takes the edge itself and not the next index.
HOMING_METHODS = {
    1: HomingMethod("limit1_negative", search=-1, leave=1, final=1),
    2: HomingMethod("limit1_positive", search=1, leave=-1, final=-1),
    3: HomingMethod("home", search=1, leave=-1, final=-1),
    4: HomingMethod("home", search=1, leave=-1, final=1),
    5: HomingMethod("home", search=-1, leave=1, final=1),
    6: HomingMethod("home", search=-1, leave=1, final=-1),
    7: HomingMethod("home", search=1, leave=-1, final=-1, short_cam=True),
    8: HomingMethod("home", search=1, leave=-1, final=1, short_cam=True),
    9: HomingMethod("home", search=1, leave=1, final=-1, short_cam=True),
    10: HomingMethod("home", search=1, leave=1, final=1, short_cam=True),
    11: HomingMethod("home", search=-1, leave=1, final=1, short_cam=True),
    12: HomingMethod("home", search=-1, leave=1, final=-1, short_cam=True),
    13: HomingMethod("home", search=-1, leave=-1, final=1, short_cam=True),
    14: HomingMethod("home", search=-1, leave=-1, final=-1, short_cam=True),
}
HOMING_METHODS |= {n + 16: row._replace(uses_index=False) for n, row in HOMING_METHODS.items()}
HOMING_METHODS |= {
    33: HomingMethod("", search=0, leave=0, final=-1),
    34: HomingMethod("", search=0, leave=0, final=1),
    35: HomingMethod("", search=0, leave=0, final=0, uses_index=False),
    37: HomingMethod("", search=0, leave=0, final=0, uses_index=False),
}
_LIMIT_SIDES = {"limit1_negative": -1, "limit1_positive": 1}


def homing_inputs(method: int) -> list[str]:
    """The keys of [axis.X.pins] that a method reads."""
    row = HOMING_METHODS.get(method)
    return [key for key in (row.switch, "index" if row.uses_index else "") if key] if row else []


def homing_values(axis: AxisSettings, scale: Scale) -> Values:
    homing, turn = axis.homing, axis.mechanics.lead
    method = HOMING_METHODS[homing.method]
    low, high = axis.limits.limit2
    overrun = homing.back_off + homing.search_velocity * axis.debounce
    search = 1.25 * axis.modulo if axis.modulo else high - low
    search = min(search, homing.search_velocity * homing.timeout)
    cam = homing.max_cam_length + overrun
    one_sided = method.switch == "home" and not method.short_cam
    near, far = (0.1, 0.9) if method.switch else (0.0, 2.0)  # no edge, so none to be close to
    return {
        "SearchDirection": method.search,
        "LeaveDirection": method.leave,
        "FinalDirection": method.final,
        "LimitSide": _LIMIT_SIDES.get(method.switch, 0),
        "UsesSwitch": bool(method.switch),
        "UsesIndex": method.uses_index,
        "Turns": method.short_cam,
        "SearchVelocity": scale.velocity(homing.search_velocity),
        "ApproachVelocity": scale.velocity(homing.approach_velocity),
        "Acceleration": scale.acceleration(axis.max_acceleration),
        "BackOff": scale.position(homing.back_off),
        "MaxSearch": scale.position(search),
        "MaxLeave": scale.position(search if one_sided else cam),
        "MaxCam": scale.position(cam),
        "MaxIndex": scale.position(1.2 * turn),
        "IndexNear": scale.position(near * turn),
        "IndexFar": scale.position(far * turn),
        "PhaseTicks": ticks(homing.timeout),
    }
