"""Boards with no hardware: the simulated chip, its ROM bootloader and its axes on a serial line."""

from plcc.runtime.virtual_board.board import SimulatedBoard
from plcc.runtime.virtual_board.paced import VirtualBoard
from plcc.runtime.virtual_board.port import SimulatedPort

__all__ = ["SimulatedBoard", "SimulatedPort", "VirtualBoard"]
