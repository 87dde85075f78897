"""ST programs as firmware on the simulated chip, judged at the pins."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import plcc
from plcc.boards import board_names
from plcc.machine import parse_machine
from tests.chip.machines import AXIS_PINS, axis_table, further_axis_table

SRAM = 0x2000_0000
COUNT = ("n : DINT;", "n := n + 1;")
JOG_VARIABLES = "{0}On : MC_Power; {0}Jog : MC_Jog; {0}Forward, {0}Back : BOOL;"
JOG_BODY = """
{0}On(Axis := {0}, Enable := TRUE);
{0}Jog(Axis := {0}, JogForward := {0}Forward, JogBackward := {0}Back, Velocity := 40.0,
    Acceleration := 1000.0, Deceleration := 1000.0);
"""


def jogging(*axes):
    return ["".join(map(text.format, axes)) for text in (JOG_VARIABLES, JOG_BODY)]


@pytest.mark.parametrize("board", board_names())
def test_each_default_input_pin_reaches_its_own_output_pin(on_arm, board):
    pins = parse_machine("", "", board).wiring.addresses
    inputs, outputs = ([a for a in pins if a.startswith(area)] for area in ("%I", "%Q"))
    route = {address: outputs[n % len(outputs)] for n, address in enumerate(inputs)}
    terms = {q: " OR ".join(i for i in inputs if route[i] == q) for q in outputs}
    plc = on_arm("", "".join(f"{q} := {terms[q]};" for q in outputs), machine=f'board = "{board}"')
    chip = plc.engine.chip
    for closed in inputs:
        for address in inputs:
            chip.set_switch(pins[address], address == closed)
        plc.scan()
        assert [i for i in inputs if plc[i]] == [closed]
        assert [q for q in outputs if chip.level(pins[q])] == [route[closed]]


def test_assigned_pins_are_used_even_on_the_jtag_port(on_arm):
    plc = on_arm("", "%QX4.0 := NOT %IX2.0;", machine='[pins]\n"%IX2.0"="PB3"\n"%QX4.0"="PC13"')
    for closed in (False, True):
        plc["%IX2.0"] = closed
        plc.scan(2)
        assert plc.engine.chip.level("PC13") == (not closed)


def test_an_address_without_a_pin_is_listed_and_lives_in_memory(on_arm):
    plc = on_arm("", "%QX0.0 := %IX7.0; %QW1 := %MW0;")
    assert sorted(plc.machine.unwired(plc.program)) == ["%IX7.0", "%QW1"]
    plc["%IX7.0"] = True
    plc.scan(2)
    assert plc.engine.chip.level("PB0") == 1


def test_initial_values_and_writes_before_the_first_scan_survive_start_up(on_arm):
    plc = on_arm(
        "a : INT := 5; b, c : INT; on AT %IX0.0 : BOOL := TRUE;", "c := SEL(on, 0, a + b);"
    )
    assert plc["a"] == 5
    plc["b"] = 7
    plc.scan()
    assert plc["c"] == 12


@pytest.mark.parametrize("mhz", range(8, 73, 8))
def test_the_scan_period_is_the_same_at_every_clock(on_arm, mhz):
    plc = on_arm(*COUNT, machine=f"clock_mhz = {mhz}")
    assert seconds_for(plc, 100) == pytest.approx(1, abs=1e-5)
    assert (plc.engine.chip.clock_hz, plc["n"]) == (mhz * 1_000_000, 101)


@pytest.mark.parametrize(
    ("period", "scans", "seconds"),
    [("100us", 1000, 0.1), ("1500us", 10, 0.015), ("1s", 3, 3), ("300001us", 1000, 300.001)],
)
def test_short_long_and_odd_periods_are_kept(on_arm, period, scans, seconds):
    plc = on_arm(*COUNT, period=period)
    plc.scan()
    assert seconds_for(plc, scans) == pytest.approx(seconds, abs=1e-5)


def test_a_period_beyond_32_bits_of_microseconds_is_kept(on_arm):
    assert seconds_for(on_arm(*COUNT, period="2h"), 1) == pytest.approx(7200, abs=1e-3)


def seconds_for(plc, scans):
    plc.scan()
    start = plc.engine.chip.seconds
    plc.scan(scans)
    return plc.engine.chip.seconds - start


def test_stats_count_the_scan_alone_whatever_the_pins(on_arm):
    def stats(machine):
        body = "FOR i := 1 TO n DO x := x * 3 XOR SHR(x, 1); END_FOR; %QX0.0 := %IX0.0;"
        plc = on_arm("i, n : INT; x : UDINT := 1;", body, machine=f"clock_mhz = 24\n{machine}")
        plc.scan(3)
        plc["n"] = 1000
        plc.scan()
        return plc.stats()

    wired, unwired = stats(""), stats('[pins]\n"%IX0.0" = "none"\n"%QX0.0" = "none"')
    assert wired["scan_instructions"] == unwired["scan_instructions"]
    instructions, cycles = wired["scan_instructions"], wired["scan_cycles"]
    assert 2000 < instructions["max"] < cycles["max"]
    assert instructions["mean"] == pytest.approx(instructions["max"] / 4, rel=0.05)


def test_an_axis_is_driven_and_counted_through_its_pins(on_arm):
    plc = on_arm(*jogging("X"), machine=axis_table(), axes="X")
    chip, x = plc.engine.chip, plc.axis("X")
    x.place(80.0)
    plc.run(0.2)
    plc["XBack"] = True
    plc.run_until(lambda: plc["X.Io.Home"], timeout=2)
    assert x.position == pytest.approx(60, abs=0.5)
    assert plc["X.Io.Count"] == pytest.approx(0x10000 + (x.screw_position - 80) * 1000, abs=20)
    assert plc["X.Io.IndexCount"] == pytest.approx(0x10000 - 18_000, abs=20)
    assert chip.level(AXIS_PINS["pwm"]) == plc["X.Io.Duty"] / 72_000 > 0
    assert [chip.level(AXIS_PINS[key]) for key in ("direction", "enable", "brake")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("position", "tripped"),
    [
        (150, []),
        (-6, ["Limit1Negative"]),
        (306, ["Limit1Positive"]),
        (-14, ["Limit1Negative", "Limit2Negative"]),
        (314, ["Limit1Positive", "Limit2Positive"]),
    ],
)
def test_each_limit_switch_reaches_its_own_member(on_arm, position, tripped):
    plc = on_arm(*COUNT, machine=axis_table(), axes="X")
    plc.axis("X").place(position)
    plc.axis("X").hold_release(position < 0)
    plc.scan()
    members = [f"Limit{n}{end}" for n in (1, 2) for end in ("Negative", "Positive")]
    assert [member for member in members if not plc[f"X.Io.{member}"]] == tripped
    assert plc["X.Io.Release"] == (position < 0)


def test_three_axes_move_on_their_own_timers(on_arm):
    machine = 'board = "stm32f103vc"\n' + axis_table(brake=None, release=None)
    machine += further_axis_table("Y", "PA11", ("PA6", "PA7", "PB1"), "PD0")
    machine += further_axis_table("Z", "PC7", ("PA0", "PA1", "PA2"), "PE0")
    plc = on_arm(*jogging(*"XYZ"), machine=machine, axes="ZXY", period="20ms")
    plc.run(0.2)
    plc["XForward"] = plc["ZBack"] = True
    plc.run(0.5)
    speeds = [plc.axis(name).velocity for name in "XYZ"]
    assert speeds == pytest.approx([40, 0, -40], abs=2)


def test_the_stack_in_use_stays_within_the_builds_bound(on_arm):
    plc = on_arm(*jogging("X"), machine=axis_table(), axes="X")
    firmware, sram = plc.engine.firmware, plc.engine.chip.cpu.sram
    plc.run(0.2)
    plc["XForward"] = True
    plc.run(0.2)
    used = len(bytes(sram[: firmware.symbols["stack_top"] - SRAM]).lstrip(b"\0"))
    assert used <= firmware.stack_bytes < 3 * used


@pytest.mark.parametrize(("type", "width"), [("REAL", 32), ("LREAL", 64)])
def test_the_linked_arithmetic_routines_round_as_the_hosts_hardware_does(source, type, width):
    body = "sum := a + b; product := a * b; root := SQRT(ABS(a)); single := LREAL_TO_REAL(a);"
    body += "IF b <> 0.0 THEN quotient := a / b; END_IF;"
    path = source(f"a, b, sum, product, quotient, root : {type}; single : REAL;", body)
    engines = [plcc.load(path, engine=engine) for engine in ("fast", "arm")]
    smallest_normal = 2.0 ** (-126 if width == 32 else -1022)
    reals = st.floats(width=width, allow_nan=False, allow_infinity=False)

    @given(reals, reals)
    @example(smallest_normal, 3.0)
    @example(smallest_normal, -7.0)
    @example(smallest_normal * 3, 2.0 ** (24 if width == 32 else 53))
    def check(a, b):
        for plc in engines:
            plc["a"], plc["b"] = a, b
            plc.scan()
        for name in ("sum", "product", "quotient", "root", "single"):
            assert engines[0][name].hex() == engines[1][name].hex(), name

    check()
