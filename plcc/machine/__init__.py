"""machine.toml: the board, its clock, its pins and the axes wired to it."""

from plcc.machine.machine import Machine, parse_machine

__all__ = ["Machine", "parse_machine"]
