"""ST's serial bootloader, as a model of what it does on the line. Its own code is not run."""

from __future__ import annotations

import math
import struct

from simulator.cortexm import SRAM, CortexM3
from simulator.cortexm.state import ROM
from simulator.stm32.cells import Cells
from simulator.stm32.commands import Commands, Leave, Pause, Steps
from simulator.stm32.ends import End
from simulator.stm32.wire import EVEN, LONGEST_FRAME, NO_PARITY, OVERSAMPLING, falls_at, levels_of

STACK, ENTRY = SRAM + 0x1FC, ROM + 0x20
FLASH_SIZE_REGISTER = 0x1FFF_F7E0  # in KB
CLOCK_HZ = 24_000_000
HELLO = b"\x7f"  # its two falling edges are 8 bits apart


def fill_rom(cpu: CortexM3) -> None:
    cpu.write(ROM, struct.pack("<II", STACK, ENTRY | 1))
    cpu.write(FLASH_SIZE_REGISTER, struct.pack("<H", len(cpu.flash) // 1024))


class Bootloader:
    def __init__(self, cpu: CortexM3, cells: Cells, end: End, host: End, chip_id: int) -> None:
        self._cpu, self._end, self._host = cpu, end, host
        self._commands = Commands(cpu, cells, end, chip_id, lambda: self._now)
        self._steps = self._serve()
        self._now = self._resumes_at = 0.0
        self._needs = 0  # bytes
        self._locked = False  # on to a baud rate
        self.running = self.forgiving = False

    def begin(self) -> None:
        self._end.take()
        self._steps, self._resumes_at, self._needs = self._serve(), 0.0, 0
        self.running, self._locked = True, False

    def end(self) -> None:
        self.running = False
        self._end.wait_for(0)

    def advance(self, now: float, clock_hz: int) -> float | Leave:
        """Do all that can be done now. Gives the seconds until more can, if no bytes come first."""
        self._now = now
        if not self._locked or self.forgiving:
            parity = EVEN if self._locked else self._host.parity
            self._end.set_framing(self._host.bit_seconds, parity)
        while now >= self._resumes_at and len(self._end.arrived) >= self._needs:
            step = next(self._steps)
            if isinstance(step, Leave):
                return step
            self._needs = 0 if isinstance(step, Pause) else step
            if isinstance(step, Pause):
                flash_seconds = (int(self._cpu.core.flash_ready) - self._cpu.cycles) / clock_hz
                busy = max(flash_seconds, self._end.sending_for(now))
                self._resumes_at = now + busy + step.seconds
        self._end.wait_for(self._needs)
        return self._resumes_at - now + 1 / clock_hz if now < self._resumes_at else math.inf

    def _serve(self) -> Steps[None]:
        """It times the first byte as if it were 0x7F, so any other sets a wrong rate for good."""
        yield 1
        while (first := self._end.take(1)) != HELLO and self.forgiving:
            yield 1
        host = self._host
        levels = levels_of(first[0], 8 + (host.parity != NO_PARITY), host.parity)
        falls = (bit * host.bit_seconds for bit in range(1, LONGEST_FRAME) if falls_at(levels, bit))
        divider = max(round(next(falls, host.byte_seconds) / 8 * CLOCK_HZ), OVERSAMPLING)
        self._end.set_framing(divider / CLOCK_HZ, EVEN)
        self._locked = True
        yield from self._commands.serve()
