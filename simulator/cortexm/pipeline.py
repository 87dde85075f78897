"""When instructions run: the three stages fetch, decode and execute, as timestamps.

Each instruction is decoded once its words have arrived and the one before has started, and starts
once it is decoded and the one before has ended. Cycles count from that end. These rules see only
the instruction and its outcome. docs/simulator.md gives them as a table.
"""

from __future__ import annotations

from simulator.cortexm import fetch
from simulator.cortexm.outcome import BRANCHES, BUS, IN_IT_BLOCK, NEXT_SHIFT, PASSES, WORK
from simulator.cortexm.state import PERIPHERALS, SRAM, SYSTEM, Pipeline
from simulator.jit import inline, inner
from simulator.thumb.bits import bit_length
from simulator.thumb.bounds import BRIDGE_CYCLES
from simulator.thumb.instruction import ALWAYS, LR, PC, ZERO, Instruction, Op

REFILL_CYCLES = fetch.LATENCY + 1  # from the request of a branch's target until it executes

# What an instruction shares its last cycle with.
_NOTHING, _NOP, _ACCESS, _ACCUMULATE = range(4)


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
def _use_bus(pipe: Pipeline, bus: int, start: int, transfers: int, stores: bool) -> None:
    """An address cycle, then a data cycle for each transfer."""
    waits = 0
    if start < pipe.data_free:
        start += bus != pipe.bus
        waits = int(bus == pipe.bus and pipe.op == Op.STORE and not stores)  # a read after a write
    pipe.window = start + transfers
    if bus == pipe.pc & BUS == SRAM:
        pipe.window = fetch.share_sram(pipe.fetch, start + waits, transfers, stores) - waits
    elif bus == pipe.pc & BUS:
        waits = fetch.share_flash(pipe.fetch, start, transfers) - pipe.window
    elif bus < SRAM:
        waits = transfers * pipe.wait_states
    elif bus == PERIPHERALS and not stores:
        waits += transfers * BRIDGE_CYCLES
    pipe.bus, pipe.data_free = bus, pipe.window + waits + 1


@inner
def _time_access(pipe: Pipeline, inst: Instruction, outcome: int, start: int) -> int:
    """The cycle at which a load or store ends."""
    op = inst.op
    stores = op == Op.STORE or op == Op.STORE_DUAL or op == Op.STORE_MULTIPLE
    _use_bus(pipe, outcome & BUS, start, outcome & WORK, stores)
    # Loaded data is forwarded to the next address, unless writeback has taken that path.
    pipe.late = 0
    if op == Op.LOAD:
        pipe.shares, pipe.late = _ACCESS, inst.writeback << inst.d
    elif op == Op.STORE:
        if inst.m == ZERO and pipe.bus != SYSTEM:
            pipe.late = inst.writes
            return pipe.data_free - 1  # the write buffer takes the last transfer
        pipe.shares = _NOP
    elif op == Op.LOAD_DUAL:
        pipe.late = inst.writeback << inst.a
    elif op == Op.LOAD_MULTIPLE and (inst.writeback or inst.length == 2):
        pipe.late = 1 << bit_length(inst.registers & 0xFFFF) - 1
    return pipe.data_free


@inline
def _execute(pipe: Pipeline, inst: Instruction, outcome: int, start: int) -> int:
    """The cycle at which `inst` ends."""
    op, passes, end = inst.op, outcome & PASSES, start + 1
    if pipe.single_access and (op == Op.NOP or outcome & (IN_IT_BLOCK | PASSES) == IN_IT_BLOCK):
        pipe.prefetch_free = end  # it looks like a part of that access
    writes = inst.writes if passes else 0
    pipe.shares, pipe.late = _NOTHING, writes
    if passes and inst.addressing:
        end = pipe.prefetch_free = _time_access(pipe, inst, outcome, start)
    elif outcome & WORK:
        end = pipe.prefetch_free = start + (outcome & WORK)
        if op == Op.MULL or op == Op.MLAL:
            pipe.late = 1 << inst.a  # the low word is written a cycle sooner
        if op == Op.MULL:
            pipe.shares, pipe.window = _ACCUMULATE, end - 1
    pipe.op = op if passes else Op.NOP.value
    pipe.writes, pipe.sets_flags = writes, inst.sets_flags != 0
    pipe.single_access = op == Op.LOAD or op == Op.STORE
    plain = not (inst.addressing or inst.writes >> PC or op == Op.CPS or op == Op.MUL)
    pipe.takes_it = inst.length == 2 and plain and not outcome & IN_IT_BLOCK
    return end


@inline
def _refill(pipe: Pipeline, inst: Instruction, target: int, request: int) -> None:
    fetch.restart(pipe.fetch, target, request, pipe.wait_states)
    # A branch that waited behind a slow instruction holds its place in the queue until it ends.
    pipe.decode_free = pipe.started + 1
    fetch.hold_place(pipe.fetch, pipe.decode_free)
    pipe.shares, pipe.late = _NOTHING, 0
    if not inst.addressing:
        pipe.writes = 0  # a return may follow a call at once


@inner
def _issue(pipe: Pipeline, inst: Instruction, outcome: int) -> int:
    """The cycle at which `inst` ends, or at which the target of its branch is due."""
    op, passes = inst.op, outcome & PASSES != 0
    ready = fetch.arrival(pipe.fetch, pipe.pc, inst.length)
    ends_word = (pipe.pc & 2) + inst.length >= 4
    if op == Op.IT and pipe.takes_it and ready < pipe.started:  # it folds, and takes no cycle
        if ends_word:
            fetch.request_next(pipe.fetch, pipe.started)
        pipe.takes_it, pipe.sets_flags = False, True
        return 0

    # Its place in the queue is filled while it is decoded, if it seems about to start.
    decoded = max(ready, pipe.decode_free)
    room = max(decoded, pipe.prefetch_free)
    if inst.addressing & pipe.late and (passes or pipe.sets_flags):
        room += decoded < pipe.prefetch_free
        decoded = max(decoded, 0)
    if pipe.op == Op.MUL and pipe.sets_flags and op == Op.B and inst.condition != ALWAYS:
        decoded = max(decoded, 0)
    start = entered = max(decoded + 1, 0)
    skipped = outcome & IN_IT_BLOCK != 0 and not passes
    if decoded < pipe.window and _overlaps(pipe, inst, passes, skipped):
        start, entered = -1, pipe.window
    if ends_word:
        fetch.request_next(pipe.fetch, min(room, entered))
    pipe.started = pipe.decode_free = entered

    forwards = inst.writes >> PC != 0 and _forwards_target(pipe, inst)
    late = inst.addressing != 0 or op == Op.ADD
    if forwards and not passes:
        fetch.fetch_in_vain(pipe.fetch, decoded)
    elif late and outcome & BRANCHES:
        fetch.cancel(pipe.fetch, start)
    end = _execute(pipe, inst, outcome, start)
    if not outcome & BRANCHES:
        return end + (late and passes and inst.writes >> PC != 0)  # a return from an exception
    request = decoded if forwards else end + (op == Op.TABLE_BRANCH) if late else start
    _refill(pipe, inst, outcome >> NEXT_SHIFT & ~1, request)
    return max(end, request + REFILL_CYCLES)


@inner
def advance(pipe: Pipeline, inst: Instruction, outcome: int) -> int:
    """Move on past `inst`, and return the cycles that it adds."""
    cycles = _issue(pipe, inst, outcome)
    pipe.pc = outcome >> NEXT_SHIFT & ~1
    # What ended before this instruction started is forgotten, so that states come round again.
    queue, past = pipe.fetch, pipe.started
    if pipe.data_free <= past:
        pipe.bus = 0
    for slot in range(3):
        queue.words[slot] -= cycles
    queue.bus_free = max(queue.bus_free, past - queue.wait_states) - cycles
    queue.sram_free = max(queue.sram_free, past) - cycles
    pipe.prefetch_free = max(pipe.prefetch_free, past) - cycles
    pipe.data_free = max(pipe.data_free, past) - cycles
    pipe.window = max(pipe.window, past) - cycles
    pipe.decode_free -= cycles
    pipe.started -= cycles
    return cycles


@inline
def begin(pipe: Pipeline, address: int, wait_states: int) -> None:
    """Fill a pipeline of zeros so that the instruction at `address` is due."""
    pipe.pc, pipe.wait_states = address, wait_states
    pipe.started = pipe.decode_free = pipe.prefetch_free = pipe.fetch.bus_free = -REFILL_CYCLES
    fetch.restart(pipe.fetch, address, -REFILL_CYCLES, wait_states)
