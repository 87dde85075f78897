"""Two builds of one program, and a simulated board to flash them on, in simulated time."""

from functools import cache

from plcc.backend.firmware import link
from plcc.link.flashing import Flashing, Options
from plcc.runtime.board import BoardPlc
from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort
from plcc.toolchain import open_project
from tests.support import save

SOURCE = """
PROGRAM Main
VAR Lamp AT %QX0.{lamp} : BOOL; Version : INT := {lamp}; END_VAR
VAR RETAIN Total : DINT; END_VAR
Lamp := TRUE;
END_PROGRAM
"""


class Build:
    """It lights output number `lamp`, and no other."""

    def __init__(self, lamp, machine):
        self.path = save(SOURCE.format(lamp=lamp), ".st")
        self.path.with_name("machine.toml").write_text(machine)
        self.project = open_project([self.path])
        self.firmware = link(self.project.configured, self.project.machine)
        self.lamp = f"%QX0.{lamp}"


@cache
def build(lamp, machine="clock_mhz = 8"):
    return Build(lamp, machine)


class Bench(SimulatedBoard):
    """It has no jumper, unless it is blank."""

    def __init__(self, holding=None, port=SimulatedPort, **options):
        super().__init__(**options)
        self.port, self.notes = port(self), {}
        if holding:
            self.put(holding.firmware.flash)

    def put(self, image):
        self.power_off()
        self.chip.cpu.write(0x0800_0000, image)
        self.boot0 = False
        self.power_on()
        self.run(0.2)

    def flash_with(self, new, **options):
        def track(_, steps):
            return steps

        flashing = Flashing(
            self.port, new.project.machine, Options(**options), self.notes.__setitem__, track
        )
        return flashing.run(new.firmware)

    def connect(self, running):
        return BoardPlc(
            running.project, SimulatedPort(self, baudrate=running.project.machine.serial.baud)
        )

    def every(self, seconds, action):
        self.after(seconds, lambda: (action(), self.every(seconds, action)))

    def holds(self, some):
        return self.flash.startswith(some.firmware.flash)

    @property
    def lit(self):
        return [lamp for lamp in ("%QX0.0", "%QX0.1") if self.level(lamp)]
