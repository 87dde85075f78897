"""Machine code for this computer, loaded into this process."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import llvmlite.binding as llvm

from plcc.backend.translate import compile_module
from plcc.binary.program import Program

# No chip turns a loop this often within a scan, and the host gets there in about a second.
LOOP_LIMIT = 200_000_000

_RUN = """
define i32 @plc_run(i32 %scans) nounwind {
entry:
  br label %scan
scan:
  %left = phi i32 [%scans, %entry], [%next, %scan]
  %site = call i32 @plc_scan() noinline
  %next = sub i32 %left, 1
  %more = icmp ne i32 %next, 0
  %well = icmp eq i32 %site, 0
  %again = and i1 %more, %well
  br i1 %again, label %scan, label %done
done:
  ret i32 %site
}
"""


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        opt=2, reloc="pic", codemodel="small", jit=True
    )


@lru_cache(maxsize=16)
def _compile(program: Program) -> bytes:
    target = _target()
    return bytes(target.emit_object(compile_module(program, target, _RUN, LOOP_LIMIT)))


class HostCode:
    """Each has its own memory. Programs that differ only in their data are compiled once."""

    def __init__(self, program: Program) -> None:
        bare = replace(
            program, image=bytes(len(program.image)), symbols=(), retained=(), machine="", board=""
        )
        engine = self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        engine.add_object_file(llvm.ObjectFileRef.from_data(_compile(bare)))
        engine.finalize_object()
        self.memory_address: int = engine.get_global_value_address("plc_memory")
        block = (ctypes.c_uint8 * len(program.image)).from_address(self.memory_address)
        vars(block)["owner"] = engine  # a view of the memory keeps it alive
        self.memory = memoryview(block).cast("B")
        self.memory[:] = program.image
        # Runs one or more scans, and returns the site of a fault or 0.
        self.run: Callable[[int], int] = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_uint32)(
            self.address("plc_run")
        )
        self.stop: Callable[[], int] = ctypes.CFUNCTYPE(ctypes.c_uint32)(self.address("plc_stop"))

    def address(self, entry: str) -> int:
        return int(self._engine.get_function_address(entry))
