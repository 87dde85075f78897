"""Whether the worst scan, with the ticks that interrupt it, fits the period."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

from plcc.backend.firmware import Firmware
from plcc.backend.firmware.tables import MAX_SCAN_US, SERVO_TICK_US, table_rows, tick_us
from plcc.binary.program import Program
from plcc.diagnostics import Code, Diagnostic, Place
from plcc.machine import Machine
from plcc.machine.axis.model import PWM_HZ
from plcc.timing.bounds import Bounds, LoopTurns
from plcc.timing.origins import Origins
from plcc.timing.planning import planning_problems, uses
from simulator.thumb import max_exception_cycles

MHZ_PER_WAIT_STATE = 24  # as in clock.c. Cycles were checked against silicon with none.
COUPLED_TICK_CYCLES = 18_000  # for three axes; above the most that benchmarks/motion.py has seen
ANALOG_POLLS = 100  # as in analog.c
WAKE_CYCLES = 120  # more than scan_forever takes from its sleep to a scan, and back


def _firmware_loops(program: Program, machine: Machine) -> tuple[LoopTurns, LoopTurns]:
    """For the scan and the tick: the turns of each C function's loops, the outermost first."""
    tables = table_rows(program, machine)

    def rows(*names: str) -> int:
        return max(len(tables[name]) for name in names)

    scan: LoopTurns = {
        "pins_read": (rows("scan_inputs"),),
        "pins_write": (rows("scan_outputs"),),
        "analog_read": (rows("analog_inputs"), ANALOG_POLLS),
        **dict.fromkeys(("forces_apply", "bytes_copy"), (0,)),  # the bound is without forces
    }
    tick: LoopTurns = {
        "pins_read": (rows("axis_inputs"),),
        "pins_write": (rows("axis_outputs"),),
        "timers_read_encoders": (rows("captures", "encoders"),),
        "pulses_write_duties": (rows("pwms"), PWM_HZ * SERVO_TICK_US // 10**6),
        "pulses_send_steps": (rows("steppers"),),
    }
    return scan, tick


class Budget:
    """All in cycles. A bound is infinite where there is none."""

    def __init__(self, program: Program, machine: Machine, firmware: Firmware) -> None:
        self.program, self.machine, self.firmware = program, machine, firmware
        self.origins = Origins(program, firmware)
        self._planning = planning_problems(program, machine)
        self.mhz = machine.clock_hz // 10**6
        wait_states = (self.mhz - 1) // MHZ_PER_WAIT_STATE
        self.interpreted = "plc_interpret" in firmware.symbols
        self.estimated = wait_states > 0
        self._scan, self._tick = (
            Bounds(self.origins, wait_states, firmware.ram_bytes, loops)
            for loops in _firmware_loops(program, machine)
        )
        symbols = firmware.symbols
        self.scan = self._scan.cycles(symbols["plc_scan"])
        self.scan_with_pins = self._scan.cycles(symbols["scan_once"]) + WAKE_CYCLES
        self.tick = self._tick.cycles(symbols["scan_tick"]) + max_exception_cycles(wait_states)
        self.unbounded = list(self._scan.unbounded | self._tick.unbounded)

        self.tick_period = tick_us(program) * self.mhz
        # A period that is no whole number of ticks is sometimes cut short to one that is.
        ticks = program.period_us // tick_us(program)
        self.period = ticks * self.tick_period
        self.busy = self.scan_with_pins + ticks * self.tick
        self._ticks_allowed = min(ticks, MAX_SCAN_US // SERVO_TICK_US) if program.axes else ticks

    @cached_property
    def places(self) -> dict[Place, float]:
        """What each rung or statement can take in a scan, with the library code that it calls."""
        shares = self._scan.shares(self.firmware.symbols["plc_scan"], self.origins.places)
        return {place: cycles for place, cycles in shares.items() if place and any(place)}

    @cached_property
    def tasks(self) -> dict[str, float]:
        scan = self.firmware.symbols["plc_scan"]
        shares = self._scan.shares(scan, self.origins.tasks(scan))
        return {task.name: shares.get(task.name, 0) for task in self.program.tasks}

    def show(self, cycles: float) -> str:
        return f"{cycles:,.0f} cycles ({cycles / self.mhz:,.1f} us)"

    def warnings(self) -> Iterator[Diagnostic]:
        """What motion may need, where no bound can tell. The firmware stops a PLC that overruns."""
        if self._tick_is_in_doubt:
            cause = "the servo tick's bound, which is loose for coupled axes, is over 1 ms"
            remedy = "test it on the arm engine; if it overruns, use fewer axes"
            yield Diagnostic(Code.TOO_SLOW, Place(), cause, remedy, "warning")
        yield from (each for each in self._planning if each.severity == "warning")

    @property
    def _tick_is_in_doubt(self) -> bool:
        """The bound takes every axis to be in every group, and a slave of every other, at once."""
        coupled = uses(self.program, "GROUPS_SERVO", "SLAVES_SERVO")
        return coupled and COUPLED_TICK_CYCLES <= self.tick_period <= self.tick

    def refusals(self) -> Iterator[Diagnostic]:
        """A bound that does not fit. Code that has none is left to the firmware's own check."""
        yield from (each for each in self._planning if each.severity == "error")
        board = self.machine.board
        on = f"on {board.name} at {self.mhz} MHz{' (estimated)' * self.estimated}"
        allowed = self._ticks_allowed * self.tick_period
        tick = COUPLED_TICK_CYCLES if self._tick_is_in_doubt else self.tick
        scan = self.scan_with_pins
        if scan == math.inf and not self.interpreted:  # a part that has a bound must still fit
            scan = max(self._bounded_places.values(), default=0)
        needed = scan + self._ticks_allowed * tick
        remedies = []
        if self.mhz < board.max_clock_mhz:
            remedies.append(f"raise clock_mhz in machine.toml to {board.max_clock_mhz}")
        elif not self.estimated:
            remedies.append("use a faster board")
        if self.program.axes and self.tick_period <= tick < math.inf:
            cause = f"the servo tick can take {self.show(self.tick)} {on}, and it comes every ms"
            remedy = ", or ".join([*remedies, "use fewer axes"])
            yield Diagnostic(Code.TOO_SLOW, Place(), cause, remedy)
        elif allowed < needed < math.inf:
            cause = f"a scan with its ticks can take {self.show(needed)} {on}, "
            cause += f"and must end within {allowed / self.mhz / 1000:g} ms"
            slowest = max(self._bounded_places, key=self.places.__getitem__, default=Place())
            if any(slowest):
                cycles = self.show(self.places[slowest])
                remedies.append(f"shorten this part, which can take {cycles}")
            remedy = ", or ".join([self._longer_period(scan, tick), *remedies])
            yield Diagnostic(
                Code.TOO_SLOW, slowest, cause, f"{remedy}; plcc timing shows each part"
            )

    @property
    def _bounded_places(self) -> dict[Place, float]:
        return {place: cycles for place, cycles in self.places.items() if cycles < math.inf}

    def _longer_period(self, scan: float, tick: float) -> str:
        if self.program.axes:
            needed = scan / (self.tick_period - tick)
            if needed > MAX_SCAN_US // SERVO_TICK_US:
                return "spread the work over several scans, as axes allow no longer one"
        else:
            needed = (scan + tick) / self.mhz / 1000
        if len(self.program.tasks) > 1:  # they all run in the first scan, within their common tick
            return f"make every task's interval a multiple of T#{math.ceil(needed)}ms"
        return f"lengthen the task's interval to T#{math.ceil(needed)}ms"
