"""Typed instruction list: what every language compiles to."""
