import pytest

import plcc
from plcc.backend.firmware import link
from plcc.runtime.board import BoardPlc
from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort
from plcc.toolchain import open_project
from simulator.cortexm import FLASH, SRAM
from tests.chip.conftest import source

__all__ = ["source"]


class Bench(SimulatedBoard):
    """A simulated board on a serial line, in simulated time."""

    def __init__(self, path):
        self._link(path)
        super().__init__(self.built)
        self.port = SimulatedPort(self)
        self.run(0.05)

    def _link(self, path):
        self.built = open_project([path])
        self.firmware = link(self.built.configured, self.built.machine)

    def connect(self, **options):
        self.port = SimulatedPort(self)
        return BoardPlc(self.built, self.port, **options)

    @property
    def memory(self):
        start = self.firmware.symbols["plc_memory"] - SRAM
        return self.chip.cpu.sram[start : start + len(self.built.program.image)]

    def peek(self, name):
        """Without a request."""
        return self.built.configured.cell(name).unpack(self.memory)

    def put_in_flash(self, offset, data):
        self.power_off()
        self.chip.cpu.write(FLASH + offset, data)
        self.power_on()
        self.run(0.3)

    def reflash(self, path):
        self._link(path)
        self.put_in_flash(0, self.firmware.flash)


@pytest.fixture
def bench(source):
    return lambda *parts, **options: Bench(source(*parts, **options))


@pytest.fixture(params=["fast", "arm", "board"])
def anywhere(request, source):
    """Loads a program on each engine in turn, and on a board that scans when asked."""

    def load(*parts, **options):
        path = source(*parts, **options)
        if request.param == "board":
            return Bench(path).connect(stepped=not options.get("axes"))
        return plcc.load(path, engine=request.param)

    return load
