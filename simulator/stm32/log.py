"""A log of executed instructions, made by stepping the core. Stepping changes no timing."""

from __future__ import annotations

from typing import Annotated

from simulator.cortexm import Core
from simulator.cortexm.records import layout
from simulator.jit import inline

LOG_LENGTH = 2000


class Executed:
    address: int
    cycles: int  # with any exception entry before it or return after it, and without sleep
    ended: int  # the cycle count since reset
    in_handler: bool


class Log:
    on: bool
    length: int
    # The core's counts before the step
    cycle: int
    instructions: int
    thread_cycles: int
    thread_instructions: int
    rows: Annotated[list[Executed], LOG_LENGTH]


LOG = layout(Log)


@inline
def before_step(log: Log, core: Core) -> None:
    """Stops the core after its next instruction, however many runs it takes to get there."""
    core.until_instruction = core.instructions + 1
    if core.instructions != log.instructions:
        log.cycle, log.instructions = core.cycle, core.instructions
        log.thread_cycles, log.thread_instructions = core.thread_cycles, core.thread_instructions


@inline
def after_step(log: Log, core: Core) -> None:
    if core.instructions > log.instructions:
        row = log.rows[log.length]
        row.address, row.ended = core.current, core.cycle
        row.in_handler = core.thread_instructions == log.thread_instructions
        in_thread = core.thread_cycles - log.thread_cycles
        row.cycles = core.cycle - log.cycle if row.in_handler else in_thread
        log.length += 1
