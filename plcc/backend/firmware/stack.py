"""A bound on the stack that an image can use, from its machine code.

A function's frame is at most the sum of all its pushes and subtractions from SP. Nothing recurses,
and the only calls through a pointer are clang's, to an address among the caller's own literals.
So the deepest chain of calls bounds the whole.
"""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import pairwise

from plcc.backend.firmware.elf import FLASH_START, Symbol

EXCEPTION_FRAME = 36  # eight registers, and a word to align them
MARKS = ("$t", "$d", "$end")  # symbols where code starts, where data starts, and after all code
FIRST_WIDE = 0xE800  # a halfword from here up starts a 32-bit instruction


def stack_depths(flash: bytes, symbols: list[Symbol]) -> dict[int, int]:
    """For each function's address, the most that it and its callees put on the stack."""
    frames = {symbol.address: 0 for symbol in symbols if symbol.is_function}
    callees: dict[int, set[int]] = {address: set() for address in frames}
    function = 0
    for address, instruction in _instructions(flash, symbols):
        if address in frames:
            function = address
        frames[function] += _bytes_pushed(instruction)
        if (offset := _branch(instruction)) is not None:
            target = address + 4 + offset
            if target in frames and target != function:
                callees[function].add(target)
    starts = sorted(frames)
    for address, word in _literals(flash, symbols):
        if word ^ 1 in frames and address > starts[0]:  # with the Thumb bit, and past the vectors
            callees[starts[bisect_right(starts, address) - 1]].add(word ^ 1)

    depths: dict[int, int] = {}
    for function in TopologicalSorter(callees).static_order():
        deepest = max((depths[callee] for callee in callees[function]), default=0)
        depths[function] = frames[function] + deepest
    return depths


def _runs(symbols: list[Symbol], kind: str) -> Iterator[tuple[int, int]]:
    """The one function in RAM is left out: it calls nothing, and nothing interrupts it."""
    end = next(symbol.address for symbol in symbols if symbol.name == "$end")
    marks = sorted((s.address, s.name) for s in symbols if s.name.startswith(MARKS))
    marks = [mark for mark in marks if mark[0] <= end]
    return ((start, end) for (start, mark), (end, _) in pairwise(marks) if mark.startswith(kind))


def _literals(flash: bytes, symbols: list[Symbol]) -> Iterator[tuple[int, int]]:
    """The words of data that lie between instructions, each with its address."""
    for start, end in _runs(symbols, "$d"):
        for address in range(start + -start % 4, end - 3, 4):
            yield address, struct.unpack_from("<I", flash, address - FLASH_START)[0]


def _instructions(flash: bytes, symbols: list[Symbol]) -> Iterator[tuple[int, int]]:
    """Each with its address, leaving out the data between them."""
    for address, end in _runs(symbols, "$t"):
        count = (end - address) // 2
        halves = iter(struct.unpack_from(f"<{count}H", flash, address - FLASH_START))
        for half in halves:
            yield address, half << 16 | next(halves, 0) if half >= FIRST_WIDE else half
            address += 4 if half >= FIRST_WIDE else 2


def _bytes_pushed(instruction: int) -> int:
    if instruction >> 9 == 0xB400 >> 9:  # PUSH
        return 4 * (instruction & 0x1FF).bit_count()
    if instruction >> 7 == 0xB080 >> 7:  # SUB SP, #n
        return 4 * (instruction & 0x7F)
    if instruction >> 16 & 0xF != 0xD:  # the rest have SP as their base
        return 0
    if instruction >> 16 == 0xE92D:  # PUSH.W
        return 4 * (instruction & 0xFFFF).bit_count()
    if instruction >> 16 == 0xE96D:  # STRD Rt, Rt2, [SP, #-n]!
        return 4 * (instruction & 0xFF)
    if instruction & 0xFFFF_0F00 == 0xF84D_0D00:  # STR Rt, [SP, #-n]!
        return instruction & 0xFF
    immediate = instruction >> 15 & 0x800 | instruction >> 4 & 0x700 | instruction & 0xFF
    if instruction & 0xFBFF_8F00 == 0xF2AD_0D00:  # SUBW SP, SP, #n
        return immediate
    if instruction & 0xFBEF_8F00 == 0xF1AD_0D00:  # SUB.W SP, SP, #n: a byte, or one rotated
        return (
            immediate if immediate < 0x100 else (0x80 | immediate & 0x7F) << 32 - (immediate >> 7)
        )
    return 0


def _branch(instruction: int) -> int | None:
    """The offset of a BL, or of a B, which as a tail call may be short or conditional."""
    if instruction >> 11 == 0xE000 >> 11:
        return (instruction & 0x3FF) * 2 - (instruction & 0x400) * 2
    if 0xD000 <= instruction < 0xDE00:
        return (instruction & 0x7F) * 2 - (instruction & 0x80) * 2
    if instruction & 0xF800_8000 != 0xF000_8000:
        return None
    sign, j1, j2 = instruction >> 26 & 1, instruction >> 13 & 1, instruction >> 11 & 1
    low = (instruction & 0x7FF) << 1
    if instruction & 0x1000:
        high = (j1 == sign) << 23 | (j2 == sign) << 22 | (instruction >> 16 & 0x3FF) << 12
        return (high | low) - (sign << 24)
    if instruction >> 23 & 7 == 7:  # not a condition: a system instruction
        return None
    return (j2 << 19 | j1 << 18 | (instruction >> 16 & 0x3F) << 12 | low) - (sign << 20)
