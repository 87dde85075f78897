"""Thumb-2 code for the Cortex-M3."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import llvmlite.binding as llvm

from plcc.backend.translate import compile_module
from plcc.binary.program import Program

# All four parts are needed: with three, LLVM misses the EABI and soft-float calls do not link.
TRIPLE = "thumbv7m-unknown-none-eabi"


def _target() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(TRIPLE)
    return target.create_target_machine(cpu="cortex-m3", opt=2, reloc="static", codemodel="small")


@lru_cache(maxsize=16)  # every test of a program links it anew
def compile_thumb(program: Program, interpreted: bool = False) -> bytes:
    """An ELF object that exports the entries and plc_memory."""
    target = _target()
    return bytes(target.emit_object(compile_module(program, target, interpreted=interpreted)))


def thumb_assembly(program: Program, interpreted: bool = False) -> str:
    target = _target()
    return str(target.emit_assembly(compile_module(program, target, interpreted=interpreted)))
