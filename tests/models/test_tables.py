"""CSV files of numbers, as people and programs save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plcc import PlccError
from plcc.models.tables import open_table
from tests.support import save

ROWS = [[1.5, -2], [1234.125, 0.25], [3, 4000]]


def table(text):
    path = save("", ".csv")
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return open_table(path)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,-2\n1234.125,0.25\n3,4e3",
        "\ufeffx,y\r\n1.5,-2\r\n\r\n1234.125,0.25\r\n,\r\n3,4000\r\n",
        "x,y\r1.5,-2\r1234.125,0.25\r3,4000\r",
        "x;y\n1,5;-2\n1234,125;0,25\n3;4000\n",
        'x,y\n"1,5",-2\n"1234,125","0,25"\n3,4000\n',
        "x\ty\n1.5\t\N{MINUS SIGN}2\n1234.125\t0.25\n3\t4000\n",
        "x     y\n  1.5  -2\n1234.125 0.25\n3  4000\n",
        "Run 7, left hand\nRate,100\n\nx,y,note\nmm,mm,\n1.5,-2,a\n1234.125,.25,b\n3,4000,c\n",
        "x,y,\n1.5,-2,\n# a pause\n1234.125,0.25,\n3,4000,\n",
        ",x,y\n0,1.5,-2\n1,1234.125,0.25\n2,3,4000\n",
        "day,x,y\n2024-01-02,1.5,-2\n2024-01-03,1234.125,0.25\n2024-01-04,3,4000\n",
    ],
)
def test_a_file_saved_another_way_gives_the_same_numbers(text):
    read = table(text)
    assert (read.numeric, read.numbers().tolist()) == (("x", "y"), ROWS)


@pytest.mark.parametrize("above", ["", "A title\n", "0,1\n"])
def test_a_file_without_names_loses_and_gains_no_row(above):
    assert table(f"{above}1.5,-2\n1234.125,0.25\n3,4000\n").numbers().tolist() == ROWS


def test_columns_are_chosen_in_any_case_and_order_and_text_stays_text():
    read = table('X,Y,Move\n1,2,"jab, left"\n\n3,4,hook\n')
    assert read.numbers(["y", "x"]).tolist() == [[2, 1], [4, 3]]
    assert read.text("move") == ["jab, left", "hook"]
    with pytest.raises(ValueError, match="did you mean Move"):
        read.text("moves")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("x,y\n1,2\n\n3,\n", 4, "in y, a value is missing"),
        ("x,y\n1,\n3,4\n", 2, "in y, a value is missing"),
        ("x,y\n1,2\n3,4\n5,NaN\n", 4, "'NaN' is not"),
        ("x,y\n1,nan\n3,nan\n", 2, "'nan' is not"),
        ("x,y\n1,2\n3,4\n5,six\n", 4, "'six' is not"),
        ("x,y\n1,2 mm\n3,4 mm\n", 2, "'2 mm' is not"),
        ("x,y\n1,2\n3,1e200\n", 3, "too large"),
        ("x;y\n1;1,234\n2;5\n", 2, "thousands or decimals"),
        ("x;y\n0,5;1.234\n2;5\n", 2, "thousands or decimals"),
        ("x,y\n1,2\n3,4\n5,6,7\n", 4, "3 cells"),
        ("x\n1,5\n2,25\n", 1, "decimal commas"),
        ("x,x\n1,2\n", 1, "two columns are named x"),
        ("n,x\na,1\nb,2\nTotal,3\n", 4, "not a sample"),
        ('x,n\n1,a\n2,"b\n3,c"\n', 3, "runs past the end"),
        (b"x,y\n1,2\n3,4\xb0\n", 3, "not UTF-8"),
        ("x,y\n", 0, "no column of numbers"),
        ("", 0, "no column of numbers"),
        pytest.param("1," * 200_000, 1, "line is longer", id="endless"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(PlccError, match=cause) as caught:
        table(text).numbers()
    assert caught.value.diagnostics[0].place.line == line


def test_a_fault_deep_in_a_file_is_given_its_line_in_the_file():
    read = table("x,y\r\n" + "1,2\r\n" * 5000 + "1,?\r\n")
    with pytest.raises(ValueError, match=r"\.csv:5002"):
        read.numbers(span=read.spans(1000)[-1])


@given(
    st.lists(st.tuples(*[st.floats(-1e99, 1e99)] * 2), min_size=1, max_size=30),
    st.integers(1, 200),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_spans_of_any_size_hold_every_row_once_and_exactly(rows, size, end):
    read = table(end.join(["x,y", *(f"{x!r},{y!r}" for x, y in rows)]))
    pieces = [read.numbers(span=span) for span in read.spans(size)]
    assert np.array_equal(np.concatenate(pieces), rows)


@given(st.text('01.,;"\n\t -ex#', max_size=40))
def test_any_text_gives_finite_numbers_or_a_diagnostic(text):
    try:
        assert np.isfinite(table(text).numbers()).all()
    except PlccError as failure:
        assert failure.diagnostics[0].place.file
