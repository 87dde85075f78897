"""The tables of firmware_stubs/tables.h, written as data in the linker's script language.

So the stubs are compiled once for all machines, and a build runs no C compiler.
"""

from __future__ import annotations

import math
import zlib
from collections import defaultdict

from plcc.backend.firmware.store import Store
from plcc.binary.program import Program
from plcc.binary.registers import register_runs
from plcc.machine import Machine
from plcc.machine.axis.pulses import train_cycles
from plcc.machine.axis.terminals import CAPTURED, COUNTED
from plcc.machine.wiring import Channel

Row = tuple[int | str, ...]

GPIOA, GPIO_STEP = 0x4001_0800, 0x400
TIMERS = {
    "TIM1": 0x4001_2C00,
    "TIM2": 0x4000_0000,
    "TIM3": 0x4000_0400,
    "TIM4": 0x4000_0800,
    "TIM5": 0x4000_0C00,
    "TIM8": 0x4001_3400,
}
DMA1, DMA2, DMA_FIRST_CHANNEL, DMA_STEP = 0x4002_0000, 0x4002_0400, 8, 20
# The controller and channel that each timer's update event is wired to.
DMA_CHANNELS = {
    "TIM1": (DMA1, 5),
    "TIM2": (DMA1, 2),
    "TIM3": (DMA1, 3),
    "TIM4": (DMA1, 7),
    "TIM5": (DMA2, 2),
    "TIM8": (DMA2, 1),
}
PATTERN_BYTES = 20 * 4 * 2  # a tick's PWM periods, a timer's channels, a compare value

SERVO_TICK_US = 1000
MAX_SCAN_US = 50_000  # with axes, so that a hung program soon stops them whatever its period
WATCHDOG_COUNT_US = 400  # typical; its oscillator runs at 0.75 to 1.5 times that speed
LONGEST_TICK_US = 200_000  # SysTick has 24 bits, which last 233 ms at 72 MHz

RETAIN_ENTRIES = ("restore", "start", "after_scan", "serve", "flush")
TABLES = (
    *("scan_inputs", "scan_outputs", "axis_inputs", "axis_outputs", "pull_ups"),
    *("axes", "pwms", "steppers", "encoders", "captures", "analog_inputs", "runs"),
)
AXIS_CELLS = (
    *("Io.Halt", "Io.Enable", "Io.Duty"),
    *("Servo.WindowTicks", "Servo.Loop.StillTicks", "Config.Gains.KnockTicks"),
)
# Keys of [axis.X.pins], and their members of the axis's Io.
AXIS_INPUTS = {
    "home": "Home",
    "limit1_negative": "Limit1Negative",
    "limit1_positive": "Limit1Positive",
    "limit2_negative": "Limit2Negative",
    "limit2_positive": "Limit2Positive",
    "release": "Release",
    "alarm": "Alarm",
}
AXIS_OUTPUTS = {"direction": "Reverse", "enable": "Enable", "brake": "BrakeOpen"}


def table_rows(program: Program, machine: Machine) -> dict[str, list[Row]]:
    tables: dict[str, list[Row]] = defaultdict(list, settings=[_settings(program, machine)])
    for address, pin in machine.wired(program).items():
        name = "scan_inputs" if address.startswith("%I") else "scan_outputs"
        tables[name].append((*_pin(pin), _cell(program, address)))
    for address, pin in machine.analog(program).items():
        channel = machine.board.analog[pin]
        tables["analog_inputs"].append((*_pin(pin), channel, _cell(program, address)))
    for axis in program.axes:
        _add_axis(tables, axis, program, machine)
    for table, first, count, offset, size in register_runs(program):
        tables["runs"].append((first | count << 16, offset | size << 24 | table << 28))
    tables["retain_header"].append(Store(program, machine.board).header)
    return tables


def table_script(program: Program, machine: Machine) -> str:
    tables = table_rows(program, machine)
    lines = [f"patterns_size = ABSOLUTE({len(_pwm_timers(machine)) * PATTERN_BYTES});"]
    if not program.retained:
        lines += (f"retain_{name} = retain_nothing;" for name in RETAIN_ENTRIES)
    for name in ("settings", "retain_header", *TABLES):
        rows = (" ".join(f"LONG({word})" for word in row) for row in tables[name])
        lines += [f"{name} = .;", *rows, f"{name}_end = .;"]
    return "\n".join(lines)


def build_id(program: Program, machine: Machine) -> int:
    """The same only for the same program on the same pins, at the same speed."""
    axes = [sorted(machine.axis_wiring(axis).pins.items()) for axis in program.axes]
    pins = sorted((machine.wired(program) | machine.analog(program)).items())
    return zlib.crc32(repr((pins, axes, machine.clock_hz)).encode(), program.build)


def tick_us(program: Program) -> int:
    """A period that is no whole number of ticks is kept on average, and never a tick late."""
    if program.axes:
        return SERVO_TICK_US
    if program.period_us <= LONGEST_TICK_US:
        return program.period_us
    return max(math.gcd(program.period_us, LONGEST_TICK_US), SERVO_TICK_US)


def watchdog_counts(program: Program) -> int:
    """Two ticks and 4 ms, even if its oscillator is as fast as it can be."""
    return math.ceil(1.5 * (2 * tick_us(program) + 4000) / WATCHDOG_COUNT_US)


def _pwm_timers(machine: Machine) -> list[str]:
    channels = (axis.channels for axis in machine.wiring.axes.values())
    return sorted({each["pwm"].timer for each in channels if "pwm" in each})


def _settings(program: Program, machine: Machine) -> Row:
    high, low = divmod(program.period_us, 1 << 32)
    clock_mhz = machine.clock_hz // 1_000_000
    store, clock = Store(program, machine.board), program.clock
    return (
        *(clock_mhz, machine.board.crystal_mhz, tick_us(program), low, high),
        *(MAX_SCAN_US if program.axes else 0xFFFF_FFFF, watchdog_counts(program)),
        *(machine.pwm_period, train_cycles(machine.clock_hz)),
        build_id(program, machine),
        *(len(program.image), _cell(program, clock.name) if clock else 0),
        *(machine.serial.unit, machine.serial.baud, machine.board.page_bytes),
        *(store.bank_bytes, store.word_ms, store.burst, store.reserve, store.bank_cost),
    )


def _add_axis(tables: dict[str, list[Row]], axis: str, program: Program, machine: Machine) -> None:
    wiring, io = machine.axis_wiring(axis), f"{axis}.Io."
    pins = {key: _pin(pin) for key, pin in wiring.pins.items()}
    tables["axes"].append(tuple(_cell(program, f"{axis}.{member}") for member in AXIS_CELLS))
    for key, pin in pins.items():
        if key in AXIS_INPUTS:
            tables["axis_inputs"].append((*pin, _cell(program, io + AXIS_INPUTS[key])))
        elif key in AXIS_OUTPUTS:
            tables["axis_outputs"].append((*pin, _cell(program, io + AXIS_OUTPUTS[key])))
        if key in (*COUNTED, *CAPTURED, "alarm"):
            tables["pull_ups"].append(pin)
    for key, channel in wiring.channels.items():
        if key == "pwm":
            pattern = f"patterns + {_pwm_timers(machine).index(channel.timer) * PATTERN_BYTES}"
            duty = _cell(program, io + "Duty")
            tables["pwms"].append((*_output(channel, pins[key]), pattern, duty))
        elif key == "step":
            direction = (*pins["direction"], _cell(program, io + "Reverse"))
            steps = ("pulses_script", _cell(program, io + "Steps"))
            tables["steppers"].append((*_output(channel, pins[key]), *direction, *steps))
        elif key == "encoder_a":
            tables["encoders"].append((TIMERS[channel.timer], _cell(program, io + "Count")))
        elif key in CAPTURED:
            cells = (_cell(program, io + key + member) for member in ("Count", "Seen"))
            tables["captures"].append((*_channel(channel), *cells))


def _pin(name: str) -> Row:
    return GPIOA + GPIO_STEP * (ord(name[1]) - ord("A")), int(name[2:])


def _channel(channel: Channel) -> Row:
    return TIMERS[channel.timer], channel.number - 1


def _output(channel: Channel, pin: Row) -> Row:
    controller, number = DMA_CHANNELS[channel.timer]
    return *_channel(channel), *pin, controller + DMA_FIRST_CHANNEL + DMA_STEP * (number - 1)


def _cell(program: Program, name: str) -> str:
    return f"plc_memory + {program.cell(name).offset}"
