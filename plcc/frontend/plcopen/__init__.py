"""Reads PLCopen TC6 XML."""
