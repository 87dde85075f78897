"""Synthetic sample data for the shipped controllers. All of it comes from formulas and seeds."""

SYNTHETIC = "a synthetic sample"
