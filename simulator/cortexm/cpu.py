"""The core as seen from Python."""

from __future__ import annotations

import ctypes
import functools
import mmap
import struct
from collections.abc import Iterator, Mapping
from typing import Any

import numba
import numpy as np

from simulator.cortexm import loop
from simulator.cortexm.faults import FAULTS, locks_up, record_fault
from simulator.cortexm.state import (
    CORE,
    FLASH,
    HARD_FAULT,
    IRQ0,
    MAX_FLASH,
    MAX_SRAM,
    NEVER,
    NMI,
    NOWHERE,
    ROM,
    ROM_OFFSET,
    SRAM,
    Core,
    Stop,
)
from simulator.cortexm.system import TRACE_ENABLE
from simulator.jit import c_function
from simulator.thumb.bits import WORD
from simulator.thumb.instruction import LR, SP

_NUMBERED = {f"r{number}": number for number in range(13)} | {"sp": SP, "lr": LR}
_RUN = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)


class CoreError(Exception):
    """The core met something that it cannot execute."""


@functools.cache
def _compiled_loop() -> Any:
    return c_function(loop.run, numba.from_dtype(CORE), numba.int64, numba.int64)


def _recover(core: Any) -> None:
    """Forget any error, sleep or unfinished access."""
    for field in ("error", "sleeping", "posted", "served", "bus_busy", "exception_return", "heard"):
        core[field] = 0
    core["moved"] = True


class Registers(Mapping[str, int]):
    """r0 to r12, sp, lr, pc and apsr."""

    def __init__(self, core: Any) -> None:
        self._core = core

    def __iter__(self) -> Iterator[str]:
        return iter([*_NUMBERED, "pc", "apsr"])

    def __len__(self) -> int:
        return len(_NUMBERED) + 2

    def __getitem__(self, name: str) -> int:
        core = self._core
        if name == "apsr":
            return int(core["flags"] << 28 | core["saturated"] << 27)
        return int(core["pc"] if name == "pc" else core["r"][_NUMBERED[name]])

    def __setitem__(self, name: str, value: int) -> None:
        """Setting pc starts afresh there: out of any IT block, sleep or error."""
        core, value = self._core, value & WORD
        if name == "apsr":
            core["flags"], core["saturated"] = value >> 28, value >> 27 & 1
        elif name == "pc":
            core["pc"] = core["current"] = value & ~1
            for field in ("it_state", "current_it", "continuation", "way_back"):
                core[field] = 0
            _recover(core)
        else:
            core["r"][_NUMBERED[name]] = value & ~3 if name == "sp" else value


class CortexM3:
    """A core with its flash and SRAM.

    On a board, peripheral accesses are left to the caller, and a system register that is not
    modelled is an error. On a bare core both read 0, and DWT_CYCCNT runs from the start.
    """

    def __init__(
        self, flash_size: int = 128 * 1024, sram_size: int = 64 * 1024, on_board: bool = False
    ) -> None:
        if not (0 < flash_size <= MAX_FLASH and 0 < sram_size <= MAX_SRAM):
            raise ValueError(f"a core has up to {MAX_FLASH} bytes of flash and {MAX_SRAM} of SRAM")
        # Mapped, so that only the pages in use cost anything.
        pages = mmap.mmap(-1, CORE.itemsize, access=mmap.ACCESS_COPY)
        self.state = np.frombuffer(pages, CORE)
        self.core = self.state.view(np.recarray)[0]
        self._core = core = self.state[0]  # without attributes, but faster
        self.regs = Registers(core)
        self.flash = core["memory"][:flash_size].data.toreadonly()
        self.sram = core["memory"][MAX_FLASH : MAX_FLASH + sram_size].data
        self._rom = core["memory"][ROM_OFFSET:].data if on_board else b""
        core["memory"][:flash_size] = 0xFF
        core["flash_size"], core["sram_size"], core["on_board"] = flash_size, sram_size, on_board
        core["entry"] = _compiled_loop().address
        self._resume = functools.partial(_RUN(int(core["entry"])), self.state.ctypes.data)
        self._power_up()
        self.regs["sp"], self.regs["pc"] = SRAM + sram_size, FLASH

    def _power_up(self) -> None:
        core = self._core
        core["until_instruction"] = NEVER
        core["enabled"][:IRQ0] = True
        core["priority"][NMI], core["priority"][HARD_FAULT] = -2, -1
        self.regs["lr"] = WORD
        if not core["on_board"]:
            core["debug_control"], core["trace_control"] = TRACE_ENABLE, 1

    def reset(self, table: int = 0) -> None:
        """Start from a vector table. Memory and the counts of cycles and instructions stay."""
        fields = list(Core.__annotations__)
        for field in fields[fields.index("bus") : fields.index("memory")]:
            self.state[field] = 0
        self._power_up()
        self.regs["sp"], start = struct.unpack("<II", self.read(table, 8))
        self.regs["pc"] = start
        if not start & 1:
            self._core["error"], self._core["error_address"] = Stop.ARM_STATE, start

    def park(self) -> None:
        """Execute nothing more until a reset, while time passes."""
        self.reset()
        _recover(self._core)
        self._core["sleeping"] = True

    def enter_handler(self, number: int) -> None:
        """Pend an exception such as NMI, and let a stopped core go on into its handler."""
        _recover(self._core)
        self._core["pending"][number] = True

    def take_fault(self) -> bool:
        """After a `CoreError`, go on as silicon would: into the fault's handler, or HardFault's.

        False if neither may run. The core has then locked up: it stays stopped, with its error.
        """
        if not self._core["error"] or locks_up(self.core):
            return not self._core["error"]
        undefined = self._core["error"] == Stop.UNDEFINED
        start = self.read(int(self._core["current"]), 2) if undefined else b""
        self.enter_handler(record_fault(self.core, int.from_bytes(start, "little")))
        return True

    @property
    def cycles(self) -> int:
        return int(self._core["cycle"])

    @property
    def instructions(self) -> int:
        """How many have been executed, counting those that an IT block skipped."""
        return int(self._core["instructions"])

    def _offset(self, address: int, size: int) -> int:
        for base, offset, memory in (
            (SRAM, MAX_FLASH, self.sram),
            (FLASH, 0, self.flash),
            (0, 0, self.flash),
            (ROM, ROM_OFFSET, self._rom),
        ):
            if base <= address <= address + size <= base + len(memory):
                return offset + address - base
        raise CoreError(f"there are not {size} bytes of flash or SRAM at {address:#010x}")

    def read(self, address: int, size: int) -> bytes:
        offset = self._offset(address, size)
        return bytes(self._core["memory"][offset : offset + size])

    def write(self, address: int, data: bytes) -> None:
        """Write to SRAM or program the flash, taking no simulated time."""
        start = self._offset(address, len(data))
        end = start + len(data)
        self._core["memory"][start:end] = np.frombuffer(data, np.uint8)
        if start < MAX_FLASH:  # an instruction that begins just before may reach into it
            self._core["decoded_at"][max(start // 2 - 1, 0) : (end + 1) // 2] = 0
            self._core["memo"]["stale"] = True

    def run(self, until: int | None = None, max_cycles: int | None = None) -> Stop:
        """Run until the instruction at `until` is next, or for `max_cycles`, and say which.

        On a board it also stops for each peripheral access.
        """
        until_cycle = NEVER if max_cycles is None else min(self.cycles + max_cycles, NEVER)
        stop = Stop(self._resume(until_cycle, NOWHERE if until is None else until & ~1))
        if stop >= Stop.UNDEFINED:
            raise self.error()
        return stop

    def step(self) -> Stop:
        """Execute one instruction, after any sleep or exception entry that comes first."""
        self._core["until_instruction"] = self.instructions + 1
        try:
            return self.run()
        finally:
            self._core["until_instruction"] = NEVER

    def error(self) -> CoreError:
        """The error that stopped the core, in words."""
        core = self._core
        cause = FAULTS[Stop(core["error"])].cause.format(core["error_address"])
        return CoreError(f"{cause} (pc {core['current']:#010x}, cycle {self.cycles})")
