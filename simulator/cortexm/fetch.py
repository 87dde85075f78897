"""Timing of the prefetch unit: three 32-bit words, requested one a cycle over the flash's bus.

With wait states, this is an estimate from ST's manual: the flash reads 64-bit lines, each in
1 + wait states cycles, and stays one line ahead of the core.
"""

from __future__ import annotations

from simulator.cortexm.state import Fetch
from simulator.jit import inline

LATENCY = 2  # from the request of a word until it can be decoded


@inline
def arrival(fetch: Fetch, address: int, length: int) -> int:
    """The cycle from which the next instruction can be decoded."""
    return (fetch.second if (address & 2) + length > 4 else fetch.first) + LATENCY


@inline
def request_next(fetch: Fetch, cycle: int, wait_states: int) -> None:
    """Drop the first word, which makes room for another request from `cycle` on."""
    request = max(fetch.third + 1, cycle, fetch.bus_free)
    fetch.address += 4
    if wait_states and not fetch.address & 4:
        request = fetch.line = max(request, fetch.line + 1 + wait_states)
    fetch.first, fetch.second, fetch.third = fetch.second, fetch.third, request


@inline
def restart(fetch: Fetch, address: int, cycle: int, wait_states: int) -> None:
    """Empty the queue, and request the word at `address` from `cycle` on."""
    fetch.third = fetch.line = max(cycle, fetch.bus_free) + wait_states
    fetch.address = address
    request_next(fetch, cycle, wait_states)
    request_next(fetch, cycle, wait_states)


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
