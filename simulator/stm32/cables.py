"""Carries signals between the chip's pins and the terminals of each axis."""

from __future__ import annotations

from typing import Any

from simulator.jit import inline, inner
from simulator.plant import advance
from simulator.stm32 import gpio, timers
from simulator.stm32.state import HELD_HIGH, HELD_LOW, LEFT_OPEN, NO_PIN, Cable, Chip

STEPS_PER_SECOND = 1000
TERMINALS = [name for name in Cable.__annotations__ if not name.startswith("seen_")]


@inner
def step_plant(chip: Chip, plant: Any) -> None:
    for n in range(len(plant)):
        _drive(chip, chip.cables[n], plant[n])
        advance(plant[n], 1 / STEPS_PER_SECOND)
    sense_plant(chip, plant)


@inner
def sense_plant(chip: Chip, plant: Any) -> None:
    for n in range(len(plant)):
        _sense_switches(chip, chip.cables[n], plant[n])
        _sense_encoder(chip, chip.cables[n], plant[n])


@inline
def _drive(chip: Chip, cable: Cable, axis: Any) -> None:
    axis.duty = gpio.level(chip, cable.pwm)
    axis.reverse = gpio.level(chip, cable.direction) > 0.5
    axis.enable = gpio.level(chip, cable.enable) > 0.5
    axis.brake_open = cable.brake == NO_PIN or gpio.level(chip, cable.brake) > 0.5


@inline
def _hold(chip: Chip, pin: int, closed: bool, level: int) -> None:
    if pin != NO_PIN:
        chip.held[pin] = level if closed else LEFT_OPEN


@inline
def _sense_switches(chip: Chip, cable: Cable, axis: Any) -> None:
    _hold(chip, cable.home, axis.home, HELD_HIGH)
    _hold(chip, cable.limit1_negative, axis.limit1_negative, HELD_HIGH)
    _hold(chip, cable.limit1_positive, axis.limit1_positive, HELD_HIGH)
    _hold(chip, cable.limit2_negative, axis.limit2_negative, HELD_HIGH)
    _hold(chip, cable.limit2_positive, axis.limit2_positive, HELD_HIGH)
    _hold(chip, cable.release, axis.release, HELD_HIGH)
    _hold(chip, cable.alarm, not axis.alarm, HELD_LOW)


@inline
def _sense_encoder(chip: Chip, cable: Cable, axis: Any) -> None:
    """Replays the step's movement: up to each pulse that is captured, and then the rest."""
    if axis.index_pulses != cable.seen_index_pulses:
        _count_to(chip, cable, axis.index_count, cable.index)
    if axis.probe_pulses != cable.seen_probe_pulses:
        _count_to(chip, cable, axis.probe_count, cable.probe)
    if axis.count != cable.seen_count:
        _count_to(chip, cable, axis.count, NO_PIN)
    cable.seen_index_pulses, cable.seen_probe_pulses = axis.index_pulses, axis.probe_pulses


@inner
def _count_to(chip: Chip, cable: Cable, count: int, pulsed_pin: int) -> None:
    connected = gpio.is_input(chip, cable.encoder_a) and gpio.is_input(chip, cable.encoder_b)
    for n in range(chip.timer_count):
        timer = chip.units[chip.timers[n]]
        sense = connected * timers.counting_sense(chip, timer, cable.encoder_a, cable.encoder_b)
        timers.count(chip, timer, sense * (count - cable.seen_count))
        if gpio.is_input(chip, pulsed_pin):
            timers.capture(chip, timer, pulsed_pin)
    cable.seen_count = count
