"""An axis in machine.toml: its settings, their checks, and their form in the motion library."""

from plcc.machine.axis.settings import AxisSettings

__all__ = ["AxisSettings"]
