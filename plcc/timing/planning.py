"""Whether a scan leaves time to plan moves. That has no bound, so this goes by measurement."""

from __future__ import annotations

import math

from plcc.backend.firmware.tables import MAX_SCAN_US
from plcc.binary.program import Program
from plcc.diagnostics import Code, Diagnostic, Place
from plcc.machine import Machine

PLANNING_CYCLES = 200_000  # for one axis; above the most that benchmarks/motion.py has seen


def uses(program: Program, *routines: str) -> bool:
    return any(each.in_library and each.name in routines for each in program.sections)


def planning_problems(program: Program, machine: Machine) -> list[Diagnostic]:
    """An error if one move does not fit. Several may never start together, so they only warn."""
    one_ms = PLANNING_CYCLES * 1000 / machine.clock_hz
    all_ms, allowed_ms = one_ms * len(program.axes), min(program.period_us, MAX_SCAN_US) / 1000
    if all_ms <= allowed_ms or not uses(program, "MOVE_PLAN"):
        return []
    remedy = f"make every task's interval a multiple of T#{math.ceil(all_ms)}ms"
    if all_ms > MAX_SCAN_US / 1000:
        remedy = "raise clock_mhz in machine.toml, or use fewer axes"
    on = f"on {machine.board.name}, and the PLC stops if a scan takes over {allowed_ms:g} ms"
    if one_ms > allowed_ms:
        cause = f"planning a move can take {one_ms:.1f} ms {on}"
        return [Diagnostic(Code.TOO_SLOW, Place(), cause, remedy)]
    cause = f"a scan that plans a move for each axis can take {all_ms:.1f} ms {on}"
    return [Diagnostic(Code.TOO_SLOW, Place(), cause, remedy, "warning")]
