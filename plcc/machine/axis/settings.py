"""The `[axis.NAME]` table of machine.toml. Lengths are in mm, the rest in SI units.

The defaults describe the reference axis: a Faulhaber 3564K024B on a 300 mm ball screw stage.
"""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from plcc.diagnostics import Place
from plcc.machine.axis.checks import check_settings
from plcc.machine.axis.config import config_values

# The bounds also keep out nan and inf, which TOML allows.
Positive = Annotated[float, Meta(ge=1e-9, le=1e9)]
NotNegative = Annotated[float, Meta(ge=0, le=1e9)]
Signed = Annotated[float, Meta(ge=-1e6, le=1e6)]
Seconds = Annotated[float, Meta(ge=0.001, le=3600)]
Delay = Annotated[float, Meta(ge=0, le=10)]
Ends = tuple[Signed, Signed]  # negative, positive


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Limits(Table, frozen=True):
    soft_enabled: bool = True
    soft: Ends = (0.0, 300.0)
    limit1: Ends = (-4.0, 304.0)
    limit2: Ends = (-12.0, 312.0)
    stops: Ends = (-24.0, 324.0)
    limit2_stop: Literal["short", "coast"] = "short"  # what its circuit does with the winding
    release_velocity: Positive = 5.0  # the cap while leaving limit 2


class Homing(Table, frozen=True):
    method: int = 7
    search_velocity: Positive = 50.0
    approach_velocity: Positive = 5.0
    back_off: Positive = 1.0  # how far past the switch's edge the slow approach starts
    max_cam_length: Positive = 30.0  # a switch that stays on for longer is stuck
    timeout: Seconds = 60.0  # for each phase


class Drive(Table, frozen=True):
    supply: Positive = 24.0
    current_limit: Positive = 6.0
    dead_time: Annotated[float, Meta(ge=0, le=5e-6)] = 0.25e-6


class Motor(Table, frozen=True):
    resistance: Positive = 1.2
    inductance: Positive = 194e-6
    torque_constant: Positive = 20.12e-3
    rotor_inertia: Positive = 3.4e-6
    friction_torque: NotNegative = 1.10e-3
    viscous_torque: NotNegative = 0.24e-6  # per rpm
    counts_per_turn: Annotated[int, Meta(ge=4, le=2**24)] = 4000


class Mechanics(Table, frozen=True):
    lead: Positive = 4.0
    screw_inertia: NotNegative = 3.1e-6
    mass: Positive = 5.0
    friction: NotNegative = 15.0
    breakaway: NotNegative = 20.0
    backlash: NotNegative = 0.02
    load: Signed = 0.0  # a steady force towards the negative end, such as a vertical axis's weight
    brake_torque: NotNegative = 0.1
    brake_delay: Delay = 0.02


class Gains(Table, frozen=True):
    """What is left out comes from the motor data."""

    bandwidth: Annotated[float, Meta(ge=1, le=150)] | None = None  # rad/s
    proportional: Positive | None = None  # V/mm
    integral: NotNegative | None = None  # V/(mm·s)
    derivative: NotNegative | None = None  # V·s/mm


class Simulation(Table, frozen=True):
    """What only the simulated axis knows."""

    start: Signed = 150.0
    home_cam: Ends = (40.0, 60.0)
    index: Signed = 2.0  # one index pulse; the others lie whole turns from it
    hysteresis: NotNegative = 0.05
    bounce: Delay = 0.002
    scatter: NotNegative = 0.0
    seed: Annotated[int, Meta(ge=0, le=2**32)] = 1


class AxisSettings(Table, frozen=True):
    max_velocity: Positive = 200.0
    max_acceleration: Positive = 2000.0
    max_jerk: Positive = 40000.0
    quick_stop: Positive = 4000.0
    following_error: Positive = 0.5
    position_window: Positive = 0.01
    settle_timeout: Seconds = 1.0
    debounce: Annotated[float, Meta(ge=0.001, le=0.1)] = 0.008
    limits: Limits = Limits()
    homing: Homing = Homing()
    drive: Drive = Drive()
    motor: Motor = Motor()
    mechanics: Mechanics = Mechanics()
    gains: Gains = Gains()
    simulation: Simulation = Simulation()

    def initial_values(self, pwm_period: int, place: Place) -> dict[str, int | float | bool]:
        """Values for the members of the AXIS_REF. Unsafe or contradictory settings are refused."""
        check_settings(self, place)
        return config_values(self, pwm_period, place)
