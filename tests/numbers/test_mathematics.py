"""The library's mathematical functions, against the C library behind Python's math module."""

import math
import struct
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plcc

# Each function's reference, numpy's twin for what Python refuses, and the error allowed in ulp.
FUNCTIONS = {
    "LN": (math.log, np.log, 1),
    "LOG": (math.log10, np.log10, 2),
    "EXP": (math.exp, np.exp, 1),
    "SIN": (math.sin, np.sin, 1),
    "COS": (math.cos, np.cos, 1),
    "TAN": (math.tan, np.tan, 2),
    "ASIN": (math.asin, np.arcsin, 3),
    "ACOS": (math.acos, np.arccos, 3),
    "ATAN": (math.atan, np.arctan, 2),
    "ATAN2": (math.atan2, np.arctan2, 2),
    "EXPT": (math.pow, np.power, 2),
}
SIZES = (0.0, 5e-324, 2.2250738585072014e-308, 0.5, 1.0, 2.0, 2.5, 3.0, 709.78, 709.79, 745.1)
SIZES += (2.0**53 - 1, 2.0**53, 1e22, 1.7976931348623157e308, math.inf, math.nan)
EDGES = [sign * size for size in SIZES for sign in (1, -1)]

any_bits = st.binary(min_size=8, max_size=8).map(lambda data: struct.unpack("d", data)[0])
fractions = st.integers(-(2**53), 2**53).map(lambda n: n / 2**53)
everyday = st.builds(math.ldexp, fractions, st.integers(-8, 10))
reals = st.floats() | any_bits | fractions | everyday


@pytest.fixture(scope="module")
def calculate():
    """Every function of x and y, once the engines have agreed on it to the bit."""
    source = Path(__file__).with_name("functions.st")
    engines = [plcc.load(source, engine=engine) for engine in ("fast", "arm")]

    def results(plc, x, y):
        plc["X"], plc["Y"] = x, y
        plc.scan()
        return {name: plc[f"Of{name}"] for name in FUNCTIONS}

    def agreed(x, y=1.0):
        fast, arm = (results(plc, x, y) for plc in engines)
        for name in FUNCTIONS:
            assert struct.pack("d", fast[name]) == struct.pack("d", arm[name]), (name, x, y)
        return fast

    return agreed


def reference(name, x, y):
    function, twin, _ = FUNCTIONS[name]
    arguments = (x, y)[: twin.nin]
    try:
        return function(*arguments)
    except (ValueError, OverflowError):
        with np.errstate(all="ignore"):
            return float(twin(*arguments))


def assert_close(calculate, x, y=1.0):
    for name, result in calculate(x, y).items():
        expected = reference(name, x, y)
        if expected == 0 or not math.isfinite(expected):
            assert repr(result) == repr(expected), (name, x, y)
        else:
            assert abs(result - expected) <= FUNCTIONS[name][2] * math.ulp(expected), (name, x, y)


@settings(max_examples=600)
@given(reals, reals)
def test_any_arguments_give_results_within_a_few_ulp(calculate, x, y):
    assert_close(calculate, x, y)


def test_zeros_infinities_nans_and_limits_give_ieee_results(calculate):
    for x, y in product(EDGES, EDGES):
        assert_close(calculate, x, y)


@settings(max_examples=300)
@given(fractions, st.integers(-50, 0), st.floats(-745, 709))
def test_base_near_one_to_a_huge_power_keeps_its_accuracy(calculate, fraction, scale, logarithm):
    base = 1 + math.ldexp(fraction, scale) / 2
    assert_close(calculate, base, logarithm / (math.log(base) or 1))


@given(st.integers(1, 2**40))
def test_angle_next_to_a_multiple_of_half_pi_keeps_its_accuracy(calculate, quarters):
    assert_close(calculate, quarters * math.pi / 2)


def test_sine_is_right_at_every_binary_exponent(calculate):
    for exponent in range(1024):
        assert_close(calculate, math.ldexp(math.sqrt(3), exponent))


def test_real_closest_to_a_multiple_of_half_pi_has_its_tiny_cosine(calculate):
    assert calculate(math.ldexp(6381956970095103, 797))["COS"] == pytest.approx(
        -4.687165924254628e-19, rel=1e-15, abs=0
    )


def test_whole_power_that_a_real_can_hold_is_exact(calculate):
    for base, power in product((*range(-12, 13), 0.5, 1.5, -0.75, 100, 255), range(-8, 54)):
        if base and (exact := Fraction(base) ** power) == float(exact):
            assert calculate(base, power)["EXPT"] == exact, (base, power)


def test_root_of_a_square_is_exact(calculate):
    assert [calculate(n * n, 0.5)["EXPT"] for n in range(200)] == list(range(200))


def test_log_of_a_power_of_ten_is_whole(calculate):
    powers = list(range(-307, 309))
    assert [calculate(float(f"1e{power}"))["LOG"] for power in powers] == powers


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [
        ("LN", 1, 0),
        ("LN", math.e, 1),
        ("EXP", 0, 1),
        ("SIN", math.pi / 2, 1),
        ("COS", 0, 1),
        ("COS", math.pi, -1),
        ("ASIN", 1, math.pi / 2),
        ("ACOS", 0, math.pi / 2),
        ("ACOS", -1, math.pi),
        ("ATAN", 1, math.pi / 4),
    ],
)
def test_familiar_argument_gives_the_familiar_value(calculate, name, x, expected):
    assert calculate(x)[name] == expected
