"""Links a compiled program with firmware_stubs into an image for a board."""

from plcc.backend.firmware.image import Firmware, StopReason
from plcc.backend.firmware.linker import link

__all__ = ["Firmware", "StopReason", "link"]
