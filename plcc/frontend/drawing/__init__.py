"""Ladder as text: reads and writes .lad files, and lays diagrams out."""
