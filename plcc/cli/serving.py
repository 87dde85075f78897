"""plcc run --modbus: scans in real time, with a Modbus TCP server answering between them."""

from __future__ import annotations

import ipaddress
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from plcc.binary.registers import register_map
from plcc.diagnostics import Code, Diagnostic, Place
from plcc.link.modbus_tcp import ModbusServer
from plcc.runtime.pace import Pace
from plcc.runtime.plc import Plc
from plcc.runtime.trace import Recorder

LONGEST_WAIT = 0.1  # seconds, so that Ctrl-C is prompt whatever the period


class _Ended(Exception):
    """By a signal, between two scans."""


@contextmanager
def serving(plc: Plc, address: tuple[str, int], record: Recorder | None) -> Iterator[Recorder]:
    """Gives what to call after each scan. Ctrl-C ends the block as if it had finished."""
    server = ModbusServer(plc.program, lambda: plc.engine.memory, plc.write, address)
    pace = Pace(plc)

    def between_scans(scan: int, memory: memoryview) -> None:
        if record:
            record(scan, memory)
        while not signals:
            server.serve(min(lead := pace.lead(), LONGEST_WAIT))
            if lead <= LONGEST_WAIT:
                return
        raise _Ended

    with closing(server), _signals_noted() as signals, suppress(_Ended):
        _announce(plc, server)
        yield between_scans


@contextmanager
def _signals_noted() -> Iterator[list[int]]:
    noted: list[int] = []
    ending = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(each, lambda number, _: noted.append(number)) for each in ending]
    try:
        yield noted
    finally:
        for each, handler in zip(ending, before, strict=True):
            signal.signal(each, handler)


def _announce(plc: Plc, server: ModbusServer) -> None:
    host = f"[{server.host}]" if ":" in server.host else server.host
    print(f"Modbus TCP on {host}:{server.port}", flush=True)
    warnings = []
    if not ipaddress.ip_address(server.host).is_loopback:
        cause = "Modbus has no password, so anyone who reaches this port can write to the PLC"
        warnings.append((cause, "leave out the host, to serve this computer alone"))
    if not register_map(plc.program):
        cause = "the program has no address that is in the Modbus map"
        warnings.append((cause, "locate a variable: Level AT %MW0 : INT"))
    for cause, remedy in warnings:
        print(Diagnostic(Code.PORT, Place(), cause, remedy, "warning"), file=sys.stderr)
