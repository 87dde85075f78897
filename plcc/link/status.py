"""What the firmware tells of itself, and its limits."""

from __future__ import annotations

import struct
from typing import NamedTuple

from plcc.diagnostics import Code, Diagnostic, Place

MAX_FORCES, MAX_FORCED_BYTES = 32, 8  # as in forces.c
TOO_MANY_FORCES = Diagnostic(
    Code.LIMIT,
    Place(),
    f"a PLC holds at most {MAX_FORCES} forces, and on a board each input that is set is one",
    "release some",
)
_LAYOUT = struct.Struct("<4I2Q6?B")


class Status(NamedTuple):
    """`struct status` of firmware_stubs/firmware.h."""

    reason: int  # a StopReason
    site: int
    build: int
    most_cycles: int
    scans: int
    total_cycles: int
    safe: bool  # it has stopped, and so have its axes
    paused: bool
    crystal_dead: bool
    unsaved: bool  # a RETAIN variable has changed since they were last saved
    flash_failed: bool
    greeted: bool  # by a host, since it started
    forces: int

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> Status:
        return cls(*_LAYOUT.unpack_from(data))

    @property
    def running(self) -> bool:
        return not self.reason


FORCE_COUNT_OFFSET = _LAYOUT.size - 1
