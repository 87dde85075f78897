"""The Thumb-2 instruction set, for tools that read code without running it. It needs no numba.

>>> branch = decode_at(bytes.fromhex("0138 fdd1"), base=0x100, address=0x102)
>>> branch.op.name, hex(branch.target), max_cycles(branch, wait_states=0, taken=True)
('B', '0x100', 4)
"""

from simulator.thumb.bounds import Data, max_cycles, max_exception_cycles
from simulator.thumb.instruction import ALWAYS, DISCARD, LR, PC, SP, ZERO, Op
from simulator.thumb.reader import Decoded, decode_at

__all__ = [
    "ALWAYS",
    "DISCARD",
    "LR",
    "PC",
    "SP",
    "ZERO",
    "Data",
    "Decoded",
    "Op",
    "decode_at",
    "max_cycles",
    "max_exception_cycles",
]
