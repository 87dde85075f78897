"""Stands in for hardware: a Cortex-M3 core, STM32F1 peripherals and servo axes."""
