"""Ladder and block diagrams: the maze walk, the AND/OR tree, and its IL."""
