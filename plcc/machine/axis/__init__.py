"""An axis in machine.toml: its settings, their checks, and their form in the motion library."""

from plcc.machine.axis.checks import check_settings
from plcc.machine.axis.config import config_values
from plcc.machine.axis.reading import read_settings
from plcc.machine.axis.settings import AxisSettings

__all__ = ["AxisSettings", "check_settings", "config_values", "read_settings"]
