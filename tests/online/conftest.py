import pytest

from plcc.backend.firmware import link
from plcc.runtime.board import BoardPlc
from plcc.toolchain import open_project
from tests.chip.conftest import source
from tests.online.shim import board_with

__all__ = ["source"]


class Bench:
    """A simulated board on a serial line, in simulated time."""

    def __init__(self, path):
        self.project = open_project([path])
        self.firmware = link(self.project.configured, self.project.machine)
        self.chip, self.port, self.plant = board_with(self.project, self.firmware)
        self.run = self.port.run
        self.run(0.05)

    def connect(self, **options):
        return BoardPlc(self.project, self.port, **options)

    def peek(self, name):
        """Without a request."""
        start = self.firmware.symbols["plc_memory"] - 0x2000_0000
        return self.project.configured.cell(name).unpack(self.chip.cpu.sram[start:])

    def reflash(self, path):
        """Only the image changes."""
        self.project = open_project([path])
        self.firmware = link(self.project.configured, self.project.machine)
        self.chip.power_off()
        self.chip.cpu.write(0x0800_0000, self.firmware.flash)
        self.chip.power_on()
        self.run(0.3)


@pytest.fixture
def bench(source):
    return lambda *parts, **options: Bench(source(*parts, **options))


@pytest.fixture(params=["fast", "arm", "board"])
def anywhere(request, source):
    """Loads a program on each engine in turn, and on a board that scans when asked."""
    import plcc

    def load(*parts, **options):
        path = source(*parts, **options)
        if request.param == "board":
            return Bench(path).connect(stepped=not options.get("axes"))
        return plcc.load(path, engine=request.param)

    return load
