"""An axis's state, and any ErrorID, in words."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

from plcc.testing.watched import WatchedPlc

_CONSTANT = re.compile(r"MC_(\w+) *: *WORD *:= *16#(\w+);(?: *// *(.*))?")
_LIMITS = {
    f"Limit{layer}{end}": f"limit {layer} {end.lower()}"
    for layer in (1, 2)
    for end in ("Negative", "Positive")
}


@cache
def _errors() -> dict[int, str]:
    source = files("plcc").joinpath("library/motion/errors.st").read_text("utf-8")
    return {
        int(number, 16): ". ".join(filter(None, (name.replace("_", " ").lower(), comment)))
        for name, number, comment in _CONSTANT.findall(source)
    }


def error_in_words(error_id: int) -> str:
    words = _errors().get(error_id)
    return f"16#{error_id:04X}" + (f", {words}" if words else "")


def describe_axis(plc: WatchedPlc, name: str) -> list[str]:
    def member(path: str) -> int | float:
        value: int | float = plc.program.cell(f"{name}.{path}").unpack(plc.engine.memory)
        return value

    axis, state = plc.axis(name), plc.program.cell(f"{name}.State").show(plc.engine.memory)
    drive = f"drive {'on' if axis.enabled else 'off'}{', brake closed' * axis.braked}"
    state = f"was in {state} when the PLC stopped" if plc.fault else f"is in {state}"
    lines = [f"Axis {name} {state}, {'' if member('Homed') else 'not '}homed, {drive}"]
    if error_id := int(member("ErrorID")):
        lines.append(f"  error {error_in_words(error_id)}")
    motion = f"moving at {axis.velocity:.2f} mm/s" if round(axis.velocity, 2) else "at rest"
    reported = f"{name}.Position is {member('Position'):.3f}"
    lines.append(f"  the carriage is at {axis.position:.3f} mm, {motion}; {reported}")
    if plc.scans:  # until then, nothing has read the switches
        seen = ["the home switch on"] if member("Io.Home") else []
        seen += (f"{words} tripped" for pin, words in _LIMITS.items() if not member(f"Io.{pin}"))
        if seen:
            lines.append(f"  the controller sees {', '.join(seen)}")
    if axis.faults:
        lines.append(f"  injected faults: {', '.join(axis.faults)}")
    if axis.touched_stop:
        lines.append(f"  it hit a mechanical stop at {axis.impact_speed:.3g} mm/s")
    return lines
