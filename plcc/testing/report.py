"""What a failed test's report says about its PLCs."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from plcc.diagnostics import PlccError
from plcc.runtime.power_flow import live_diagrams
from plcc.testing.axes import describe_axis
from plcc.testing.bench import Bench
from plcc.testing.plot import History
from plcc.testing.rungs import Explainer
from plcc.testing.watched import WatchedPlc

MOST_VARIABLES = 4
MOST_PLCS = 3  # a property-based test may load hundreds
_LONGEST_NAME = 150


def sections(bench: Bench, test: str, plots: Path) -> Iterator[tuple[str, str]]:
    """A title and a text for each of the latest PLCs."""
    for number, plc in enumerate(bench.plcs[-MOST_PLCS:], 1):
        plot = plots / f"{_file_name(test)}{f'-{number}' * (number > 1)}.png"
        when = "stopped by a fault" if plc.failure else f"at {plc.time:.10g} s"
        title = f"{plc.build.paths[0].name} on {plc.engine_name}, {when}"
        yield title, "\n".join(_lines(plc, test, plot))


def _lines(plc: WatchedPlc, test: str, plot: Path) -> Iterator[str]:
    history = History(plc, [*reversed(plc.read_at)], plc.written)
    twin = plc.replay(history.sample)
    diagrams = live_diagrams(plc.build.probed, twin.engine.memory) if twin else []
    explainer = Explainer(twin, diagrams) if twin and not plc.failure else None
    for name in plc.last_read[:MOST_VARIABLES]:
        yield f"{name} is {plc.program.cell(name).show(plc.engine.memory)}"
        yield from (f"  {line}" for line in (explainer.explain(name) if explainer else ()))
    for axis in plc.program.axes:
        yield from describe_axis(plc, axis)
    if plc.build.plain.unit is None:
        yield "A .plcb holds no diagrams: test its source to see the rungs."
    if not twin:
        yield "There are no rungs and no plot, as a replay on the fast engine ended differently."
    elif history.times:
        try:
            history.save(plot, test)
        except PlccError as failure:
            yield f"There is no plot: {failure}"
        else:
            yield f"Plot: {plot}"


def _file_name(test: str) -> str:
    """Where the test's id does not survive whole, a checksum keeps it apart from its like."""
    plain = re.sub(r"\.py::|::|/|\[", ".", test).removesuffix("]").replace(" ", "_")
    name = re.sub(r"[^\w.-]", "_", plain, flags=re.ASCII)[-_LONGEST_NAME:].lstrip(".")
    return name if name == plain else f"{name}-{zlib.crc32(test.encode()):08x}"
