"""Remembers what `pipeline` has worked out, so that timing costs one comparison an instruction.

The cycles and the next state depend only on the state, which includes the address, and on the
outcome. Code in SRAM may change, so it is worked out each time.
"""

from __future__ import annotations

from simulator.cortexm.outcome import PASSES
from simulator.cortexm.pipeline import advance, begin
from simulator.cortexm.records import layout
from simulator.cortexm.state import SRAM, STATES, Core, Memo, Move, Pipeline
from simulator.jit import as_integers, inline, inner
from simulator.thumb.instruction import Instruction

_INTEGERS = layout(Pipeline).itemsize // 8
_MIX = 0x2545_F491_4F6C_DD1D


@inner
def _copy(source: Pipeline, target: Pipeline) -> None:
    for index in range(_INTEGERS):
        as_integers(target)[index] = as_integers(source)[index]


@inline
def _equal(first: Pipeline, second: Pipeline) -> bool:
    difference = 0
    for index in range(_INTEGERS):
        difference |= as_integers(first)[index] ^ as_integers(second)[index]
    return difference == 0


@inner
def _forget(memo: Memo) -> None:
    if memo.count:
        for slot in range(STATES):
            memo.moves[slot].outcome = memo.numbers[2 * slot] = memo.numbers[2 * slot + 1] = 0
    memo.count, memo.stale = 0, False


@inner
def _adopt(memo: Memo) -> None:
    """Make `memo.scratch` the present state. States are numbered from 1."""
    if memo.count == STATES - 1:
        _forget(memo)
    digest = 0
    for index in range(_INTEGERS):
        digest = (digest + as_integers(memo.scratch)[index]) * _MIX
    slot = digest >> 40 & 2 * STATES - 1
    while memo.numbers[slot] and not _equal(memo.states[memo.numbers[slot]], memo.scratch):
        slot = slot + 1 & 2 * STATES - 1
    if not memo.numbers[slot]:
        memo.count = memo.numbers[slot] = memo.count + 1
        _copy(memo.scratch, memo.states[memo.count])
        memo.latest[2 * memo.count].outcome = memo.latest[2 * memo.count + 1].outcome = 0
    memo.state = memo.numbers[slot]


@inner
def _look_up(memo: Memo, latest: Move, inst: Instruction, outcome: int) -> int:
    source = memo.state
    move = memo.moves[(outcome + (source << 9)) * _MIX >> 40 & STATES - 1]
    if move.outcome != outcome or move.source != source:
        _copy(memo.states[source], memo.scratch)
        lasting = memo.scratch.pc < SRAM and memo.count < STATES - 1
        cycles = advance(memo.scratch, inst, outcome)
        _adopt(memo)
        if not lasting:
            return cycles
        move.outcome, move.source, move.state, move.cycles = outcome, source, memo.state, cycles
    latest.outcome, latest.state, latest.cycles = outcome, move.state, move.cycles
    memo.state = move.state
    return move.cycles


@inline
def cycles_of(memo: Memo, inst: Instruction, outcome: int) -> int:
    """Move the pipeline on past `inst`, and return the cycles that it adds."""
    latest = memo.latest[2 * memo.state + (outcome & PASSES != 0)]
    if latest.outcome != outcome:
        return _look_up(memo, latest, inst, outcome)
    memo.state = latest.state
    return latest.cycles


@inner
def divert(core: Core, cycles: int) -> None:
    """Execution goes on at `core.pc` after `cycles`, as for an exception."""
    memo = core.memo
    _copy(memo.states[0], memo.scratch)
    begin(memo.scratch, core.pc, core.wait_states)
    _adopt(memo)
    core.cycle += cycles


@inline
def refresh(core: Core) -> None:
    """Take note of changes to the flash and its wait states, which are made between runs."""
    memo = core.memo
    if memo.stale or memo.states[memo.state].wait_states != core.wait_states:
        _copy(memo.states[memo.state], memo.scratch)
        memo.scratch.wait_states = core.wait_states
        if memo.stale:
            _forget(memo)
        _adopt(memo)
