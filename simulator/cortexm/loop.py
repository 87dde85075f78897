"""The run loop."""

from __future__ import annotations

from simulator.cortexm.state import Core, Stop
from simulator.jit import inline


@inline
def resume(core: Core, until_cycle: int, until_address: int) -> int:
    """Run until the cycle, the address, a peripheral access or an error. Returns a `Stop`."""
    return Stop.UNDEFINED.value


@inline
def pend_interrupt(core: Core, irq: int) -> None:
    """Pend external interrupt `irq`, as a pulse on its line does."""
