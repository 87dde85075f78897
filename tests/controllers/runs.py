"""Runs a controller to its end, and keeps where the carriages truly were."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from plcc.controllers import drive, rig_program
from plcc.controllers.host import AXES
from plcc.runtime.plc import Plc
from plcc.toolchain import open_project


@cache
def project():
    return open_project([rig_program()])


def new_rig():
    return Plc(project())


def true_pose(plc):
    return [plc.axis(name).position for name in AXES]


@dataclass
class Run:
    displays: list
    poses: np.ndarray  # after each scan

    def during(self, wanted):
        return self.poses[[bool(wanted(display)) for display in self.displays]]

    def shown(self, field):
        """The values that a field of the display went through."""
        values = (getattr(display, field) for display in self.displays)
        return [value for value in dict.fromkeys(values) if value]


def run(controller, plc=None, truth=None, **options):
    """`truth` has the carriages, if the handle is a board's."""
    plc = plc or new_rig()
    steps = [
        (display, true_pose(truth or plc))
        for display in drive(plc, controller, **{"patience": 600} | options)
    ]
    displays, poses = zip(*steps, strict=True)
    assert not (plc["Moving"] or plc["Engaged"] or plc["Fault"])
    return Run(list(displays), np.array(poses))


def fitted(path):
    """A path as the rig should trace it: in the middle of its travel, and 196 mm across."""
    return 150 + (path - (path.min(0) + path.max(0)) / 2) * 196 / np.ptp(path, axis=0).max()


def gaps(points, others):
    """From each of `points` to the nearest of `others`."""
    return np.linalg.norm(points[:, None] - others, axis=2).min(1)
