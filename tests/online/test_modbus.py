"""Modbus RTU on the wire: the map, the exceptions, and noise."""

import random
import struct

import pytest
from pymodbus.framer import FramerRTU

PLANT = (
    "Valve AT %QX0.1 : BOOL; Mode AT %MX1.2 : BOOL; Guard AT %IX0.3 : BOOL; Level AT %IW2 : INT;"
    "Speed AT %MW0 : INT := -2; Twice AT %QW1 : INT; Flow AT %MD1 : REAL := 1.5;"
    "Total AT %ML0 : LINT := 16#0102030405060708; Small AT %MB0 : BYTE := 7; Gap AT %MW2 : INT;",
    "Twice := 2 * Speed;",
)
WIRING = '[pins]\n"%IW2" = "PA4"'


def framed(data):
    return data + FramerRTU.compute_CRC(data).to_bytes(2)


def ask(board, text, unit=1):
    """Both in hex, from the function code to before the CRC."""
    board.port.write(framed(bytes([unit]) + bytes.fromhex(text)))
    board.run(0.06)
    reply = board.chip.serial_receive()
    assert not reply or reply == framed(bytes([unit]) + reply[1:-2])
    return reply[1:-2].hex()


@pytest.mark.parametrize(
    "exchanges",
    [
        [("03 0400 0003", "03 06 fffe 0000 0000")],
        [("03 0802 0002", "03 04 3fc0 0000"), ("03 1000 0004", "03 08 0102 0304 0506 0708")],
        [("06 0400 0015", "06 0400 0015"), ("03 0001 0001", "03 02 002a")],
        [("10 0802 0002 04 4020 0001", "10 0802 0002"), ("03 0803 0001", "03 02 0001")],
        [("05 200a ff00", "05 200a ff00"), ("01 2008 0009", "01 02 0400")],
        [("0f 0001 0001 01 01", "0f 0001 0001"), ("01 0000 0002", "01 01 02")],
        [("02 0000 0008", "02 01 08"), ("04 0002 0001", "04 02 04d2")],
        [("06 2000 0100", "86 03"), ("03 2000 0001", "03 02 0007")],
        [("03 0500 0002", "83 02"), ("03 0400 007e", "83 03"), ("01 0000 0000", "81 03")],
        [("10 0400 0003 06 0001 0002 0003", "90 02"), ("03 0400 0001", "03 02 fffe")],
        [("06 0802 0001", "86 02"), ("05 0001 0001", "85 03"), ("2b 0e01 00", "ab 01")],
    ],
    ids=lambda exchanges: exchanges[0][0],
)
def test_requests_get_the_replies_that_the_map_gives(bench, exchanges):
    board = bench(*PLANT, machine=WIRING)
    board.chip.set_switch("PA3", True)
    board.chip.set_analog("PA4", 1234)
    board.run(0.02)
    for request, reply in exchanges:
        assert ask(board, request) == reply.replace(" ", "")


def test_a_broadcast_is_obeyed_in_silence_and_another_units_request_is_not(bench):
    board = bench(*PLANT, machine="[serial]\nunit = 9")
    assert ask(board, "06 0400 0001", unit=0) == ask(board, "06 0400 0002", unit=1) == ""
    assert ask(board, "03 0400 0001", unit=9) == "03020001"


def test_a_stopped_plc_is_read_but_takes_no_writes(bench):
    board = bench(*PLANT)
    board.connect().stop()
    assert (ask(board, "05 0001 ff00"), ask(board, "03 0400 0001")) == ("8504", "0302fffe")
    assert board.chip.level("PB1") == 0


def test_a_request_that_a_usb_adapter_splits_is_answered(bench):
    board, request = bench(*PLANT), framed(bytes.fromhex("01 06 0400 0009"))
    for part in (request[:3], request[3:]):
        board.port.write(part)
        board.run(0.016)
    assert board.chip.serial_receive() == request


def test_the_longest_requests_do_not_stop_a_busy_fast_task(bench):
    variables = "Bits AT %MX0.0 : ARRAY[1..2000] OF BOOL; i : INT; x : UDINT := 1;"
    body = "FOR i := 1 TO 2000 DO x := x * 3 XOR SHR(x, 1); END_FOR;"
    board = bench(variables, body, period="500us")
    for _ in range(5):
        assert ask(board, "01 2000 07d0") == "01fa" + "00" * 250
    assert board.connect().running


def bad_frames(rng, build):
    """Writes that noise has damaged, noise alone, and writes with a good CRC that make no sense."""
    online = struct.pack("<BBBBBI", 1, 65, 11, 1, 7, build)
    writes = [bytes.fromhex(text) for text in ("01 05 0001 ff00", "01 10 0400 0001 02 1234")]
    writes += [online + struct.pack("<IB", 1 << 17, 1)]
    while True:
        write, kind = rng.choice(writes), rng.randrange(8)
        frame, at = bytearray(framed(write)), rng.randrange(len(write))
        if kind < 2:
            for _ in range(rng.randint(1, 4)):
                frame[rng.randrange(len(frame))] ^= 1 << rng.randrange(8)
        elif kind == 2:
            frame[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        elif kind == 3:
            frame = rng.randbytes(rng.choice([1, 3, 8, 8, 8, 20] * 30 + [300]))
        if kind < 4:
            if frame != framed(bytes(frame[:-2])):
                yield bytes(frame)
        elif kind == 4:
            yield framed(write[: max(at, 2)] if rng.random() < 0.5 else write + rng.randbytes(1))
        elif kind == 5:
            yield framed(
                bytes([1, rng.choice([5, 6, 15, 16]), rng.randint(64, 255)]) + rng.randbytes(3)
            )
        elif kind == 6:
            yield framed(online[:4] + bytes([rng.randint(2, 255)]) + rng.randbytes(9))
        else:
            yield framed(online + struct.pack("<IB", rng.randrange(1 << 12, 1 << 32), 1))


def test_a_hundred_thousand_bad_frames_change_nothing_and_the_next_good_one_is_answered(bench):
    board, rng = bench(*PLANT, machine="clock_mhz = 8"), random.Random(2)
    plc, frames = board.connect(), bad_frames(rng, board.firmware.build)
    memory = board.memory
    before = bytes(memory)
    for count in range(1, 100_001):
        frame = next(frames)
        board.chip.serial_send(frame)
        board.chip.run(len(frame) / 11520 + 0.0026)
        assert memory == before, frame.hex()
        if count % 500 == 0:
            board.run(0.03)
            board.chip.serial_receive()
            assert (ask(board, "03 0400 0001"), board.chip.level("PB1")) == ("0302fffe", 0)
    assert (plc.running, plc.forces) == (True, {})
