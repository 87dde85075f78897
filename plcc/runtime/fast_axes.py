"""The fast engine for a program with axes: scans, servo ticks and physics in one jitted loop."""

from __future__ import annotations

from typing import Any

import numpy as np

from plcc.binary.program import Program
from plcc.cache import first_use
from plcc.diagnostics import PlccError
from plcc.machine import Machine
from plcc.runtime.axis import Plant
from plcc.runtime.fast import FastEngine
from simulator.jit import announcing, call, inner, jit
from simulator.plant import Record, advance
from simulator.plant.record import TICK

_IO_MEMBERS = (
    *("Count", "IndexCount", "IndexSeen", "ProbeCount", "ProbeSeen", "Home", "Release", "Alarm"),
    *("Limit1Negative", "Limit1Positive", "Limit2Negative", "Limit2Positive"),
    *("Duty", "Reverse", "Enable", "BrakeOpen"),
)
_OPTIONAL = ("brake", "release", "alarm", "home", "index", "probe")
# Stands in for an axis's pins and timers. Each member of its Io has its offset in PLC memory here.
_CABLE = np.dtype(
    [(name, np.int64) for name in (*_IO_MEMBERS, "pwm_period", "index_pulses", "probe_pulses")]
    + [(f"has_{terminal}", bool) for terminal in _OPTIONAL],
    align=True,
)


class FastAxesEngine(FastEngine):
    def __init__(self, program: Program, machine: Machine, plant: Plant) -> None:
        super().__init__(program)
        cables = np.zeros(len(plant), _CABLE)
        for cable, axis in zip(cables, program.axes, strict=True):
            for member in _IO_MEMBERS:
                cable[member] = program.cell(f"{axis}.Io.{member}").offset
            for terminal in _OPTIONAL:
                cable[f"has_{terminal}"] = terminal in machine.axis_wiring(axis).pins
            cable["pwm_period"] = machine.pwm_period
        self._rig = (np.frombuffer(self.memory, np.uint8), plant, cables)
        self._entries = [self.code.address(f"plc_{name}") for name in ("scan", "servo", "exchange")]
        self._ticks = program.period_us // 1000
        self._powered_up = False

    def scan(self, count: int) -> None:
        try:
            super().scan(count)
        except PlccError:
            _write_outputs(*self._rig)
            raise

    def _run(self, count: int) -> int:
        scan, servo, exchange = self._entries
        if not self._powered_up:  # only now, so that an axis can be placed first
            self._powered_up = True
            with announcing(lambda: first_use("Compiling the axis simulator")):
                _run_scans(*self._rig, scan, servo, exchange, self._ticks, 0)
                if site := _tick(*self._rig, servo, exchange, True):
                    return site
        return _run_scans(*self._rig, scan, servo, exchange, self._ticks, count)


@inner
def _put_word(memory: Any, offset: int, value: int) -> None:
    memory[offset], memory[offset + 1] = value & 0xFF, (value >> 8) & 0xFF


@inner
def _read_inputs(memory: Any, axis: Record, cable: Record) -> None:
    _put_word(memory, cable.Count, axis.count)
    _put_word(memory, cable.IndexCount, axis.index_count * cable.has_index)
    _put_word(memory, cable.ProbeCount, axis.probe_count * cable.has_probe)
    memory[cable.IndexSeen] = axis.index_pulses != cable.index_pulses and cable.has_index
    memory[cable.ProbeSeen] = axis.probe_pulses != cable.probe_pulses and cable.has_probe
    cable.index_pulses, cable.probe_pulses = axis.index_pulses, axis.probe_pulses
    memory[cable.Home] = axis.home and cable.has_home
    memory[cable.Alarm] = axis.alarm and cable.has_alarm
    memory[cable.Release] = axis.release and cable.has_release
    memory[cable.Limit1Negative] = axis.limit1_negative
    memory[cable.Limit1Positive] = axis.limit1_positive
    memory[cable.Limit2Negative] = axis.limit2_negative
    memory[cable.Limit2Positive] = axis.limit2_positive


@jit(_nrt=False, error_model="numpy")
def _write_outputs(memory: Any, plant: Plant, cables: Plant) -> None:
    for index in range(len(plant)):
        axis, cable = plant[index], cables[index]
        duty = memory[cable.Duty] + 256 * memory[cable.Duty + 1]
        axis.duty = min(duty, cable.pwm_period) / cable.pwm_period
        axis.reverse = memory[cable.Reverse] != 0
        axis.enable = memory[cable.Enable] != 0
        axis.brake_open = memory[cable.BrakeOpen] != 0 or not cable.has_brake


@jit(_nrt=False)
def _tick(memory: Any, plant: Plant, cables: Plant, servo: int, exchange: int, last: bool) -> int:
    """What the chip does in its tick interrupt. `last` is the tick that releases a scan."""
    for index in range(len(plant)):
        _read_inputs(memory, plant[index], cables[index])
    site = call(servo)
    if last and not site:
        site = call(exchange)
    _write_outputs(memory, plant, cables)
    return site


@jit(_nrt=False)
def _run_scans(
    memory: Any,
    plant: Plant,
    cables: Plant,
    scan: int,
    servo: int,
    exchange: int,
    ticks: int,
    count: int,
) -> int:
    for _ in range(count):
        site = call(scan)
        if site:
            return site
        for tick in range(ticks):
            for axis in plant:
                advance(axis, TICK)
            site = _tick(memory, plant, cables, servo, exchange, tick == ticks - 1)
            if site:
                return site
    return 0
