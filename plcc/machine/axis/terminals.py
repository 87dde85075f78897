"""The `[axis.NAME.pins]` table: which terminals an axis must have, and which it cannot."""

import msgspec

from plcc.diagnostics import Code, Place, error
from plcc.machine.axis.homing import homing_inputs
from plcc.machine.axis.settings import AxisSettings
from plcc.tables import convert

Pins = dict[str, str]  # terminal -> pin; one that is not wired is left out

OUTPUTS = ("pwm", "step", "direction", "enable", "brake")
COUNTED = ("encoder_a", "encoder_b")
CAPTURED = ("index", "probe")
LIMITS = ("limit1_negative", "limit1_positive", "limit2_negative", "limit2_positive")
TERMINALS = (*OUTPUTS, *COUNTED, *CAPTURED, "home", *LIMITS, "release", "alarm")

_AxisPins = msgspec.defstruct("_AxisPins", [(key, str | None, None) for key in TERMINALS])


def read_pins(name: str, table: object, axis: AxisSettings, place: Place) -> Pins:
    section = f"axis.{name}.pins"
    given = msgspec.structs.asdict(convert(table, _AxisPins, section, place))
    pins = {key: pin for key, pin in given.items() if pin is not None}
    needed, barred = _needed(axis), _barred(name, axis)
    for key, reason in barred.items():
        if key in needed:
            cause = f"axis {name} needs the terminal {key} {needed[key]}, but {reason}"
            raise error(Code.AXIS, place, cause, "choose another homing.method")
        if key in pins:
            raise error(Code.MACHINE, place, f"[{section}] has {key}, but {reason}", "remove one")
    if missing := [key for key in needed if key not in pins]:
        remedy = ", ".join(f"{key} {needed[key]}".strip() for key in missing)
        cause = f"[{section}] lacks {', '.join(missing)}"
        raise error(Code.MACHINE, place, cause, f"add {remedy}")
    return pins


def _needed(axis: AxisSettings) -> dict[str, str]:
    """Each with what it is for, where that is not plain."""
    plain = ["step" if axis.step else "pwm", "direction", "enable"]
    plain += COUNTED if axis.has_encoder else ()
    plain += () if axis.endless else LIMITS
    method = axis.homing.method
    needed = dict.fromkeys(plain, "")
    needed |= dict.fromkeys(homing_inputs(method), f"for homing.method {method}")
    if axis.mechanics.load and axis.mechanics.brake_torque:
        needed["brake"] = "to hold mechanics.load"
    return needed


def _barred(name: str, axis: AxisSettings) -> dict[str, str]:
    """Each with the reason."""
    table = f"[axis.{name}.step]"
    barred = {"pwm": f"{table} is there too"} if axis.step else {"step": f"there is no {table}"}
    if not axis.has_encoder:
        reason = "motor.counts_per_turn is 0, which means no encoder"
        barred |= dict.fromkeys((*COUNTED, *CAPTURED), reason)
    if axis.endless:
        barred |= dict.fromkeys((*LIMITS, "release"), "the axis is endless")
    return barred
