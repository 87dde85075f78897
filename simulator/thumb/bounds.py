"""Upper bounds on the cycles that the simulated core takes, for code in flash.

They hold as a sum along a path, not one by one: a wait may be booked to an earlier instruction.
"""

from __future__ import annotations

from enum import Enum, auto

from simulator.thumb.instruction import PC, ZERO, Op
from simulator.thumb.reader import Decoded

ENTRY_CYCLES, TAIL_CHAIN_CYCLES, RETURN_CYCLES = 12, 6, 9  # the last two follow the handler's BX
BRIDGE_CYCLES = 2  # added to a read of a peripheral: an estimate
LINE = 8  # bytes that the flash reads at once

_SLOWEST = {Op.MLA: 2, Op.MLS: 2, Op.MULL: 5, Op.MLAL: 7, Op.DIV: 13}


class Data(Enum):
    """What is known of the address of a load or store."""

    SRAM = auto()  # and aligned
    ALIGNED = auto()
    UNKNOWN = auto()


def _access_cycles(inst: Decoded, wait_states: int, data: Data) -> int:
    transfers = max(inst.size // 4, 1)
    if inst.op <= Op.STORE and data is Data.UNKNOWN and inst.n != PC:
        transfers = min(inst.size, 3)
    if inst.op in (Op.STORE, Op.STORE_EXCLUSIVE, Op.STORE_DUAL, Op.STORE_MULTIPLE):
        return 1 + transfers
    if data is Data.SRAM and inst.n != PC:
        return 1 + transfers
    # A read of the flash waits, and then holds up the fetch of instructions.
    in_flash = transfers * (1 + wait_states) + 1 + wait_states
    return 1 + max(in_flash, 0 if inst.n == PC else transfers * (1 + BRIDGE_CYCLES))


def _refill_cycles(inst: Decoded) -> int:
    if inst.op == Op.B:
        return 1
    return 4 if inst.op == Op.TABLE_BRANCH else 3 if inst.addressing or inst.op == Op.ADD else 2


def max_cycles(
    inst: Decoded,
    wait_states: int,
    taken: bool = False,
    previous: Decoded | None = None,
    data: Data = Data.UNKNOWN,
) -> int:
    """The most that `inst` adds to a path, whether an IT block skips it or not.

    `taken` says that the path leaves by its branch. `previous` is the instruction before it on the
    path, if that is known. Literals, and tables at PC, are in flash whatever `data` says.
    """
    if inst.addressing:
        cycles = _access_cycles(inst, wait_states, data)
        cycles += previous is None or bool(previous.writes & inst.addressing & ~(1 << ZERO))
    else:
        cycles = _SLOWEST.get(inst.op, 1)
    if inst.op == Op.B and (previous is None or previous.op == Op.MUL):
        cycles += 1
    if (inst.address - 1) // LINE != (inst.address + inst.length - 1) // LINE:
        cycles += wait_states
    if taken:  # the read under way ends, the target's line is read, and it may straddle two words
        return cycles + _refill_cycles(inst) + 2 * wait_states + 1
    return cycles + (inst.branches and inst.op != Op.CBZ)


def max_exception_cycles(wait_states: int) -> int:
    """What one interrupt adds to the bound of its handler: entry, return and both refills."""
    return ENTRY_CYCLES + RETURN_CYCLES + wait_states + 2 * (2 * wait_states + 1)
