"""A function's machine code as a graph of blocks, with the most cycles that each can take."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from plcc.backend.firmware.elf import FLASH_START
from plcc.timing.origins import Origins
from plcc.timing.paths import EXIT
from simulator.thumb import ALWAYS, LR, PC, SP, ZERO, Data, Decoded, Op, decode_at, max_cycles

UNKNOWN_CALLEE = 0
NEVER_RETURNS = "stop"  # once the firmware is stopping, there is no period to keep
_SIZE_REGISTERS = (1, 2)  # the block copies and fills take their size in one of these


class Call(NamedTuple):
    address: int
    callee: int
    constants: dict[int, int]  # of those registers that hold a known number


@dataclass
class Block:
    """A taken branch is a block of its own, numbered one more than the branch's address."""

    cycles: dict[int, int] = field(default_factory=dict)  # by address
    calls: list[Call] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)
    turn_mark: int | None = None  # the address of the SEV that ends it


class Function:
    def __init__(self, origins: Origins, start: int) -> None:
        self._origins, self._start = origins, start
        self._code: dict[int, Decoded] = {}
        self._conditional: set[int] = set()  # in IT blocks
        self._leaders = {start}
        self._explore()

    @property
    def mentions_flash(self) -> bool:
        """Whether it makes the address of any constant data, which it or a callee may read."""
        flash = range(FLASH_START, FLASH_START + len(self._origins.flash))
        for inst in self._code.values():
            if inst.op is Op.INSERT and inst.m == ZERO and inst.imm << 16 in flash:  # MOVT
                return True
            if inst.literal and (not inst.addressing or self._read(inst.literal, 4) in flash):
                return True
        return False

    @property
    def callees(self) -> set[int]:
        blocks = self.blocks(0, Data.SRAM).values()
        return {call.callee for block in blocks for call in block.calls}

    def blocks(self, wait_states: int, data: Data) -> dict[int, Block]:
        """`data` is where accesses may go, other than those to the stack and to literals."""
        blocks: dict[int, Block] = {}
        for leader in self._leaders:
            block = blocks[leader] = Block()
            previous, constants = None, dict[int, int]()
            inst = self._code[leader]
            while True:
                at = inst.address
                block.cycles[at] = cycles = _cycles(inst, wait_states, False, previous, data)
                self._track(inst, constants)
                if inst.branches:
                    refill = _cycles(inst, wait_states, True, previous, data) - cycles
                    blocks[at + 1] = self._taken(inst, max(refill, 0), constants)
                    block.successors.append(at + 1)
                if inst.op is Op.SEV and at not in self._conditional:
                    block.turn_mark = at
                following = self._following(inst)
                if following in self._leaders or following == EXIT:
                    block.successors += [following] * self._may_pass(inst)
                    break
                previous, inst = inst, self._code[following]
        return blocks

    def _explore(self) -> None:
        pending = [self._start]
        while pending:
            address, in_it_block = pending.pop(), 0
            while address != EXIT and address not in self._code:
                inst = self._code[address] = decode_at(self._origins.flash, FLASH_START, address)
                if in_it_block:
                    self._conditional.add(address)
                in_it_block = inst.it_length or max(in_it_block - 1, 0)
                address = self._following(inst)
                if inst.branches or inst.op is Op.SEV:
                    targets = [each for each in self._targets(inst) if self._is_inside(each)]
                    pending += targets
                    self._leaders.update(targets, {address} - {EXIT})

    def _may_pass(self, inst: Decoded) -> bool:
        """Whether the next instruction can follow with no branch taken."""
        conditional = inst.condition != ALWAYS or inst.address in self._conditional
        return not inst.branches or conditional or inst.op is Op.CBZ

    def _following(self, inst: Decoded) -> int:
        address = inst.address + inst.length
        goes_on = self._may_pass(inst) or _is_call(inst)
        if not goes_on or inst.op is Op.UNDEFINED or self._stops(inst):
            return EXIT
        if not inst.branches or self._is_inside(address):
            return address
        return EXIT  # after a call that does not return

    def _stops(self, inst: Decoded) -> bool:
        name = self._origins.names.get(inst.target or 0)
        return name == NEVER_RETURNS and not self._may_pass(inst)

    def _is_inside(self, address: int) -> bool:
        origins = self._origins
        return origins.is_code(address) and origins.function(address) == self._start

    def _targets(self, inst: Decoded) -> Iterator[int]:
        after = inst.address + inst.length
        if inst.target is not None:
            yield inst.target
        elif inst.op is Op.TABLE_BRANCH and inst.n == PC:
            for entry in range(after, self._origins.next_mark(after), inst.size):
                yield after + 2 * self._read(entry, inst.size)
        elif inst.branches and inst.op is Op.ORR and inst.m != LR:  # MOV PC, then a table of B.W
            after += -after % 4
            while self._is_inside(after) and self._read(after, 4) & 0xD000_F800 == 0x9000_F000:
                yield after
                after += 4

    def _taken(self, inst: Decoded, cycles: int, constants: dict[int, int]) -> Block:
        block = Block({inst.address: cycles})
        block.successors = list({each for each in self._targets(inst) if self._is_inside(each)})
        if block.successors and not _is_call(inst):
            return block
        block.successors = [self._following(inst) if _is_call(inst) else EXIT]
        returns = inst.m == LR or inst.n == SP
        if self._origins.names.get(inst.target or 0) == NEVER_RETURNS:
            block.successors = [EXIT]
        elif _is_call(inst) or not returns:
            block.calls.append(Call(inst.address, inst.target or UNKNOWN_CALLEE, dict(constants)))
        return block

    def _track(self, inst: Decoded, constants: dict[int, int]) -> None:
        for register in _SIZE_REGISTERS:
            if inst.writes >> register & 1:
                constants.pop(register, None)
                moves = inst.op is Op.ORR and inst.n == inst.m == ZERO and inst.a == ZERO
                if moves and inst.address not in self._conditional:
                    rotated = inst.imm >> inst.amount | inst.imm << 32 - inst.amount
                    constants[register] = rotated & 0xFFFF_FFFF

    def _read(self, address: int, size: int) -> int:
        offset = address - FLASH_START
        return int.from_bytes(self._origins.flash[offset : offset + size], "little")


def _is_call(inst: Decoded) -> bool:
    return inst.branches and inst.d == LR


def _cycles(inst: Decoded, waits: int, taken: bool, previous: Decoded | None, data: Data) -> int:
    """LLVM joins neighbouring bytes into one access, so one in SRAM may still be unaligned."""
    if inst.n == SP and inst.m == ZERO:
        data, aligned = Data.SRAM, not inst.addressing or not inst.imm % min(inst.size, 4)
    else:
        aligned = data is not Data.SRAM or inst.n == PC
    single = inst.op is Op.LOAD or inst.op is Op.STORE
    more = min(inst.size, 3) - 1 if single and not aligned else 0
    return max_cycles(inst, waits, taken, previous, data) + more
