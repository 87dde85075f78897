"""When instructions run: the three stages fetch, decode and execute, as timestamps.

`core.cycle` is the cycle at which the execute stage is next free.
"""

from __future__ import annotations

from simulator.cortexm.bits import bit_length
from simulator.cortexm.execute import data_address
from simulator.cortexm.fetch import LATENCY, arrival, occupy_bus, request_next, restart
from simulator.cortexm.instruction import LR, PC, SP, ZERO, Instruction, Op
from simulator.cortexm.latency import divide_cycles, long_multiply_cycles
from simulator.cortexm.state import PERIPHERALS, SRAM, SYSTEM, Core
from simulator.jit import inline

ENTRY_CYCLES, TAIL_CHAIN_CYCLES, RETURN_CYCLES = 12, 6, 9
REFILL_CYCLES = LATENCY + 1

_NOTHING, _NOP, _SKIPPED, _STORE, _LOAD, _OTHER = 0, 1, 2, 4, 8, 16


@inline
def issue(core: Core, inst: Instruction, passes: bool) -> None:
    """Account for the instruction at `core.pc`, before it changes any register."""
    pipe, op = core.pipeline, inst.op
    fetch = pipe.fetch
    free = core.cycle
    ready = arrival(fetch, core.pc, inst.length)
    if op == Op.IT and pipe.takes_it and ready < free - 1:
        if core.pc & 2:
            request_next(fetch, pipe.started - 1, core.wait_states)
        pipe.takes_it = False
        return
    decoded = max(ready, pipe.started)
    cycles, late, shares, bus, kind = 1, inst.writes + 0, _NOTHING, 0, _OTHER
    if not passes and core.it_state:
        kind, late = _SKIPPED, 0
    elif op == Op.NOP:
        kind = _NOP
    elif inst.addressing:
        address = data_address(core, inst)
        bus = address >> 29
        if inst.addressing & pipe.late:
            decoded = max(decoded, free)
        late = 0
        if op >= Op.LOAD_DUAL:
            cycles = 1 + inst.size // 4
            kind = _OTHER if op == Op.STORE_DUAL or op == Op.STORE_MULTIPLE else _NOTHING
            if op == Op.LOAD_MULTIPLE and (inst.writeback or inst.length == 2):
                late = 1 << bit_length(inst.registers & 0xFFFF) - 1
        else:
            cycles = 2
            if address & inst.size - 1:
                cycles += 2 if inst.size == 4 and address & 1 else 1
            simple = not inst.writeback and not inst.addressing & pipe.writes and bus == pipe.bus
            if op == Op.STORE:
                kind = _STORE if simple else _OTHER
                shares = _NOP if inst.m != ZERO else _NOP | _SKIPPED | _OTHER | _STORE
            else:
                kind = _LOAD if simple and op == Op.LOAD else _NOTHING
                shares = _NOP | _SKIPPED | _STORE | _LOAD
                if inst.writeback:
                    late = 1 << inst.d
    elif op == Op.MLA or op == Op.MLS:
        cycles = 2
    elif op == Op.MULL or op == Op.MLAL:
        cycles = long_multiply_cycles(core.r[inst.n], core.r[inst.m], inst.signed, op == Op.MLAL)
        late = 1 << inst.a
    elif op == Op.DIV:
        cycles = divide_cycles(core.r[inst.n], core.r[inst.m], inst.signed)
    started = max(decoded + 1, free - 1 if kind & pipe.shares else free)
    if (core.pc & 2) + inst.length >= 4:
        request_next(fetch, started - 1, core.wait_states)
    if inst.addressing and passes and bus == 0:
        cycles += (cycles - 1) * core.wait_states
        occupy_bus(fetch, started, cycles - 1)
    if op == Op.B and not passes:
        occupy_bus(fetch, decoded, 1)
    if (op == Op.BX or op == Op.ORR) and inst.m == LR and pipe.writes >> LR & 1:
        decoded = started
    core.cycle = started + cycles
    pipe.decoded, pipe.started, pipe.op, pipe.late = decoded, started, op, late
    pipe.writes = inst.writes if passes and op != Op.B and op != Op.BX else 0
    pipe.shares, pipe.bus = shares, bus
    pipe.takes_it = (
        inst.length == 2
        and not inst.addressing
        and not inst.writes & (1 << SP | 1 << PC)
        and op != Op.CPS
        and not core.it_state
    )


@inline
def branch(core: Core, inst: Instruction) -> None:
    """The instruction just issued has branched to `core.pc`."""
    pipe, op = core.pipeline, inst.op
    if op == Op.B or ((op == Op.BX or op == Op.ORR) and inst.m == LR):
        request = pipe.decoded
    elif op == Op.TABLE_BRANCH:
        request = core.cycle + 1
    elif inst.addressing or op == Op.ADD:
        request = core.cycle
    else:
        request = pipe.started
    restart(pipe.fetch, core.pc, request, core.wait_states)
    core.cycle = max(core.cycle, request + REFILL_CYCLES)
    pipe.shares = _NOTHING


@inline
def divert(core: Core, cycles: int) -> None:
    """Execution goes on at `core.pc` after `cycles`, as for an exception."""
    pipe = core.pipeline
    core.cycle += cycles
    restart(pipe.fetch, core.pc, core.cycle - REFILL_CYCLES, core.wait_states)
    pipe.shares, pipe.late, pipe.writes, pipe.takes_it = _NOTHING, 0, 0, False
