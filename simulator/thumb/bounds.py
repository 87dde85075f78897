"""Upper bounds on the cycles that the simulated core takes, for code in flash.

They hold as a sum along a path, not one by one: a wait may be booked to an earlier instruction.
"""

from __future__ import annotations

from enum import Enum, auto

from simulator.thumb.instruction import PC, Op
from simulator.thumb.reader import Decoded

ENTRY_CYCLES, TAIL_CHAIN_CYCLES, RETURN_CYCLES = 11, 6, 9  # the last two follow the handler's BX
SIGNAL_CYCLES = 1  # from an interrupt's request until its entry can begin
BRIDGE_CYCLES = 2  # added to a read of a peripheral: an estimate
LINE = 8  # bytes that the flash reads at once

_SLOWEST = {Op.MLA: 2, Op.MLS: 2, Op.MULL: 5, Op.MLAL: 7, Op.DIV: 13}
_LONGEST_LIST = 15


class Data(Enum):
    """What is known of the address of a load or store."""

    SRAM = auto()  # and aligned
    ALIGNED = auto()
    UNKNOWN = auto()


def _flash_cycles(transfers: int, wait_states: int) -> int:
    """Reads of the flash that are not fetches. The read under way ends first."""
    return wait_states + transfers * (1 + wait_states)


def _access_cycles(inst: Decoded, wait_states: int, data: Data) -> int:
    transfers = max(inst.size // 4, 1)
    unknown = data is Data.UNKNOWN and inst.n != PC
    may_be_unaligned = inst.op <= Op.STORE or inst.op == Op.TABLE_BRANCH
    if may_be_unaligned and (unknown or (inst.literal or 0) % inst.size):
        transfers = min(inst.size, 3)
    stores = inst.op in (Op.STORE, Op.STORE_EXCLUSIVE, Op.STORE_DUAL, Op.STORE_MULTIPLE)
    if stores or (data is Data.SRAM and inst.n != PC):
        return 1 + transfers
    in_flash = _flash_cycles(transfers, wait_states) + 1  # and the fetch falls behind
    return 1 + max(in_flash, 0 if inst.n == PC else transfers * (1 + BRIDGE_CYCLES))


def _line_cycles(inst: Decoded, previous: Decoded | None, wait_states: int) -> int:
    """The wait for the line that `inst` enters, less the cycles booked to the line before."""
    booked = 2  # a line holds two instructions or more
    if previous:
        booked += (previous.length == 2 and inst.address % LINE == 0) + bool(previous.addressing)
    return max(1 + wait_states - booked, 0)


def _refill_cycles(inst: Decoded, wait_states: int) -> int:
    cycles = int(inst.op != Op.B)  # the later it knows its target, the more
    cycles += (inst.addressing != 0 or inst.op == Op.ADD) + (inst.op == Op.TABLE_BRANCH)
    return cycles + _target_cycles(LINE - 2 if inst.target is None else inst.target, wait_states)


def _target_cycles(address: int, wait_states: int) -> int:
    """The nearer a target is to the end of its word and line, the sooner the core wants more."""
    return _flash_cycles(1, wait_states) + bool(address & 2) + bool(address & 4 and wait_states)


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
        cycles += previous is None or bool(previous.writes & inst.addressing & ~(1 << PC))
    else:
        cycles = _SLOWEST.get(inst.op, 1)
    if inst.op == Op.B and (previous is None or previous.op == Op.MUL):
        cycles += 1
    if (inst.address - 1) // LINE != (inst.address + inst.length - 1) // LINE:
        cycles += _line_cycles(inst, previous, wait_states)
    if taken:
        return cycles + _refill_cycles(inst, wait_states)
    if inst.branches and inst.op != Op.CBZ and not inst.addressing:  # its target is read in vain
        cycles += _flash_cycles(1, wait_states)
    return cycles


def max_exception_cycles(wait_states: int) -> int:
    """What one interrupt adds to the bound of its handler and of the code that it interrupts.

    The last term is for an instruction that is abandoned and run again.
    """
    entry = ENTRY_CYCLES + wait_states  # the vector is in flash
    refills = 2 * _target_cycles(LINE - 2, wait_states)
    return entry + RETURN_CYCLES + refills + 1 + _flash_cycles(_LONGEST_LIST, wait_states)
