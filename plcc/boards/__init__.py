"""The boards that programs can be built for: one TOML file each, in this folder."""

from plcc.boards.board import DEFAULT_BOARD, Board, board_names, load_board

__all__ = ["DEFAULT_BOARD", "Board", "board_names", "load_board"]
