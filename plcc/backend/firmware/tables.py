"""The tables of firmware_stubs/tables.h, written as data in the linker's script language.

So the stubs are compiled once for all machines, and a build runs no C compiler.
"""

from __future__ import annotations

import math
from collections import defaultdict

from plcc.binary.program import Program
from plcc.machine import Machine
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
SERVO_TICK_US = 1000
LONGEST_TICK_US = 200_000  # SysTick has 24 bits, which last 233 ms at 72 MHz

TABLES = (
    *("scan_inputs", "scan_outputs", "axis_inputs", "axis_outputs", "pull_ups"),
    *("pwms", "encoders", "captures"),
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


def table_script(program: Program, machine: Machine) -> str:
    tables: dict[str, list[Row]] = defaultdict(list, settings=[_settings(program, machine)])
    for address, pin in machine.wired(program).items():
        name = "scan_inputs" if address.startswith("%I") else "scan_outputs"
        tables[name].append((*_pin(pin), _cell(program, address)))
    for axis in program.axes:
        _add_axis(tables, axis, program, machine)

    lines = []
    for name in ("settings", *TABLES):
        rows = (" ".join(f"LONG({word})" for word in row) for row in tables[name])
        lines += [f"{name} = .;", *rows, f"{name}_end = .;"]
    return "\n".join(lines)


def tick_us(program: Program) -> int:
    """A period that is no whole number of ticks is kept on average, and never a tick late."""
    if program.axes:
        return SERVO_TICK_US
    if program.period_us <= LONGEST_TICK_US:
        return program.period_us
    return max(math.gcd(program.period_us, LONGEST_TICK_US), SERVO_TICK_US)


def _settings(program: Program, machine: Machine) -> Row:
    high, low = divmod(program.period_us, 1 << 32)
    clock_mhz = machine.clock_hz // 1_000_000
    return clock_mhz, machine.board.crystal_mhz, tick_us(program), low, high, machine.pwm_period


def _add_axis(tables: dict[str, list[Row]], axis: str, program: Program, machine: Machine) -> None:
    wiring, io = machine.axis_wiring(axis), f"{axis}.Io."
    pins = {key: _pin(pin) for key, pin in wiring.pins.items()}
    for key, pin in pins.items():
        if key in AXIS_INPUTS:
            tables["axis_inputs"].append((*pin, _cell(program, io + AXIS_INPUTS[key])))
        elif key in AXIS_OUTPUTS:
            tables["axis_outputs"].append((*pin, _cell(program, io + AXIS_OUTPUTS[key])))
        if key in (*COUNTED, *CAPTURED, "alarm"):
            tables["pull_ups"].append(pin)
    for key, channel in wiring.channels.items():
        if key == "pwm":
            tables["pwms"].append((*_channel(channel), *pins[key], _cell(program, io + "Duty")))
        elif key == "encoder_a":
            tables["encoders"].append((TIMERS[channel.timer], _cell(program, io + "Count")))
        elif key in CAPTURED:
            cells = (_cell(program, io + key + member) for member in ("Count", "Seen"))
            tables["captures"].append((*_channel(channel), *cells))


def _pin(name: str) -> Row:
    return GPIOA + GPIO_STEP * (ord(name[1]) - ord("A")), int(name[2:])


def _channel(channel: Channel) -> Row:
    return TIMERS[channel.timer], channel.number - 1


def _cell(program: Program, name: str) -> str:
    return f"plc_memory + {program.cell(name).offset}"
