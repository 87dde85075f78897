from plcc.runtime.arm import model_of
from plcc.runtime.axis import make_plant
from simulator.cortexm import CoreError
from simulator.stm32 import ChipError, Stm32


class Port:
    timeout = 1
    port = "sim"

    def __init__(s, chip):
        s.chip = chip
        s.buf = b""

    def run(s, t, **k):
        end = s.chip.seconds + t
        while True:
            try:
                return s.chip.run(end - s.chip.seconds, **k)
            except (CoreError, ChipError) as e:
                print(e)
                s.chip.carry_on(e)

    def write(s, d):
        s.chip.serial_send(d)

    def reset_input_buffer(s):
        s.buf = b""
        s.chip.serial_receive()

    def read(s, n):
        s.buf += s.chip.serial_receive()
        if len(s.buf) < n:
            s.run(s.timeout, received=n - len(s.buf))
            s.buf += s.chip.serial_receive()
        d, s.buf = s.buf[:n], s.buf[n:]
        return d

    def close(s):
        pass


def board_with(project, firmware):
    p, m = project.configured, project.machine
    plant = make_plant(p, m)
    chip = Stm32(model_of(m.board), firmware.flash, plant, [m.axis_wiring(a).pins for a in p.axes])
    chip.run(1, until=firmware.symbols["scan_start_ticks"])
    chip.start_plant()
    return chip, Port(chip), plant
