"""An axis's state, in words."""

from __future__ import annotations

from plcc.runtime.motion_errors import error_in_words
from plcc.testing.watched import WatchedPlc

_LIMITS = {
    f"Limit{layer}{end}": f"limit {layer} {end.lower()}"
    for layer in (1, 2)
    for end in ("Negative", "Positive")
}


def describe_axis(plc: WatchedPlc, name: str) -> list[str]:
    def member(path: str) -> int | float:
        value: int | float = plc.program.cell(f"{name}.{path}").unpack(plc.engine.memory)
        return value

    axis, state = plc.axis(name), plc.program.cell(f"{name}.State").show(plc.engine.memory)
    drive = f"drive {'on' if axis.enabled else 'off'}{', brake closed' * axis.braked}"
    state = f"was in {state} when the PLC stopped" if plc.failure else f"is in {state}"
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
