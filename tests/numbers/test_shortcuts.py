"""The compiler's quicker ways to compare, round and index give what the plain ones would."""

import math
import operator

import numpy as np
import pytest

import plcc
from tests.support import program, scanned

RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "<>": "ne"}
LIMITS = ("0.0", "2.5", "-2.5", "1.4E-45", "-1.4E-45", "3.4028234E38", "-3.4028234E38")


def test_a_real_compares_with_a_literal_as_ieee_754_says(engine):
    cases = [(sign, limit) for sign in RELATIONS for limit in LIMITS]
    body = "".join(f"Holds[{n}] := X {sign} {limit};" for n, (sign, limit) in enumerate(cases))
    plc = plcc.load(
        program(f"X : REAL; Holds : ARRAY[0..{len(cases)}] OF BOOL;", body), engine=engine
    )
    limits = np.array(LIMITS, np.float32)
    with np.errstate(over="ignore"):
        beside = [np.nextafter(limits, np.float32(end)) for end in (-math.inf, math.inf)]
    for x in np.concatenate([limits, *beside, np.float32([-0.0, math.nan, -math.nan])]):
        plc["X"] = float(x)
        plc.scan()
        expected = [getattr(operator, RELATIONS[sign])(x, np.float32(k)) for sign, k in cases]
        assert [plc[f"Holds[{n}]"] for n in range(len(cases))] == expected, x


@pytest.mark.parametrize("real", ["REAL", "LREAL"])
def test_a_real_rounds_to_even_and_stops_at_the_limits_whether_small_or_large(real, engine):
    types = {"SINT": np.int8, "UINT": np.uint16, "DINT": np.int32, "ULINT": np.uint64}
    variables = "".join(f"As{type} : {type};" for type in types)
    body = "".join(f"As{type} := {real}_TO_{type}(X);" for type in types)
    plc = plcc.load(program(f"X : {real}; {variables}", body), engine=engine)
    for size in (0, 0.5, 0.75, 1.5, 2.5, 127.5, 128.5, 65535.5, 2**22 - 0.5, 2**22 + 0.5, 2**31):
        for x in (size, -size):
            plc["X"] = x
            plc.scan()
            for type, limits in zip(types, map(np.iinfo, types.values()), strict=True):
                assert plc[f"As{type}"] == min(max(round(x), limits.min), limits.max), (x, type)


@pytest.mark.parametrize(
    ("bounds", "type", "index"),
    [
        ("-2..2", "UDINT", 2**32 - 1),
        ("2147483645..2147483647", "DINT", -(2**31)),
        ("-2147483648..-2147483646", "DINT", 2**31 - 1),
        ("0..2", "LINT", 2**32),
    ],
)
def test_an_index_that_would_wrap_into_range_stops_the_plc(bounds, type, index, engine):
    plc = plcc.load(
        program(f"I : {type}; A : ARRAY[{bounds}] OF INT;", "A[I] := 1;"), engine=engine
    )
    plc["I"] = index
    with pytest.raises(plcc.PlccError, match="out of range"):
        plc.scan()


@pytest.mark.parametrize(
    "turn",
    [
        "Rows[I].Cell := 10; Sum := Sum + Rows[3].Cell;",
        "Rows[3].Cell := 10 * BOOL_TO_INT(I = 3); Sum := Sum + Rows[I].Cell;",
        "Sum := Sum + Fill(Rows, Rows[3].Cell, I);",
        "Own(I := I); Sum := Sum + Own.Last;",
    ],
)
def test_a_loop_sees_an_element_change_under_another_name(turn, engine):
    before = """
    TYPE Row : STRUCT Flag : BOOL; Cell : INT; END_STRUCT; Table : ARRAY[1..3] OF Row; END_TYPE
    FUNCTION Fill : INT VAR_IN_OUT All : Table; One : INT; END_VAR VAR_INPUT I : INT; END_VAR
    Fill := One; All[I].Cell := 10; Fill := One - Fill;
    END_FUNCTION
    FUNCTION_BLOCK Holder VAR_INPUT I : INT; END_VAR VAR_OUTPUT Last : INT; END_VAR
    VAR Cells : ARRAY[1..3] OF INT; END_VAR
    Last := Cells[3]; Cells[I] := 10; Last := Cells[3] - Last;
    END_FUNCTION_BLOCK
    """
    body = f"FOR I := 1 TO Count DO {turn} END_FOR;"
    path = program("Rows : Table; Own : Holder; I, Sum : INT; Count : INT := 3;", body, before)
    assert scanned(path, engine=engine)["Sum"] == 10


def test_an_array_that_lies_across_pages_is_the_same_by_a_literal_and_a_variable_index(engine):
    variables = "A : ARRAY[0..4999] OF INT; I : INT := 4500; First, Second : INT;"
    body = "A[4500] := 1; A[I] := A[I] + 1; First := A[4500]; A[4500] := 7; Second := A[I];"
    plc = scanned(program(variables, body), engine=engine)
    assert (plc["First"], plc["Second"]) == (2, 7)
