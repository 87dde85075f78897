"""The core as seen from Python."""

from __future__ import annotations

import numpy as np

from simulator.cortexm.state import CORE, MAX_FLASH


class CoreError(Exception):
    """The core met something that it cannot execute."""


class CortexM3:
    def __init__(
        self, flash_size: int = 128 * 1024, sram_size: int = 64 * 1024, on_board: bool = False
    ) -> None:
        self.state = np.zeros(1, CORE)
        self.core = self.state.view(np.recarray)[0]
        self.sram = self.core.memory[MAX_FLASH : MAX_FLASH + sram_size].data

    def read(self, address: int, size: int) -> bytes:
        raise NotImplementedError

    def write(self, address: int, data: bytes) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        """Take the stack pointer and the first instruction from the vector table."""
        raise NotImplementedError

    def error(self) -> CoreError:
        """The error that stopped the core, in words."""
        raise NotImplementedError
