"""An interrupt does not wait for a slow instruction: it cuts a divide, LDM or STM short."""

from __future__ import annotations

from simulator.cortexm.execute import transfer_list
from simulator.cortexm.outcome import WORK
from simulator.cortexm.state import Core, rewind
from simulator.jit import inline, inner
from simulator.thumb.instruction import Instruction, Op


@inline
def is_overtaken(core: Core, inst: Instruction, outcome: int) -> bool:
    """Whether the interrupt comes before the last cycle of an instruction that gives way."""
    if core.cycle + (outcome & WORK) <= core.preemption:
        return False
    return inst.op == Op.DIV or (inst.op >= Op.LOAD_MULTIPLE and outcome & WORK > 1)


@inner
def cut_short(core: Core, inst: Instruction, outcome: int) -> int:
    """Do what there is time for, and leave `inst` to run again. Returns that part's outcome."""
    work = core.preemption - core.cycle
    if inst.op != Op.DIV:
        work = max(work - 1, 1)
        # The place to go on from shares its bits with the IT state, and needs the base intact.
        if not core.current_it and not (
            inst.op == Op.LOAD_MULTIPLE and inst.registers >> inst.n & 1
        ):
            transfer_list(core, inst, work)
    rewind(core)
    core.instructions -= 1
    return outcome & ~WORK | work
