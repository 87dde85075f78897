"""On the fast engine, what stands in for the pins and timers between an axis's Io and its plant."""

from __future__ import annotations

from typing import Any

import numpy as np

from plcc.binary.program import Program
from plcc.machine import Machine
from plcc.machine.axis.pulses import LONGEST_PULSE, tick_cycles, train_cycles
from plcc.runtime.plant import Plant
from simulator.jit import inline, inner
from simulator.plant import Record, take_pulses

_IO_MEMBERS = (
    *("Count", "IndexCount", "IndexSeen", "ProbeCount", "ProbeSeen", "Home", "Release", "Alarm"),
    *("Limit1Negative", "Limit1Positive", "Limit2Negative", "Limit2Positive", "Halt"),
    *("Duty", "Steps", "Reverse", "Enable", "BrakeOpen"),
)
_OPTIONAL = ("brake", "release", "alarm", "home", "encoder_a", "index", "probe", "limit1_negative")
_NUMBERS = ("clock_hz", "tick_cycles", "train_cycles", "zero", "index_pulses", "probe_pulses")
# Each member of an axis's Io has its offset in PLC memory here.
_CABLE = np.dtype(
    [(name, np.int64) for name in (*_IO_MEMBERS, *_NUMBERS)]
    + [(f"has_{terminal}", bool) for terminal in _OPTIONAL],
    align=True,
)


def make_cables(program: Program, machine: Machine) -> Plant:
    cables = np.zeros(len(program.axes), _CABLE)
    for cable, axis in zip(cables, program.axes, strict=True):
        for member in _IO_MEMBERS:
            cable[member] = program.cell(f"{axis}.Io.{member}").offset
        for terminal in _OPTIONAL:
            cable[f"has_{terminal}"] = terminal in machine.axis_wiring(axis).pins
    cables["clock_hz"] = machine.clock_hz
    cables["tick_cycles"] = tick_cycles(machine.clock_hz)
    cables["train_cycles"] = train_cycles(machine.clock_hz)
    return cables


@inline
def _put_word(memory: Any, offset: int, value: int) -> None:
    memory[offset], memory[offset + 1] = value & 0xFF, (value >> 8) & 0xFF


@inline
def _word(memory: Any, offset: int) -> int:
    return int(memory[offset]) + 256 * int(memory[offset + 1])


@inner
def send_steps(memory: Any, axis: Record, cable: Record) -> None:
    """The last tick's steps, timed as the firmware times them."""
    steps = (_word(memory, cable.Steps) ^ 0x8000) - 0x8000
    if not steps:
        return
    period = min(cable.train_cycles // abs(steps), LONGEST_PULSE)
    high, low = (period - period // 2) / cable.clock_hz, period // 2 / cable.clock_hz
    turned = (steps < 0) != axis.reverse
    take_pulses(axis, steps, high, low, low if turned else np.inf)
    _put_word(memory, cable.Steps, 0)
    memory[cable.Reverse] = steps < 0


@inner
def read_inputs(memory: Any, axis: Record, cable: Record) -> None:
    _put_word(memory, cable.Count, (axis.count - cable.zero) * cable.has_encoder_a)
    _put_word(memory, cable.IndexCount, (axis.index_count - cable.zero) * cable.has_index)
    _put_word(memory, cable.ProbeCount, (axis.probe_count - cable.zero) * cable.has_probe)
    memory[cable.IndexSeen] = axis.index_pulses != cable.index_pulses and cable.has_index
    memory[cable.ProbeSeen] = axis.probe_pulses != cable.probe_pulses and cable.has_probe
    cable.index_pulses, cable.probe_pulses = axis.index_pulses, axis.probe_pulses
    memory[cable.Home] = axis.home and cable.has_home
    memory[cable.Alarm] = axis.alarm and cable.has_alarm
    memory[cable.Release] = axis.release and cable.has_release
    if cable.has_limit1_negative:  # all four, or none
        memory[cable.Limit1Negative] = axis.limit1_negative
        memory[cable.Limit1Positive] = axis.limit1_positive
        memory[cable.Limit2Negative] = axis.limit2_negative
        memory[cable.Limit2Positive] = axis.limit2_positive


@inner
def write_outputs(memory: Any, axis: Record, cable: Record) -> None:
    duty = _word(memory, cable.Duty) + 65536 * _word(memory, cable.Duty + 2)
    axis.duty = min(duty, cable.tick_cycles) / cable.tick_cycles
    axis.reverse = memory[cable.Reverse] != 0
    axis.enable = memory[cable.Enable] != 0
    axis.brake_open = memory[cable.BrakeOpen] != 0 or not cable.has_brake
