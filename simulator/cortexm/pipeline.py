"""When instructions run: the three stages fetch, decode and execute, as timestamps.

Each instruction is decoded once its words have arrived and the one before has started, and starts
once it is decoded and the one before has ended. `core.cycle` is the cycle at which that one ends.
This module reads registers and changes none. docs/simulator.md gives the rules as a table.
"""

from __future__ import annotations

from simulator.cortexm.execute import data_address
from simulator.cortexm.fetch import LATENCY, arrival, occupy_bus, request_next, restart
from simulator.cortexm.latency import divide_cycles, long_multiply_cycles
from simulator.cortexm.state import FLASH, PERIPHERALS, Core, Pipeline
from simulator.jit import inline
from simulator.thumb.bits import bit_length
from simulator.thumb.bounds import BRIDGE_CYCLES
from simulator.thumb.instruction import ALWAYS, LR, PC, SP, ZERO, Instruction, Op

REFILL_CYCLES = LATENCY + 1  # from the request of a branch's target until it executes

# What an instruction shares its last cycle with.
_NOTHING, _NOP, _ACCESS, _ACCUMULATE = range(4)

_BUS_SHIFT = 29  # each 512 MB of the address map is on a bus of its own


@inline
def _overlaps(pipe: Pipeline, inst: Instruction, passes: bool, skipped: bool) -> bool:
    """Whether `inst` may start in the last cycle of the instruction before."""
    if pipe.shares == _NOTHING:
        return False
    if pipe.shares == _ACCUMULATE:
        factors = 1 << inst.n | 1 << inst.m
        return inst.op == Op.MLA and passes and pipe.late & 1 << inst.a & ~factors != 0
    if inst.op == Op.NOP or pipe.shares == _NOP:
        return inst.op == Op.NOP
    single = inst.op == Op.LOAD or inst.op == Op.STORE
    return skipped or (single and not inst.writeback and not inst.addressing & pipe.writes)


@inline
def _forwards_target(pipe: Pipeline, inst: Instruction) -> bool:
    """Whether a branch knows its target in the decode stage, and so fetches it on the chance."""
    if inst.op == Op.BX or inst.op == Op.ORR:
        return inst.m == LR and not pipe.writes >> LR & 1
    return inst.op == Op.B


@inline
def _time_access(core: Core, inst: Instruction, start: int) -> int:
    """The cycle at which a load or store ends: an address cycle, then one for each transfer."""
    pipe, op = core.pipeline, inst.op
    address = data_address(core, inst)
    bus = address >> _BUS_SHIFT
    stores = op == Op.STORE or op == Op.STORE_DUAL or op == Op.STORE_MULTIPLE
    if start < pipe.data_free:
        # Only a store may follow a buffered store on its heels, and only without writeback.
        behind_store = pipe.op == Op.STORE and (not stores or pipe.writes != 0)
        start += bus != pipe.bus or behind_store
    if op >= Op.LOAD_DUAL:
        transfers = inst.size >> 2
    elif address & inst.size - 1:
        transfers = 3 if inst.size == 4 and address & 1 else 2
    else:
        transfers = 1
    if bus == FLASH >> _BUS_SHIFT:
        transfers *= 1 + core.wait_states
    elif bus == PERIPHERALS >> _BUS_SHIFT and not stores:
        transfers *= 1 + BRIDGE_CYCLES
    if bus == core.pc >> _BUS_SHIFT:
        occupy_bus(pipe.fetch, start, transfers)
    pipe.bus, pipe.data_free = bus, start + 1 + transfers

    # Loaded data is forwarded to the next address, unless writeback has taken that path.
    pipe.late = 0
    if op == Op.LOAD:
        pipe.shares, pipe.late = _ACCESS, inst.writeback << inst.d
    elif op == Op.STORE:
        if inst.m == ZERO:
            return pipe.data_free - 1  # the write buffer takes the last transfer
        pipe.shares = _NOP
    elif op == Op.LOAD_DUAL:
        pipe.late = inst.writeback << inst.a
    elif op == Op.LOAD_MULTIPLE and (inst.writeback or inst.length == 2):
        pipe.late = 1 << bit_length(inst.registers & 0xFFFF) - 1
    return pipe.data_free


@inline
def _time_arithmetic(core: Core, inst: Instruction) -> int:
    """The cycles of a multiply or divide other than MUL."""
    op, n, m = inst.op, core.r[inst.n], core.r[inst.m]
    if op == Op.DIV:
        return divide_cycles(n, m, inst.signed)
    if op <= Op.MLS:
        return 2
    core.pipeline.late = 1 << inst.a  # the low word is written a cycle sooner
    core.pipeline.shares = _ACCUMULATE if op == Op.MULL else _NOTHING
    return long_multiply_cycles(n, m, inst.signed, op == Op.MLAL)


@inline
def issue(core: Core, inst: Instruction, passes: bool) -> None:
    """Account for the instruction at `core.pc`, before it changes any register."""
    pipe, op, in_it_block = core.pipeline, inst.op, core.it_state != 0
    ready = arrival(pipe.fetch, core.pc, inst.length)
    ends_word = (core.pc & 2) + inst.length >= 4
    if op == Op.IT and pipe.takes_it and ready < pipe.started:  # it folds, and takes no cycle
        if ends_word:
            request_next(pipe.fetch, pipe.room)
        pipe.takes_it, pipe.sets_flags = False, True
        return

    decoded = max(ready, pipe.decode_free)
    room = max(decoded, pipe.prefetch_free)
    if inst.addressing & pipe.late and (passes or pipe.sets_flags):
        decoded = max(decoded, core.cycle)
    if pipe.op == Op.MUL and pipe.sets_flags and op == Op.B and inst.condition != ALWAYS:
        decoded = max(decoded, core.cycle)
    start = max(decoded + 1, core.cycle - _overlaps(pipe, inst, passes, in_it_block and not passes))
    pipe.room = min(room, start)
    if ends_word:
        request_next(pipe.fetch, pipe.room)

    pipe.target_known = start
    if inst.writes >> PC and _forwards_target(pipe, inst):
        pipe.target_known = decoded
        if not passes:
            occupy_bus(pipe.fetch, decoded, 1)

    writes = inst.writes if passes else 0
    pipe.shares, pipe.late = _NOTHING, writes
    core.cycle = start + 1
    if passes and inst.addressing:
        core.cycle = pipe.prefetch_free = _time_access(core, inst, start)
    elif passes and Op.MLA <= op <= Op.DIV:
        core.cycle = pipe.prefetch_free = start + _time_arithmetic(core, inst)

    pipe.started = pipe.decode_free = start
    pipe.op = op if passes else Op.NOP.value
    pipe.writes, pipe.sets_flags = writes, inst.sets_flags != 0
    plain = not (inst.addressing or inst.writes & (1 << SP | 1 << PC) or op == Op.CPS)
    pipe.takes_it = inst.length == 2 and plain and not in_it_block


@inline
def branch(core: Core, inst: Instruction) -> None:
    """The instruction just issued has branched to `core.pc`."""
    pipe, request = core.pipeline, core.pipeline.target_known
    if inst.addressing or inst.op == Op.ADD:
        request = core.cycle + (inst.op == Op.TABLE_BRANCH)
    restart(pipe.fetch, core.pc, request, core.wait_states)
    # A branch that waited behind a slow instruction holds its place in the queue until it ends.
    pipe.decode_free = pipe.started + 1
    pipe.fetch.third = max(pipe.fetch.third, pipe.decode_free)
    pipe.shares, pipe.late = _NOTHING, 0
    if not inst.addressing:
        pipe.writes = 0  # a return may follow a call at once
    core.cycle = max(core.cycle, request + REFILL_CYCLES)


@inline
def divert(core: Core, cycles: int) -> None:
    """Execution goes on at `core.pc` after `cycles`, as for an exception."""
    pipe = core.pipeline
    core.cycle += cycles
    restart(pipe.fetch, core.pc, core.cycle - REFILL_CYCLES, core.wait_states)
    pipe.shares, pipe.late, pipe.writes, pipe.takes_it = _NOTHING, 0, 0, False
