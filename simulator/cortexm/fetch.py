"""Timing of the prefetch unit: three 32-bit words, requested one a cycle.

Slow memory is an estimate. It reads a line in 1 + `delay` cycles, one line at a time. For flash,
a line is 64 bits and the delay is its wait states; for SRAM, they are 32 bits and one cycle.
"""

from __future__ import annotations

from simulator.cortexm.state import SRAM, Fetch
from simulator.jit import inline

LATENCY = 2  # from the request of a word until it can be decoded


@inline
def arrival(fetch: Fetch, address: int, length: int) -> int:
    """The cycle from which the next instruction can be decoded."""
    return (fetch.second if (address & 2) + length > 4 else fetch.first) + LATENCY


@inline
def request_next(fetch: Fetch, cycle: int) -> None:
    """Drop the first word, which makes room for another request from `cycle` on."""
    request = max(fetch.third + 1, cycle, fetch.bus_free)
    fetch.address += 4
    if fetch.delay and (fetch.address >= SRAM or not fetch.address & 4):
        request = fetch.line = max(request, fetch.line + 1 + fetch.delay)
    fetch.first, fetch.second, fetch.third = fetch.second, fetch.third, request


@inline
def restart(fetch: Fetch, address: int, cycle: int, wait_states: int) -> None:
    """Empty the queue, and request the word at `address` from `cycle` on."""
    cycle = max(cycle, fetch.bus_free)
    if fetch.delay:  # a read that has begun is finished first
        begun = fetch.line - fetch.delay
        cycle = max(cycle, fetch.line + 1) if begun < cycle else begun
    fetch.address, fetch.delay = address, 1 if address >= SRAM else wait_states
    fetch.third = fetch.line = cycle + fetch.delay
    request_next(fetch, cycle)
    request_next(fetch, cycle)


@inline
def occupy_bus(fetch: Fetch, cycle: int, cycles: int) -> None:
    """Something else takes the bus: the requests that have not been made yet slip."""
    fetch.bus_free = free = cycle + cycles
    if fetch.first >= cycle:
        fetch.first = max(fetch.first, free)
    if fetch.second >= cycle:
        fetch.second = max(fetch.second, fetch.first + 1, free)
    if fetch.third >= cycle:
        fetch.third = max(fetch.third, fetch.second + 1, free)
