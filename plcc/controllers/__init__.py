"""Controllers: plug-ins on the host that send targets to a rig's PLC."""

from plcc.controllers.driving import drive
from plcc.controllers.host import rig_program
from plcc.controllers.interface import Controller, Decision, Display, Pose, Rig

__all__ = ["Controller", "Decision", "Display", "Pose", "Rig", "drive", "rig_program"]
