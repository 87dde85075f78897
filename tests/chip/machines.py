"""machine.toml text for the tests."""

import tomllib

from plcc.diagnostics import Place
from plcc.machine.axis import read_settings

AXIS_PINS = {
    "pwm": "PA8",
    "direction": "PB12",
    "enable": "PB13",
    "brake": "PB14",
    "encoder_a": "PB6",
    "encoder_b": "PB7",
    "index": "PB8",
    "home": "PB9",
    "limit1_negative": "PB10",
    "limit1_positive": "PB11",
    "limit2_negative": "PB3",
    "limit2_positive": "PB4",
    "release": "PA15",
}


def reference(changes=""):
    """The reference axis's settings, with these lines of TOML over them."""
    return read_settings("X", tomllib.loads(f"preset = 'reference'\n{changes}"), Place())


def pin_table(name, **changes):
    """The reference axis's pins on the Blue Pill. A change to None leaves that key out."""
    lines = (f'{key} = "{pin}"\n' for key, pin in (AXIS_PINS | changes).items() if pin)
    return f"[axis.{name}.pins]\n{''.join(lines)}"


def axis_table(name="X", settings="", **changes):
    return f"[axis.{name}]\npreset = 'reference'\n{settings}\n{pin_table(name, **changes)}"


def further_axis_table(name, pwm, encoder, first_free):
    """An axis of the stm32f103vc, with its plain pins taken in a row from `first_free`."""
    timed = dict(zip(("pwm", "encoder_a", "encoder_b", "index"), (pwm, *encoder), strict=True))
    plain = [key for key in AXIS_PINS if key not in timed]
    port, first = first_free[:2], int(first_free[2:])
    return axis_table(name, **timed, **{key: f"{port}{first + n}" for n, key in enumerate(plain)})
