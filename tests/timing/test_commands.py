import json
import re

from tests.cli.test_commands import files_beside, plcc
from tests.timing.support import source

SWEEP = "x := x + 1;\nFOR i := 1 TO {} DO x := x * 3 + 1; END_FOR;"


def figures(report, label):
    """Mean, worst and bound in cycles, then in microseconds."""
    row = re.search(rf"^{label}  +([\d-].*)", report, re.MULTILINE)[1]
    return [None if cell == "none" else float(cell) for cell in row.replace(",", "").split()]


def test_timing_shows_tasks_and_lines_in_cycles_and_microseconds():
    path = source("i, x : DINT;", SWEEP.format(100), period="10ms")
    done = plcc("timing", path, "--board", "stm32vldiscovery", "--scans", 3, "--interpreted")
    mean, worst, bound, _, worst_us, _ = scan = figures(done.stdout, "scan")
    assert mean <= worst <= bound < 2 * worst and worst_us == round(worst / 24, 2)
    assert figures(done.stdout, "task Cyclic, every 10 ms") == scan
    assert figures(done.stdout, "Main, line 3")[1] > 0.9 * worst
    assert figures(done.stdout, "scan, interpreted")[1] > 5 * worst
    assert "CPU load in 3 simulated scans" in done.stdout and "estimated" not in done.stdout


def test_build_gives_an_estimated_bound_above_24_mhz_without_numpy():
    done = plcc("build", source("i, x : DINT;", SWEEP.format(100)), python=("-X", "importtime"))
    assert re.search(r"scan +at most [\d,]+ cycles \([\d.]+ us\), estimated", done.stdout)
    assert "numpy" not in done.stderr and "numba" not in done.stderr


def test_build_says_which_loop_has_no_bound_and_still_writes():
    path = source("i, x, n : DINT;", SWEEP.format("n"))
    done = plcc("build", path)
    assert f"no constant limit on the loop at {path}:3, POU Main" in done.stdout
    assert path.with_suffix(".hex").exists()


def test_a_program_too_slow_for_its_period_is_refused_and_timing_shows_why():
    path = source("i, x : DINT;", SWEEP.format(50_000), period="1ms")
    for command in ("check", "build", "timing"):
        done = plcc(command, path)
        assert done.returncode == 1 and "error[TOO_SLOW]" in done.stderr
        assert f"{path}:3" in done.stderr and "lengthen the task's interval to T#" in done.stderr
    assert re.search(r"Main, line 3 +- +- +[\d,]{7}", done.stdout)
    assert files_beside(path) == [path.name]


def test_build_interpreted_writes_another_image_of_the_same_program():
    path = source("i, x : DINT;", SWEEP.format(3))
    outputs = []
    for options in ((), ("--interpreted",)):
        assert plcc("build", path, *options).returncode == 0
        outputs.append([path.with_suffix(suffix).read_bytes() for suffix in (".plcb", ".hex")])
    assert outputs[0][0] == outputs[1][0] and outputs[0][1] != outputs[1][1]


def test_the_listed_cycles_of_a_scan_add_up_to_its_stats(tmp_path):
    path, listing, stats = source("i, x : DINT;", SWEEP.format(7)), tmp_path / "a", tmp_path / "b"
    plcc("run", path, "--engine", "arm", "--scans", 1, "--instructions", listing, "--stats", stats)
    scan = listing.read_text().split("bl plc_scan\n")[1].split("; scan_once")[0].splitlines()
    rows = [line.split() for line in scan if not line.startswith(";")]
    counts = json.loads(stats.read_text())
    assert sum(int(row[1]) for row in rows) == counts["scan_cycles"]["max"]
    assert len(rows) == counts["scan_instructions"]["max"]
    assert f"; {path}:3, POU Main" in scan and [row[3] for row in rows].count("sev") == 7


def test_only_the_chip_lists_instructions(tmp_path):
    done = plcc("run", source("x : INT;", "x := 1;"), "--instructions", tmp_path / "a")
    assert done.returncode == 2 and "only --engine arm" in done.stderr
