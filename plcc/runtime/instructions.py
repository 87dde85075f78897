"""A listing of the instructions that the simulated chip executes."""

from __future__ import annotations

from typing import Any, TextIO

import capstone

from plcc.backend.firmware.elf import FLASH_START
from plcc.runtime.arm import ArmEngine

_LONGEST_IT_BLOCK = 18  # bytes


class InstructionListing:
    """Each run of instructions is headed by its rung or statement, or else by its function."""

    def __init__(self, engine: ArmEngine, file: TextIO) -> None:
        self._origins, self._file = engine.origins, file
        mode = capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
        self._disassembler = capstone.Cs(capstone.CS_ARCH_ARM, mode)
        self._known: dict[int, tuple[str, str]] = {}  # each address's heading and text
        self._heading = ""
        file.write(f"{'ends at':>12}  cycles  address   instruction\n")
        engine.watch(self._write)

    def _write(self, rows: Any) -> None:
        for address, cycles, ended, _ in rows.tolist():
            if address not in self._known:
                self._learn(address)
            heading, text = self._known[address]
            if heading != self._heading:
                self._heading = heading
                self._file.write(f"; {heading}\n")
            self._file.write(f"{ended:12}  {cycles:6}  {address:08x}  {text}\n")

    def _learn(self, start: int) -> None:
        """An IT block is read whole, as its instructions take their conditions from the IT."""
        origins = self._origins
        code = origins.flash[start - FLASH_START :][:_LONGEST_IT_BLOCK]
        found = list(self._disassembler.disasm_lite(code, start))
        first = found[0][2]
        for address, _, mnemonic, operands in found[: len(first) if first.startswith("it") else 1]:
            heading = str(origins.places[address] or "") or origins.names[origins.function(address)]
            target = int(operands[1:], 16) if operands.startswith("#0x") else 0
            self._known[address] = (
                heading,
                f"{mnemonic} {origins.names.get(target, operands)}".strip(),
            )
