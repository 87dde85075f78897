"""Power cuts, pulled adapters and noise in the middle of flashing, all in simulated time."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from plcc.diagnostics import PlccError
from plcc.link import chip_memory
from plcc.runtime.virtual_board import SimulatedPort
from tests.flashing.bench import Bench, build

CUTS = 200
LONGEST_FLASH = 30  # simulated seconds, however it ends
LOADER_SECONDS = 0.1  # to erase and write it
TOTAL = 1234


class NoisyPort(SimulatedPort):
    """Loses, changes and adds bytes in both directions."""

    rate, random = 0, None

    def write(self, data):
        return super().write(self._spoil(data))

    def read(self, size=1):
        return self._spoil(super().read(size))[:size]

    def _spoil(self, data):
        spoilt = bytearray()
        for byte in data:
            faults = [], [byte ^ 1 << self.random.randrange(8)], [0xFF, byte]
            spoilt += bytes(
                self.random.choice(faults) if self.random.random() < self.rate else [byte]
            )
        return bytes(spoilt)


class Watched(Bench):
    """Runs build 0 with a retained value. No output may be on but that of a whole build."""

    def __init__(self, monkeypatch, **options):
        super().__init__(build(0), **options)
        monkeypatch.setattr(chip_memory.time, "sleep", self.run)
        plc = self.connect(build(0))
        plc["Total"] = TOTAL
        plc.scan(2)
        self.every(0.2, self.check_outputs)

    def check_outputs(self):
        if lit := self.lit:
            assert not self.in_bootloader
            assert lit == [some.lamp for some in map(build, (0, 1)) if self.holds_image(some)]

    def holds_image(self, some):
        return self.flash[1024:].startswith(some.firmware.flash[1024:])

    def flashes(self, new):
        start = self.time
        with suppress(PlccError):
            return self.flash_with(new, stop=True).running
        assert self.time - start < LONGEST_FLASH
        return False


def with_older_loader(board):
    """One byte of its first page, after the code, differs from today's."""
    page = bytearray(board.flash[:1024])
    page[-1] ^= 0x55
    board.put(bytes(page))


def test_after_any_cut_nothing_half_written_runs_no_value_is_lost_and_the_next_flash_works(
    monkeypatch,
):
    whole = Watched(monkeypatch)
    start = whole.time
    assert whole.flashes(build(1))
    outcomes = Counter(cut_at(seed, whole.time - start, monkeypatch) for seed in range(CUTS))
    assert all(outcomes[each] for each in ("old", "torn", "new", "finished", "jumper")), outcomes


def cut_at(seed, duration, monkeypatch):
    chance, board = random.Random(seed), Watched(monkeypatch)
    new_loader = seed % 4 == 0
    if new_loader:
        with_older_loader(board)
    old_loader = board.flash[:1024]
    kind = chance.choice(["power", "adapter", "both"])  # a board may be fed by its adapter
    when, length = chance.uniform(0, duration), chance.choice([0.003, 0.3, 2, 100])
    cut = []

    def begin():
        cut.append(kind)
        if kind != "adapter":
            board.power_off(seed)
        if kind != "power":
            board.port.unplug()
        board.after(length, end)

    def end():
        if cut and cut.pop() != "power":
            board.port.plug_in()
        board.power_on()

    def aim_at_the_loader():
        if board.chip.erase_counts[0]:
            board.after(chance.uniform(0, LOADER_SECONDS), begin)
        else:
            board.after(0.01, aim_at_the_loader)

    board.after(*((0, aim_at_the_loader) if new_loader else (when, begin)))
    finished = board.flashes(build(1))
    board.run(0.3)
    end()
    board.run(0.3)
    board.check_outputs()
    board.port = SimulatedPort(board)
    held = [name for name, n in (("old", 0), ("new", 1)) if board.holds_image(build(n))]
    outcome = "finished" if finished else held[0] if held else "torn"
    if board.flash[:1024] not in (old_loader, build(1).firmware.flash[:1024]):
        assert new_loader, seed
        board.boot0, outcome = True, "jumper"
        board.reset()
    if not finished and not board.flashes(build(1)):
        # Power that returns in the middle of a transfer sets the ROM to a wrong baud rate.
        assert kind == "power" and length < LONGEST_FLASH, (seed, kind, when, length)
        board.reset()
        assert board.flashes(build(1)), seed
        outcome = "reset"
    assert board.holds(build(1)), seed
    assert (board.lit, board.connect(build(1))["Total"]) == (["%QX0.1"], TOTAL), seed
    return outcome


@pytest.mark.parametrize("seed", range(10))
def test_one_bad_byte_in_a_thousand_is_retried_until_the_image_is_right(seed, monkeypatch):
    board = Watched(monkeypatch, port=NoisyPort)
    board.port.rate, board.port.random = 1e-3, random.Random(seed)
    board.flash_with(build(1), stop=True)
    assert board.holds(build(1)) and "retries" in board.notes
    assert board.connect(build(1))["Total"] == TOTAL


def test_a_hopeless_line_is_given_up_and_a_good_one_then_works(monkeypatch):
    board = Watched(monkeypatch, port=NoisyPort)
    board.port.random = random.Random(0)
    board.after(1.5, lambda: setattr(board.port, "rate", 0.05))
    with pytest.raises(PlccError, match="too noisy"):
        board.flash_with(build(1), stop=True)
    board.port.rate = 0
    assert board.flashes(build(1)) and board.connect(build(1))["Total"] == TOTAL
