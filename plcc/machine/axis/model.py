"""The motor and its load as one mass on a line: mm, s, N and V."""

import math

from plcc.machine.axis.settings import AxisSettings

TICK = 1e-3
PWM_HZ = 20_000
DRIVE_DELAY = 1.5 * TICK  # a duty is taken up a tick late, and then held for a tick


class Model:
    def __init__(self, axis: AxisSettings) -> None:
        motor, mechanics, drive = axis.motor, axis.mechanics, axis.drive
        radians = 2 * math.pi / mechanics.lead  # per mm
        newtons = 1000 * radians  # per Nm
        thrust = motor.torque_constant * newtons  # per A
        drag = motor.friction_torque * newtons
        inertia = motor.rotor_inertia + mechanics.screw_inertia

        self.counts_per_mm = axis.counts_per_turn / mechanics.lead
        self.rotor = inertia * radians * newtons  # N per mm/s²
        self.mass = self.rotor + mechanics.mass / 1000
        self.friction = mechanics.friction + drag
        self.breakaway = mechanics.breakaway + drag
        self.viscous = motor.viscous_torque * newtons * 60 / mechanics.lead  # N per mm/s
        self.brake = mechanics.brake_torque * newtons
        self.max_force = drive.current_limit * thrust
        self.volts_per_newton = motor.resistance / thrust
        self.dead_volts = drive.dead_time * PWM_HZ * drive.supply
        # A shorted winding brakes with this many N per mm/s, and a driven one must overcome them.
        self.damping = motor.torque_constant * radians / self.volts_per_newton + self.viscous
        self.volts_per_speed = self.damping * self.volts_per_newton
        self.time_constant = self.mass / self.damping
        self.winding_lag = motor.inductance / motor.resistance
        self.lag = DRIVE_DELAY + self.winding_lag + TICK / 2  # differencing adds half a tick

    def stopping_distance(self, speed: float, force: float, damping: float) -> float:
        """Against a steady force, and damping in proportion to speed."""
        if force < 0:
            return math.inf
        force, damping = max(force, 1e-9), max(damping, 1e-9)
        return self.mass / damping * (speed - force / damping * math.log1p(damping * speed / force))
