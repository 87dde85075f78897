"""The core's decoder, called from Python."""

from __future__ import annotations

import functools

from simulator.thumb.decode import ENCODINGS, Encoding, decode
from simulator.thumb.instruction import PC, ZERO, Instruction, Op


class Decoded(Instruction):
    """An instruction at its address. Its `condition` leaves out any IT block that it is in."""

    op: Op
    address: int

    @property
    def branches(self) -> bool:
        return bool(self.writes >> PC)

    @property
    def target(self) -> int | None:
        """Where a B, BL, CBZ, CBNZ or ISB goes. A call has `d == LR`."""
        return self._relative() if self.op in (Op.B, Op.CBZ, Op.ISB) else None

    @property
    def literal(self) -> int | None:
        """The address that a load from a literal pool reads, or that an ADR computes."""
        return self._relative() if self.n == PC and self.m == ZERO else None

    @property
    def it_length(self) -> int:
        """How many of the next instructions an IT makes conditional; 0 for any other."""
        return 5 - (self.imm & -self.imm).bit_length() if self.op == Op.IT else 0

    def _relative(self) -> int:
        return self.address + 4 + self.imm


@functools.cache
def _candidates(top_byte: int) -> list[Encoding]:
    def fits(encoding: Encoding) -> bool:
        shift = 8 * encoding.length - 8
        return top_byte & encoding.mask >> shift == encoding.match >> shift

    return list(filter(fits, ENCODINGS))


def decode_at(code: bytes | memoryview, base: int, address: int) -> Decoded:
    """The instruction at `address`, in `code` that starts at `base`."""
    offset = address - base
    second, first = divmod(int.from_bytes(code[offset : offset + 4], "little"), 1 << 16)
    inst = Decoded()
    decode(inst, _candidates(first >> 8), address, first, second)
    if address & 1 or not 0 <= offset <= len(code) - inst.length:
        raise ValueError(f"there is no instruction at {address:#x}")
    inst.op, inst.address = Op(inst.op), address
    return inst
