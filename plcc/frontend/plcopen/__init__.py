"""Reads and writes PLCopen TC6 XML."""
