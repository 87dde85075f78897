"""The serial line to a board: flashing it, and talking to its firmware."""
