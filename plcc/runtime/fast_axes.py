"""The fast engine for a program with axes: scans, servo ticks and physics in one jitted loop."""

from __future__ import annotations

from typing import Any

import numpy as np

from plcc.backend.firmware import StopReason
from plcc.backend.firmware.tables import MAX_SCAN_US, WATCHDOG_COUNT_US, watchdog_counts
from plcc.binary.program import Program
from plcc.cache import first_use
from plcc.diagnostics import Code, Diagnostic
from plcc.machine import Machine
from plcc.runtime.fast import NONE, PLC_FAULT, Ending, FastEngine
from plcc.runtime.fast_cables import make_cables, read_inputs, send_steps, write_outputs
from plcc.runtime.plant import Plant, come_to_rest
from plcc.runtime.stopping import explain_stop
from simulator.jit import announcing, call, inner, jit
from simulator.plant import TICK, Fault, advance, any_has, take_fault

SCAN_OVERRUN, SERVO_FAULT = StopReason.SCAN_OVERRUN.value, StopReason.SERVO_FAULT.value
WATCHDOG = StopReason.WATCHDOG.value


class FastAxesEngine(FastEngine):
    def __init__(self, program: Program, machine: Machine, plant: Plant) -> None:
        super().__init__(program)
        self._machine, self._plant, self._cables = machine, plant, make_cables(program, machine)
        self._rig = (np.frombuffer(self.memory, np.uint8), plant, self._cables)
        self._scan, self._servo, self._exchange = (
            self.code.address(f"plc_{name}") for name in ("scan", "servo", "exchange")
        )
        self._state += (each.view(np.uint8).data for each in (plant, self._cables))
        self._ticks = program.period_us // 1000
        self._powered_up = False

    def restart(self) -> None:
        super().restart()
        self._cables["zero"] = self._plant["count"]  # as a timer's count after a reset
        self._powered_up = False

    def scan(self, count: int) -> None:
        if count > 0 and not (self._powered_up or self.stopped):
            reason, site = self._power_up()
            self.stopped = self._stop(reason, site) if reason else None
        super().scan(count)

    def _run(self, count: int) -> Ending:
        return _run_scans(*self._rig, self._scan, self._servo, self._exchange, self._ticks, count)

    def _power_up(self) -> Ending:
        """Only at the first scan, so that an axis can be placed first."""
        self._powered_up = True
        with announcing(lambda: first_use("Compiling the axis simulator")):
            self._run(0)
            return _tick(*self._rig, self._servo, self._exchange)

    def _stop(self, reason: int, site: int) -> Diagnostic:
        """As the firmware does it."""
        fault = explain_stop(StopReason(reason), site, self.program, self._machine)
        ending = reason
        if reason in (PLC_FAULT, SCAN_OVERRUN, StopReason.COMMAND):
            ending = self._stop_axes(hung=fault.code is Code.OVERRUN)
        if ending == WATCHDOG:  # the drives run on as they were until it bites
            ticks = watchdog_counts(self.program) * WATCHDOG_COUNT_US // 1000 - 1
            for axis in self._plant:
                advance(axis, ticks * TICK)
        self._turn_off()
        _write_outputs(*self._rig)
        come_to_rest(self._plant)
        return fault

    def _stop_axes(self, hung: bool) -> int:
        """Returns what else went wrong on the way, if anything."""
        unnoticed = min(self._ticks, MAX_SCAN_US // 1000) - 1 if hung else 0
        memory, ending = self._rig[0], NONE
        while not ending and (unnoticed > 0 or self._plant["enable"].any()):
            memory[self._cables["Halt"]] = unnoticed <= 0
            unnoticed -= 1
            ending, _ = _pass_tick(*self._rig, self._servo, 0)
        return ending


@jit(_nrt=False, error_model="numpy")
def _write_outputs(memory: Any, plant: Plant, cables: Plant) -> None:
    for index in range(len(plant)):
        write_outputs(memory, plant[index], cables[index])


@jit(_nrt=False)
def _tick(memory: Any, plant: Plant, cables: Plant, servo: int, exchange: int) -> Ending:
    """What the chip does in its tick interrupt. `exchange` is 0 unless it releases a scan."""
    for index in range(len(plant)):
        send_steps(memory, plant[index], cables[index])
        read_inputs(memory, plant[index], cables[index])
    site = call(servo)
    if exchange and not site:
        site = call(exchange)
    if site:
        return SERVO_FAULT, site
    _write_outputs(memory, plant, cables)
    return NONE, site


@inner
def _advance(plant: Plant) -> None:
    for index in range(len(plant)):
        advance(plant[index], TICK)


@jit(_nrt=False)
def _pass_tick(memory: Any, plant: Plant, cables: Plant, servo: int, exchange: int) -> Ending:
    _advance(plant)
    while take_fault(plant, Fault.LATE_TICK):
        _advance(plant)
    if any_has(plant, Fault.FIRMWARE_HUNG):
        return WATCHDOG, 0
    reason, site = _tick(memory, plant, cables, servo, exchange)
    return reason, int(site)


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
) -> Ending:
    for _ in range(count):
        if any_has(plant, Fault.PROGRAM_HUNG):
            return SCAN_OVERRUN, 0
        site = call(scan)
        if site:
            return PLC_FAULT, site
        for tick in range(ticks):
            ending = _pass_tick(memory, plant, cables, servo, exchange * (tick == ticks - 1))
            if ending[0]:
                return ending
    return NONE, 0
