"""The boards that programs can be built for: one TOML file each, here or among the user's files."""

from plcc.boards.board import Board
from plcc.boards.reading import DEFAULT_BOARD, board_names, is_board_file, load_board, parse_board

__all__ = ["DEFAULT_BOARD", "Board", "board_names", "is_board_file", "load_board", "parse_board"]
