"""The model of the ROM bootloader, against ST's AN3155 and Debian's stm32flash."""

import functools
import operator
import random
import struct
import subprocess

import pytest

from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort, VirtualBoard
from simulator.cortexm import FLASH, SRAM
from tests.cortexm.firmware import image, logged_so_far
from tests.support import needs

ACK, NACK = b"\x79", b"\x1f"
GET, VERSION, ID, READ, GO, WRITE, ERASE = 0x00, 0x01, 0x02, 0x11, 0x21, 0x31, 0x43
PROTECT_WRITES, UNPROTECT_WRITES, PROTECT_READS, UNPROTECT_READS = 0x63, 0x73, 0x82, 0x92
DATA = bytes(range(256))


def checked(data):
    return bytes([*data, functools.reduce(operator.xor, data)])


class Host:
    def __init__(self, parity="E", **options):
        self.board = SimulatedBoard(**options)
        self.board.boot0 = True
        self.port = SimulatedPort(self.board, parity=parity, timeout=1)

    def say(self, data, count=1):
        self.port.write(data)
        return self.port.read(count)

    def wake(self):
        """Once any reset is over, and what it cut short has arrived."""
        self.port.reset_output_buffer()
        self.board.run(0.001)
        self.port.reset_input_buffer()
        assert self.say(b"\x7f") == ACK
        return self

    def command(self, code, *parts):
        """The answer to the last part, or the first that is no ACK."""
        for part in (bytes([code, code ^ 0xFF]), *parts):
            if (answer := self.say(part)) != ACK:
                break
        return answer

    def read(self, address, size):
        self.command(READ, checked(address.to_bytes(4)), bytes([size - 1, size - 1 ^ 0xFF]))
        return self.port.read(size)

    def write(self, address, data):
        return self.command(WRITE, checked(address.to_bytes(4)), checked([len(data) - 1, *data]))

    def erase(self, *pages):
        return self.command(ERASE, checked([len(pages) - 1, *pages]))


@pytest.fixture
def host():
    return Host().wake()


def test_it_gives_its_commands_and_version(host):
    commands = bytes.fromhex("00 01 02 11 21 31 43 63 73 82 92")
    assert host.say(b"\x00\xff", 15) == ACK + b"\x0b\x22" + commands + ACK
    assert host.say(b"\x01\xfe", 5) == ACK + b"\x22\0\0" + ACK


@pytest.mark.parametrize(
    ("board", "chip_id", "kib", "page"),
    [("bluepill", 0x410, 64, 1024), ("stm32f103vc", 0x414, 256, 2048)],
)
def test_each_chip_has_its_own_id_flash_size_and_pages(board, chip_id, kib, page):
    host = Host(board=board).wake()
    assert host.say(b"\x02\xfd", 5) == ACK + b"\x01" + chip_id.to_bytes(2) + ACK
    assert host.read(0x1FFF_F7E0, 2) == struct.pack("<H", kib)
    assert host.write(FLASH + page - 128, DATA) == host.erase(1) == ACK
    assert host.read(FLASH + page - 128, 256) == DATA[:128] + b"\xff" * 128


def test_writes_and_erases_take_the_data_sheets_longest_times(host):
    byte, start = 11 / 115200, host.board.time
    host.write(FLASH, DATA)
    assert host.board.time - start == pytest.approx(268 * byte + 128 * 70e-6, abs=2 * byte)
    start = host.board.time
    host.erase(0, 1, 2)
    assert host.board.time - start == pytest.approx(9 * byte + 3 * 0.04, abs=2 * byte)
    assert host.board.chip.erase_counts[:4] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    "request_",
    [
        (0x44,),
        (READ, bytes(5)),
        (READ, b"\x08\0\0\0\0"),
        (READ, checked((FLASH + 65535).to_bytes(4)), b"\x01\xfe"),
        (WRITE, checked((SRAM + 0x1FC).to_bytes(4))),
        (WRITE, checked(FLASH.to_bytes(4)), b"\x03ABCD\0"),
        (WRITE, checked((FLASH + 2).to_bytes(4)), checked(b"\x03ABCD")),
        (ERASE, checked([0, 64])),
        (GO, checked((0x1FFF_F000).to_bytes(4))),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(host, request_):
    assert host.command(*request_) == NACK
    assert set(host.board.flash) == {0xFF} and not any(host.board.chip.erase_counts)
    assert host.command(GET) == ACK


def test_a_write_over_data_is_refused(host):
    assert (host.write(FLASH, b"ABCD"), host.write(FLASH, b"abcd")) == (ACK, NACK)
    assert host.read(FLASH, 4) == b"ABCD"


def test_a_command_that_is_cut_short_waits_for_the_rest(host):
    assert host.say(b"\x7f") == b""
    host.board.run(60)
    assert host.say(b"\x7f") == NACK


def test_any_first_byte_but_0x7f_leaves_it_deaf_until_a_reset():
    host = Host()
    host.say(b"\x01", 10)
    assert ACK not in host.say(b"\x7f", 10) + host.say(b"\x00\xff", 20)
    host.board.reset()
    host.wake()


def test_a_host_without_parity_cannot_write():
    host = Host(parity="N")
    host.say(b"\x7f")
    assert host.write(FLASH, DATA) != ACK


def test_write_protection_silently_keeps_its_sectors_until_it_is_removed(host):
    host.write(FLASH + 4096, b"kept")
    assert host.command(PROTECT_WRITES, checked([0, 1])) == ACK
    assert host.wake().erase(4) == host.write(FLASH + 4092, b"new new new ") == ACK
    assert host.read(FLASH + 4092, 12) == b"new kept" + b"\xff" * 4
    assert host.command(UNPROTECT_WRITES) + host.port.read(1) == ACK + ACK
    assert host.wake().erase(4) + host.read(FLASH + 4096, 1) == ACK + b"\xff"


def test_read_protection_refuses_access_and_its_removal_erases_everything(host):
    host.write(FLASH + 9000, b"kept")
    assert host.command(PROTECT_READS) + host.port.read(1) == ACK + ACK
    host.board.power_cycle()
    host.wake()
    assert {host.command(code) for code in (READ, GO, WRITE, ERASE)} == {NACK}
    assert host.command(UNPROTECT_READS) + host.port.read(1) == ACK + ACK
    assert host.wake().read(FLASH + 9000, 4) == b"\xff" * 4


def test_a_power_cut_in_a_write_leaves_its_start_one_torn_half_word_and_blank_flash(host):
    host.board.after(0.030, host.board.power_cycle)
    assert host.write(FLASH, bytes(256)) == b""
    torn = host.wake().read(FLASH, 256).lstrip(b"\0")
    assert 100 < len(torn) < 150 and set(torn[2:]) == {0xFF}


def test_go_starts_a_program_that_can_jump_back(host):
    back = "ldr r0, =0x1FFFF000; ldr sp, [r0]; ldr pc, [r0, #4]"
    code = image(f"add r11, #0x400; log #7; {back}")
    for at in range(0, len(code), 256):
        host.write(FLASH + at, code[at : at + 256].ljust(256, b"\xff"))
    assert host.command(GO, checked(FLASH.to_bytes(4))) == ACK
    assert host.wake().read(SRAM + 0x400, 4) == b"\7\0\0\0"


def stm32flash(board, *options):
    command = ["stm32flash", "-m", "8n1", "-b", "115200", *map(str, options), board.port]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@needs("stm32flash")
@pytest.mark.parametrize("start", [("-g", 0), ("-R",)])
def test_stm32flash_writes_verifies_and_starts_a_program(start, tmp_path):
    code = image("log #7; 1: wfi; b 1b") + random.Random(0).randbytes(2000)
    (tmp_path / "image.bin").write_bytes(code)
    with VirtualBoard() as board:
        done = stm32flash(board, "-w", tmp_path / "image.bin", "-v", *start)
        assert done.returncode == 0 and "0x0410" in done.stdout, done.stderr
        board.run(0.01)
    assert board.flash.startswith(code) and logged_so_far(board.chip.cpu) == [7]


@needs("stm32flash")
def test_stm32flash_reads_the_flash_only_while_that_is_not_protected(tmp_path):
    read = ("-r", tmp_path / "read.bin", "-S", f"{FLASH}:256")
    with VirtualBoard() as board:
        board.chip.cpu.write(FLASH + 8, DATA)
        assert stm32flash(board, *read).returncode == 0
        assert (tmp_path / "read.bin").read_bytes()[8:] == DATA[:-8]
        for option, refused in (("-j", True), ("-k", False)):
            assert stm32flash(board, option).returncode == 0
            board.run(0.01)
            assert bool(stm32flash(board, *read).returncode) == refused
    assert (tmp_path / "read.bin").read_bytes() == b"\xff" * 256


@pytest.mark.parametrize("seed", range(3))
def test_after_random_commands_and_random_code_the_chip_can_still_be_flashed(seed):
    host, rng = Host().wake(), random.Random(seed)
    host.port.timeout = 0.04
    for _ in range(150):
        address = (
            rng.choice([FLASH, FLASH + 65400, SRAM + 0x200, 0x1FFF_F800]) + rng.randrange(3) * 4
        )
        data = struct.pack("<II", SRAM + 0x800, address + 9) + rng.randbytes(rng.randrange(240))
        parts = checked(address.to_bytes(4)), checked([len(data) - 1, *data])
        code = rng.choice([READ, GO, WRITE, WRITE, WRITE, ERASE, rng.randrange(256)])
        if host.command(code, *parts[code == ERASE :]) != ACK:
            host.board.power_cycle(rng.randrange(100))
            host.wake()
    host.port.timeout = 1
    host.board.power_cycle()
    assert host.wake().command(UNPROTECT_READS) + host.port.read(1) == ACK + ACK
    assert host.wake().write(FLASH, DATA) + host.read(FLASH, 256) == ACK + DATA
