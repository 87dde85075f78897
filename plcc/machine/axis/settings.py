"""The `[axis.NAME]` table of machine.toml. Lengths are in mm, the rest in SI units.

Whatever describes the user's machine has no default, because a wrong one would move it wrongly.
"""

from __future__ import annotations

from math import inf
from typing import Annotated, Literal

from msgspec import Meta, Struct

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
    soft: Ends
    limit1: Ends
    limit2: Ends
    stops: Ends
    limit2_stop: Literal["short", "coast"]  # what its circuit does with the winding
    soft_enabled: bool = True
    release_velocity: Positive = 5.0  # the cap while leaving limit 2


NO_LIMITS = Limits((0.0, 0.0), (-inf, inf), (-inf, inf), (-inf, inf), "coast", soft_enabled=False)


class Homing(Table, frozen=True):
    method: int
    search_velocity: Positive
    approach_velocity: Positive
    back_off: Positive = 1.0  # how far past the switch's edge the slow approach starts
    max_cam_length: Positive = 30.0  # a switch that stays on for longer is stuck
    timeout: Seconds = 60.0  # for each phase


class Drive(Table, frozen=True):
    supply: Positive
    current_limit: Positive
    dead_time: Annotated[float, Meta(ge=0, le=5e-6)] = 0.0


class Step(Table, frozen=True):
    """A drive that takes step and direction, and closes its own position loop."""

    steps_per_turn: Annotated[int, Meta(ge=4, le=100_000)]
    pulse_width: Annotated[float, Meta(ge=1e-7, le=1e-4)]  # the least, high and low
    direction_setup: Annotated[float, Meta(ge=0, le=4e-4)]
    lag: Annotated[float, Meta(ge=5e-4, le=0.05)] = 0.002  # of the motor behind the pulses


class Motor(Table, frozen=True):
    resistance: Positive
    inductance: Positive
    torque_constant: Positive
    rotor_inertia: Positive
    counts_per_turn: Annotated[int, Meta(ge=0, le=2**24)]  # 0 without an encoder
    friction_torque: NotNegative = 0.0
    viscous_torque: NotNegative = 0.0  # per rpm


class Mechanics(Table, frozen=True):
    lead: Positive
    screw_inertia: NotNegative
    mass: Positive
    friction: NotNegative
    breakaway: NotNegative
    backlash: NotNegative
    load: Signed  # a steady force towards the negative end, such as a vertical axis's weight
    brake_torque: NotNegative
    brake_delay: Delay


class Gains(Table, frozen=True):
    """What is left out comes from the motor data."""

    bandwidth: Annotated[float, Meta(ge=1, le=150)] | None = None  # rad/s
    proportional: Positive | None = None  # V/mm
    integral: NotNegative | None = None  # V/(mm·s)
    derivative: NotNegative | None = None  # V·s/mm


class Simulation(Table, frozen=True):
    """What only the simulated axis knows."""

    start: Signed | None = None  # midway between the limits
    home_cam: Ends = (40.0, 60.0)
    index: Signed = 2.0  # one index pulse; the others lie whole turns from it
    hysteresis: NotNegative = 0.05
    bounce: Delay = 0.002
    scatter: NotNegative = 0.0
    seed: Annotated[int, Meta(ge=0, le=2**32)] = 1


class AxisSettings(Table, frozen=True):
    max_velocity: Positive
    max_acceleration: Positive
    max_jerk: Positive
    quick_stop: Positive
    following_error: Positive
    position_window: Positive
    homing: Homing
    drive: Drive
    motor: Motor
    mechanics: Mechanics
    endless: bool = False
    modulo: Positive | None = None  # an endless axis's positions repeat after this much
    limits: Limits = NO_LIMITS  # which only an endless axis may keep
    step: Step | None = None  # without it, the drive takes PWM
    settle_timeout: Seconds = 1.0
    debounce: Annotated[float, Meta(ge=0.001, le=0.1)] = 0.008
    gains: Gains = Gains()
    simulation: Simulation = Simulation()

    @property
    def has_encoder(self) -> bool:
        return self.motor.counts_per_turn > 0

    @property
    def counts_per_turn(self) -> int:
        """Without an encoder, the controller counts its own steps."""
        return self.motor.counts_per_turn or (self.step.steps_per_turn if self.step else 0)

    @property
    def lag(self) -> float:
        return self.step.lag if self.step else 0.0

    @property
    def start(self) -> float:
        """Of the simulated carriage."""
        if self.simulation.start is not None:
            return self.simulation.start
        return 0.0 if self.endless else sum(self.limits.limit1) / 2
