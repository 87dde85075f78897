"""The winding, and two masses joined through backlash: rotor with screw, and carriage.

Everything is referred to the carriage's line of travel: mm, mm/s, N, and N per mm/s² for mass.
"""

import math

from simulator.jit import inline, inner
from simulator.plant.faults import Fault, has
from simulator.plant.record import TICK, Record

STEPS = 20
STEP = TICK / STEPS


@inline
def _slide(momentum: float, at_rest: bool, friction: float, breakaway: float) -> float:
    """The momentum that dry friction leaves after a step. It stops a body but never reverses it."""
    if abs(momentum) <= (breakaway if at_rest else friction) * STEP:
        return 0.0
    return momentum - math.copysign(friction * STEP, momentum)


@inline
def _obstruct(axis: Record, position: float, velocity: float) -> float:
    """The carriage's velocity once a jam and the mechanical stops have had their say."""
    if has(axis, Fault.JAM):
        return 0.0
    if axis.stop_negative <= position + velocity * STEP <= axis.stop_positive:
        return velocity
    axis.touched_stop = True
    axis.impact_speed = max(axis.impact_speed, abs(velocity))
    return 0.0


@inner
def turn(axis: Record, voltage: float, current_limit: float, steered: bool, travel: float) -> None:
    """One tick with this voltage on the winding. An open winding has a current limit of 0.

    If `steered`, a step drive's own loop has up to this voltage, and its target moves by `travel`.
    """
    radians = 2 * math.pi / axis.lead  # per mm
    newtons = 1000 * radians  # per Nm
    back_emf = axis.torque_constant * radians
    thrust = axis.torque_constant * newtons
    viscous = axis.viscous_torque * newtons * 60 / axis.lead
    drag = (axis.friction_torque + (0.0 if axis.brake_released else axis.brake_torque)) * newtons
    rotor = (axis.rotor_inertia + axis.screw_inertia) * radians * newtons
    carriage = axis.mass / 1000
    per_rotor, per_carriage, per_both = 1 / rotor, 1 / carriage, 1 / (rotor + carriage)
    conductance = 1 / axis.resistance
    lag = math.exp(-STEP * axis.resistance / axis.inductance)
    play = axis.backlash / 2
    supply, most_force = voltage, thrust * current_limit
    # A step drive wants a speed of its position error over its lag, and a PI loop gives it.
    agility = 4 / axis.lag if steered else 0.0
    stiffness = min((rotor + carriage) * agility, rotor / (2 * STEP))

    current = axis.current
    screw, screw_velocity = axis.screw_position, axis.screw_velocity
    position, velocity = axis.position, axis.velocity
    for _ in range(STEPS):
        if steered:
            axis.target += travel / STEPS
            push = stiffness * ((axis.target - screw) / axis.lag - screw_velocity)
            if abs(push + axis.holding_force) < most_force:
                axis.holding_force += push * stiffness * per_both / 8 * STEP
            wanted = ((push + axis.holding_force) / thrust - current * lag) / (1 - lag)
            voltage = wanted * axis.resistance + back_emf * screw_velocity
            voltage = min(max(voltage, -supply), supply)
        settled = (voltage - back_emf * screw_velocity) * conductance
        current = min(max(settled + (current - settled) * lag, -current_limit), current_limit)
        driving = rotor * screw_velocity + (thrust * current - viscous * screw_velocity) * STEP
        driven = carriage * velocity - axis.load * STEP
        stuck = velocity == 0.0

        screw_velocity = _slide(driving, False, drag, drag) * per_rotor
        velocity = _slide(driven, stuck, axis.friction, axis.breakaway) * per_carriage
        velocity = _obstruct(axis, position, velocity)
        gap = screw - position + (screw_velocity - velocity) * STEP
        if abs(gap) > play:  # the flanks meet, without rebound, and the two move as one
            both = _slide(driving + driven, stuck, drag + axis.friction, drag + axis.breakaway)
            velocity = screw_velocity = _obstruct(axis, position, both * per_both)
            position += velocity * STEP
            screw = position + math.copysign(play, gap)
        else:
            position += velocity * STEP
            screw += screw_velocity * STEP
    axis.current = current
    axis.screw_position, axis.screw_velocity = screw, screw_velocity
    axis.position, axis.velocity = position, velocity
