"""Timing of the prefetch unit: three 32-bit words, requested one a cycle.

Flash with wait states is an estimate. It reads 64-bit lines in 1 + `wait_states` cycles each, one
at a time, and starts on the next line as the core takes the end of the one before.
A fetch from SRAM reaches the bus a cycle late, and only one is under way at a time.
"""

from __future__ import annotations

from simulator.cortexm.state import SRAM, Fetch
from simulator.jit import inline, inner

LATENCY = 2  # from the request of a word until it can be decoded
_LONG_AGO = -99


@inline
def in_sram(fetch: Fetch) -> bool:
    return fetch.address >= SRAM


@inline
def arrival(fetch: Fetch, address: int, length: int) -> int:
    """The cycle from which the next instruction can be decoded."""
    return fetch.words[1 if (address & 2) + length > 4 else 0] + LATENCY


@inline
def _requested(fetch: Fetch, cycle: int) -> bool:
    return cycle == fetch.words[0] or cycle == fetch.words[1] or cycle == fetch.words[2]


@inline
def _next_line(fetch: Fetch) -> int:
    """The soonest that slow flash can deliver the line after that of the third word."""
    words = fetch.words
    return (
        max(words[2], words[1 if fetch.address & 4 else 2] + 1, fetch.bus_free) + fetch.wait_states
    )


@inner
def _idle_from(fetch: Fetch, cycle: int) -> int:
    """When the memory can begin a read, having finished any that it began before `cycle`."""
    if in_sram(fetch):
        return cycle + _requested(fetch, cycle)
    words = fetch.words
    lines = (words[1], words[1]) if fetch.address & 4 else (words[0], words[2])
    for delivered in (lines[0], lines[1], _next_line(fetch)):
        if cycle <= delivered < cycle + fetch.wait_states:
            return delivered + 1
    return cycle


@inner
def request_next(fetch: Fetch, cycle: int) -> None:
    """Drop the first word, which makes room for another request from `cycle` on."""
    words = fetch.words
    request = max(max(words[2] + 1, cycle) + in_sram(fetch), fetch.bus_free)
    if fetch.address & 4:
        request = max(request, _next_line(fetch))
    words[0], words[1], words[2] = words[1], words[2], request
    fetch.address += 4


@inner
def restart(fetch: Fetch, address: int, cycle: int, wait_states: int) -> None:
    """Empty the queue, and request the word at `address` from `cycle` on."""
    cycle = _idle_from(fetch, max(cycle, fetch.bus_free))
    fetch.address = address
    fetch.wait_states = 0 if in_sram(fetch) else wait_states
    fetch.words[1] = fetch.words[2] = cycle + in_sram(fetch) + fetch.wait_states
    request_next(fetch, cycle)
    request_next(fetch, cycle)


@inline
def hold_place(fetch: Fetch, cycle: int) -> None:
    """The queue has room for its third word only from `cycle`."""
    fetch.words[2] = max(fetch.words[2], cycle + in_sram(fetch))


@inline
def cancel(fetch: Fetch, cycle: int) -> None:
    """Drop the requests that would be made from `cycle` on."""
    for slot in range(3):
        if fetch.words[slot] >= cycle + in_sram(fetch) + fetch.wait_states:
            fetch.words[slot] = _LONG_AGO


@inner
def _occupy_bus(fetch: Fetch, cycle: int, cycles: int) -> None:
    """Something else takes the bus: the requests that have not been made yet slip."""
    fetch.bus_free = free = cycle + cycles
    for slot in range(3):
        if fetch.words[slot] >= cycle:
            starts_line = not fetch.address + 4 * slot & 4
            fetch.words[slot] = max(fetch.words[slot], free + starts_line * fetch.wait_states)
            free = fetch.words[slot] + 1 + in_sram(fetch)


@inner
def share_flash(fetch: Fetch, cycle: int, transfers: int) -> int:
    """The cycle after the last of some reads, which go before fetches from the same flash."""
    cycle, cycles = _idle_from(fetch, cycle), transfers * (1 + fetch.wait_states)
    _occupy_bus(fetch, cycle, cycles)
    return cycle + cycles


@inner
def share_sram(fetch: Fetch, cycle: int, transfers: int, writes: bool) -> int:
    """The cycle after the last of some transfers, which give way to fetches from the same SRAM."""
    for _ in range(transfers):
        cycle = _idle_from(fetch, max(cycle, fetch.sram_free)) + 1
        if writes and _requested(fetch, cycle):  # a read right after a write waits
            _occupy_bus(fetch, cycle, 1)
            fetch.sram_free = cycle + 2
    return cycle


@inline
def fetch_in_vain(fetch: Fetch, cycle: int) -> None:
    """Request the target of a branch that is then not taken."""
    if not in_sram(fetch):
        share_flash(fetch, cycle, 1)
    elif not _requested(fetch, cycle):
        _occupy_bus(fetch, cycle + 1, 2)
