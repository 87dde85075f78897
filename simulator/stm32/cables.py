"""Carries signals between the chip's pins and the terminals of each axis."""

from __future__ import annotations

from typing import Any

from simulator.jit import inline, inner
from simulator.plant import advance
from simulator.stm32 import gpio, timers
from simulator.stm32.state import NO_PIN, Cable, Chip

STEPS_PER_SECOND = 1000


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
def _sense_switches(chip: Chip, cable: Cable, axis: Any) -> None:
    chip.closed[cable.home] = axis.home
    chip.closed[cable.limit1_negative] = axis.limit1_negative
    chip.closed[cable.limit1_positive] = axis.limit1_positive
    chip.closed[cable.limit2_negative] = axis.limit2_negative
    chip.closed[cable.limit2_positive] = axis.limit2_positive
    if cable.release != NO_PIN:
        chip.closed[cable.release] = axis.release


@inline
def _sense_encoder(chip: Chip, cable: Cable, axis: Any) -> None:
    """Replays the step's movement to every timer: up to the index, the index, then the rest."""
    pulsed = axis.index_pulses != cable.seen_index_pulses and gpio.is_input(chip, cable.index)
    midway = axis.index_count if pulsed else axis.count
    connected = gpio.is_input(chip, cable.encoder_a) and gpio.is_input(chip, cable.encoder_b)
    for n in range(chip.timer_count):
        timer = chip.units[chip.timers[n]]
        sense = connected * timers.counting_sense(chip, timer, cable.encoder_a, cable.encoder_b)
        timers.count(chip, timer, sense * (midway - cable.seen_count))
        if pulsed:
            timers.capture(chip, timer, cable.index)
        timers.count(chip, timer, sense * (axis.count - midway))
    cable.seen_count = axis.count
    cable.seen_index_pulses = axis.index_pulses
