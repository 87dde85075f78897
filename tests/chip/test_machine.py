"""Board files and machine.toml."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plcc.boards import board_names
from plcc.diagnostics import Code, PlccError
from plcc.machine import parse_machine
from simulator.stm32.timers import TIMERS
from tests.chip.machines import AXIS_PINS, axis_table, further_axis_table


def parse(text, board=None):
    return parse_machine(text, "machine.toml", board)


def test_no_file_means_a_blue_pill_at_full_speed():
    machine = parse("")
    assert (machine.board.name, machine.clock_hz) == ("bluepill", 72_000_000)
    assert machine.pwm_period == 3600


def test_the_board_option_overrides_the_file():
    machine = parse('board = "stm32f103vc"', board="STM32VLDISCOVERY")
    assert (machine.board.name, machine.clock_hz) == ("stm32vldiscovery", 24_000_000)


@pytest.mark.parametrize("name", board_names())
def test_a_boards_default_pins_pass_the_checks_on_a_users_pins(name):
    defaults = parse("", name).board.default_pins
    lines = "".join(f'"{address}" = "{pin}"\n' for address, pin in defaults.items())
    assert parse(f"[pins]\n{lines}", name).wiring.addresses == defaults


@pytest.mark.parametrize("name", board_names())
def test_a_boards_timer_pins_are_the_simulated_chips(name):
    timers = parse("", name).board.timers
    assert timers == {timer: TIMERS[timer][1] for timer in timers}


def test_the_reference_axis_leaves_a_blue_pill_eight_inputs_and_four_outputs():
    assert list(parse(axis_table()).wiring.addresses) == [
        *(f"%IX0.{bit}" for bit in range(8)),
        *(f"%QX0.{bit}" for bit in range(4)),
    ]


def test_a_default_pin_that_the_file_takes_leaves_its_address_without_one():
    before, after = parse("").wiring.addresses, parse('[pins]\n"%QX3.0" = "PA0"').wiring.addresses
    assert before.pop("%IX0.0") == after.pop("%QX3.0") == "PA0"
    assert before == after


def test_none_takes_the_pin_from_an_address():
    assert "%QX0.0" not in parse('[pins]\n"%QX0.0" = "none"').wiring.addresses


def test_addresses_pins_and_axis_names_ignore_case():
    machine = parse('[pins]\n"%i0.1" = " pc13"\n' + axis_table("lift", pwm="pa8"))
    assert machine.wiring.addresses["%IX0.1"] == "PC13"
    assert machine.axis_wiring("LIFT").channels["pwm"] == ("TIM1", 1)


def test_two_axes_share_a_pwm_timer_but_each_counts_on_its_own():
    second = further_axis_table("Y", "PA11", ("PA6", "PA7", "PB1"), "PD0")
    wiring = parse(axis_table() + second, "stm32f103vc").wiring.axes["Y"]
    assert (wiring.channels["pwm"], wiring.channels["index"]) == (("TIM1", 4), ("TIM3", 4))


def test_pwm_moves_to_a_second_timer_on_the_same_pin():
    text = axis_table(pwm="PA3", encoder_a="PA0", encoder_b="PA1", index="PA2")
    assert parse(text, "stm32f103vc").axis_wiring("X").channels["pwm"] == ("TIM2", 4)


MISTAKES = [
    ('bord = "bluepill"', Code.MACHINE, "did you mean board?"),
    ('board = "blue pill"', Code.BOARD, "did you mean bluepill?"),
    ('board = "../bluepill"', Code.BOARD, "no board called"),
    ("board = 3", Code.MACHINE, "board: expected text in quotes, got a whole number"),
    ("version = 2\nnew_key = 1", Code.MACHINE, "install a newer plcc"),
    ("clock_mhz = 50", Code.MACHINE, "one of 8, 16, 24, 32, 40, 48, 56, 64, 72"),
    ("clock_mhz = nan", Code.MACHINE, "cannot run at nan MHz"),
    ("clock = 72", Code.MACHINE, "did you mean clock_mhz?"),
    ('[pins]\n%IX0.0 = "PA0"', Code.MACHINE, "machine.toml:2"),
    ('[pins]\n"%IX0.0" = "PE0"', Code.PIN, "bluepill has no such pin"),
    ('[pins]\n"%IX0.0" = 3', Code.PIN, "bluepill has no such pin"),
    ('[pins]\n"%IX0.0" = "PA9"', Code.PIN, "belongs to the serial port"),
    ('[pins]\n"%QX0.0" = "PA15"', Code.PIN, "pulls it high during reset"),
    ('[pins]\n"%QW0" = "PA0"', Code.PIN, "no input, output or analogue input"),
    ('[pins]\n"%IW0" = "PB5"', Code.PIN, "from PA0, PA1, PA2, PA3, PA4, PA5, PA6, PA7, PB0, PB1"),
    ("[serial]\nunit = 0", Code.MACHINE, "serial.unit: expected a whole number >= 1"),
    ("[serial]\nbaud = 11520", Code.MACHINE, "one of 9600"),
    ("[serial]\nbaudrate = 9600", Code.MACHINE, "did you mean baud?"),
    ('[pins]\nPA0 = "%IX0.0"', Code.ADDRESS, "PA0 is not an address"),
    ('[pins]\n"%IX0.0" = "PA0"\n"%i0.0" = "PA1"', Code.PIN, "lists %IX0.0 twice"),
    ('[pins]\n"%IX0.0" = "PA0"\n"%QX0.0" = "pa0"', Code.PIN, "%IX0.0 and %QX0.0 are both on PA0"),
    ('[pins]\n"%QX0.0" = "PB13"\n' + axis_table(), Code.PIN, "axis.X.pins.enable and %QX0.0"),
    ('[pins]\nboard = "bluepill"', Code.MACHINE, "move it above"),
    ("[axis]\nmax_velocity = 3", Code.MACHINE, "[axis.X]"),
    ("[axis.X]\npreset = 'reference'", Code.MACHINE, "[axis.X.pins] lacks pwm, direction"),
    ("[axis.X]\n" + axis_table("x"), Code.MACHINE, "described twice"),
    ("[axis.X]\npin = 3", Code.MACHINE, "did you mean pins?"),
    (axis_table() + "[axis.X.motor]\nresistence = 1", Code.MACHINE, "did you mean resistance?"),
    (axis_table() + "[axis.X.motor]\nresistance = -1", Code.MACHINE, "axis.X.motor.resistance"),
    (axis_table(home=None, hom="PB9"), Code.MACHINE, "did you mean home?"),
    (axis_table(limit2_positive=None), Code.MACHINE, "lacks limit2_positive"),
    (axis_table(pwm="PA4"), Code.PIN, "which no timer drives"),
    (axis_table(pwm="PB9", home="PA4"), Code.PIN, "TIM4 counts the encoder of axis X"),
    (axis_table(encoder_a="PB7", encoder_b="PB6"), Code.PIN, "PB6, PB7 and PB8 or PB9"),
    (axis_table(index="PB0"), Code.PIN, "not channels 1, 2 and 3 or 4 of one timer"),
]


@pytest.mark.parametrize(("text", "code", "words"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_mistake_is_refused_in_plain_words(text, code, words):
    with pytest.raises(PlccError) as refusal:
        parse(text)
    assert refusal.value.diagnostics[0].code is code
    assert words in str(refusal.value)
    assert "machine.toml" in str(refusal.value)


HEADINGS = ["[pins]", "[axis]", "[axis.X]", "[[axis.X]]", "[axis.X.pins]", "[axis.X.limits]"]
KEYS = ["board", "version", "clock_mhz", "pins", "axis", "X", "soft", '"%IX0.0"', *AXIS_PINS]
VALUES = ['"PA0"', '""', "1", "true", "inf", "9" * 400, "[1, 2]", "{}", "{a = 1}", "2020-01-01"]
LINES = st.sampled_from(HEADINGS) | st.builds(
    "{} = {}".format, st.sampled_from(KEYS), st.sampled_from(VALUES)
)


@given(st.lists(LINES, max_size=3))
def test_any_jumble_of_keys_and_values_is_read_or_refused_with_a_remedy(lines):
    try:
        assert parse("\n".join(lines)).clock_hz == 72_000_000
    except PlccError as refusal:
        assert refusal.diagnostics[0].remedy
