"""Which of the user's rungs or statements the simulated chip was in when it stopped."""

from __future__ import annotations

import struct
from collections.abc import Sequence

from plcc.backend.firmware.elf import FLASH_START
from plcc.backend.interpreter import SITE
from plcc.diagnostics import Place
from plcc.timing.blocks import Function
from plcc.timing.origins import Origins
from simulator.cortexm import SRAM, CortexM3
from simulator.thumb import LR, Op, decode_at

_RETURN_TO_THREAD = 0xFFFF_FFF9  # a handler saves this just below the interrupted registers
_SAVED_LR, _SAVED_PC, _FRAME_WORDS = 5, 6, 8


def faulting_place(cpu: CortexM3, origins: Origins) -> Place:
    """Before the core goes on into its fault handler. A fault in the tick is in no rung."""
    if cpu.core.exception:
        return Place()
    return _place(cpu, origins, int(cpu.core.current), [cpu.regs["lr"], *_stack(cpu, origins)])


def interrupted_place(cpu: CortexM3, origins: Origins) -> Place:
    """Of the scan that the tick stopped, from the registers that it left on the stack."""
    stack = _stack(cpu, origins)
    for index, word in enumerate(stack[:-_FRAME_WORDS]):
        frame = stack[index + 1 :]
        if word == _RETURN_TO_THREAD and origins.is_code(frame[_SAVED_PC]):
            return _place(cpu, origins, frame[_SAVED_PC], [frame[_SAVED_LR], *frame[_FRAME_WORDS:]])
    return Place()


def _stack(cpu: CortexM3, origins: Origins) -> Sequence[int]:
    top = origins.symbols["stack_top"]
    bottom = min(max(cpu.regs["sp"], SRAM), top)
    return struct.unpack_from(f"<{(top - bottom) // 4}I", cpu.sram, bottom - SRAM)


def _place(cpu: CortexM3, origins: Origins, pc: int, saved: Sequence[int]) -> Place:
    """In library code, it is the place of the first saved return from a call that leads there."""
    if SITE in origins.symbols:
        site = int.from_bytes(cpu.read(origins.symbols[SITE], 4), "little")
        return origins.program.place(site // 4) if site else Place()
    if (place := origins.places[pc]) is not None:
        return place
    for call in (word - 5 for word in saved if word & 1):  # a BL's 4 bytes, and the Thumb bit
        if origins.is_code(call) and (place := origins.places[call]) and any(place):
            inst = decode_at(origins.flash, FLASH_START, call)
            if inst.op is Op.B and inst.d == LR and _leads_to(origins, inst.target or 0, pc):
                return place
    return Place()


def _leads_to(origins: Origins, function: int, address: int) -> bool:
    reached, pending = set[int](), {function}
    while pending := (pending - reached) & origins.names.keys():
        reached |= pending
        pending = {callee for each in pending for callee in Function(origins, each).callees}
    return origins.function(address) in reached
