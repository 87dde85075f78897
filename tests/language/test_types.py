"""Strings, dates, subranges and located arrays."""

from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plcc
from plcc.frontend import DIALECTS
from plcc.frontend.check.memory import Memory
from plcc.frontend.check.namespace import Namespace
from plcc.frontend.library import library_sources
from plcc.frontend.project import compile_project
from plcc.frontend.report import Report
from plcc.il.printer import print_unit
from tests.support import error, program, save, scanned


def calculator(variables, body, **options):
    """A function that writes its keyword arguments, runs one scan and reads the named results."""
    plc = plcc.load(program(variables, body), **options)

    def calculate(*results, **values):
        for name, value in values.items():
            plc[name] = value
        plc.scan()
        return [plc[name] for name in results]

    return calculate


@pytest.mark.parametrize(
    ("type", "engine"), [("STRING", "fast"), ("WSTRING", "fast"), ("STRING", "arm")]
)
def test_string_functions_agree_with_pythons(type, engine):
    results = "Joined", "First", "Last", "Middle", "Put", "Cut", "Swapped", "Least"
    calculate = calculator(
        f"A, B : {type}[9]; {', '.join(results)} : {type}[30]; L, P, N, Found : INT; Less : BOOL;",
        """Joined := CONCAT(A, B, A); First := LEFT(A, L); Last := RIGHT(A, L);
        Middle := MID(A, L, P);
        Put := INSERT(A, B, P); Cut := DELETE(A, L, P); Swapped := REPLACE(A, B, L, P);
        Least := MIN(A, B); N := LEN(A); Found := FIND(A, B); Less := A < B;""",
        engine=engine,
    )
    text = st.text("ab$' ", max_size=9)

    @given(text, text, st.integers(0, 11), st.integers(1, 11))
    def agree(a, b, n, p):
        head, tail = a[: p - 1], a[p - 1 + n :]
        assert calculate(*results, "N", "Found", "Less", A=a, B=b, L=n, P=p) == [
            *(a + b + a, a[:n], a[max(len(a) - n, 0) :], a[p - 1 :][:n], a[:p] + b + a[p:]),
            *(head + tail, head + b + tail, min(a, b), len(a), (b and a.find(b) + 1) or 0, a < b),
        ]

    agree()


def test_a_string_that_is_too_long_is_cut_and_a_literal_that_is_too_long_is_refused():
    variables = "Long : STRING := 'it$'s $41 caf\u00e9'; Short : STRING(6); After : INT := 7;"
    plc = scanned(program(variables, "Short := SEL(TRUE, 'no', Long);"))
    assert [plc[name] for name in ("Long", "Short", "After")] == ["it's A caf\u00e9", "it's A", 7]
    assert error(program(variables, "Short := 'seven!!';")).code.name == "RANGE"


@pytest.mark.parametrize(
    ("type", "values", "spell"),
    [
        ("BOOL", st.booleans(), lambda value: str(value).upper()),
        ("LINT", st.integers(-(2**63), 2**63 - 1), str),
        ("ULINT", st.integers(0, 2**64 - 1), str),
        ("DATE", st.dates(), "D#{}".format),
        ("TOD", st.times().map(lambda t: t.replace(microsecond=0)), "TOD#{}".format),
        ("DT", st.datetimes(), None),
        ("TIME", st.integers(-(10**12), 10**12).map(lambda n: n / 1000), None),
        (
            "LREAL",
            st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False).map(
                lambda x: float(f"{x / 2:.12g}")
            ),
            None,
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_values_survive_a_trip_through_text(type, values, spell):
    body = f"Text := {type}_TO_STRING(X); Back := STRING_TO_{type}(Text);"
    calculate = calculator(f"X, Back : {type}; Text : STRING;", body)

    @given(values)
    def survive(value):
        text, back = calculate("Text", "Back", X=value)
        assert back == (pytest.approx(value, rel=1e-14, abs=0) if type == "LREAL" else value)
        assert spell is None or text == spell(value)

    survive()


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("REAL_TO_STRING(0.1)", "0.1"),
        ("REAL_TO_STRING(-1500.0)", "-1500.0"),
        ("LREAL_TO_STRING(2.5E-9)", "2.5E-9"),
        ("TO_STRING(T#90s5ms)", "T#1m30s5ms"),
        ("TO_STRING(STRING_TO_INT(' 16#FF apples'))", "255"),
        ("TO_STRING(D#2024-02-28 - D#2023-02-28)", "T#365d"),
        ("TO_STRING(TOD#23:30 + T#45m0.25s)", "TOD#00:15:00.25"),
        ("TO_STRING(CONCAT_DATE_TOD(D#2024-02-28, TOD#12:00:00) + T#1d)", "DT#2024-02-29-12:00:00"),
        ("TO_STRING(DT_TO_UDINT(DT#1970-01-02-00:00:01))", "86401"),
        ("TO_STRING(WORD_BCD_TO_UINT(16#1234) + UINT_TO_BCD_WORD(10))", "1250"),
        ('WSTRING_TO_STRING("wide $00E9")', "wide ?"),
    ],
)
def test_conversions(expression, expected, engine):
    assert scanned(program("S : STRING;", f"S := {expression};"), engine=engine)["S"] == expected


def test_dates_are_python_dates_on_the_handle():
    body = "Clock(IN := TRUE, PDT := Start); Day := TO_DATE(Clock.CDT); Now := TO_TOD(Clock.CDT);"
    plc = plcc.load(program("Start : DT; Day : DATE; Now : TIME_OF_DAY; Clock : RTC;", body))
    plc["Start"] = datetime(2025, 1, 1) - timedelta(seconds=1)
    plc.run(2.01)
    assert (plc["Day"], plc["Now"]) == (date(2025, 1, 1), time(0, 0, 1))


def subrange(**options):
    return plcc.load(program("Percent : INT(0..100); N : INT := 101;", "Percent := N;"), **options)


def test_a_value_outside_its_subrange_stops_the_plc(engine):
    with pytest.raises(plcc.PlccError, match="subrange"):
        subrange(engine=engine).scan()


@pytest.mark.parametrize(("dialect", "stored"), [("openplc", 100), ("codesys", 101)])
def test_editors_treat_a_value_outside_a_subrange_their_own_way(dialect, stored):
    plc = subrange(dialect=dialect)
    plc.scan()
    assert plc["Percent"] == stored


def test_a_subrange_starts_at_its_low_end_can_count_a_loop_and_refuses_a_bad_constant():
    variables = "Month : SINT(1..12); Start : SINT(5..9); Sum : INT;"
    plc = scanned(program(variables, "FOR Month := 1 TO 12 DO Sum := Sum + Month; END_FOR"))
    assert (plc["Start"], plc["Sum"]) == (5, 78)
    assert error(program(variables, "Month := 13;")).code.name == "RANGE"


def test_a_located_array_takes_one_address_after_another():
    variables = "Lamps AT %QX0.6 : ARRAY[1..3] OF BOOL; Third AT %QX1.0 : BOOL;"
    plc = scanned(program(variables, "Lamps[3] := TRUE;"))
    assert (plc["%QX0.7"], plc["Third"]) == (False, True)
    clash = error(program("One AT %MW1 : INT; All AT %MW0 : ARRAY[0..3] OF INT;", ""))
    assert "All covers %MW1, which One also uses" in clash.cause


def test_printed_il_keeps_types_actions_charts_lists_and_dialect():
    before = """{attribute 'dialect' := 'codesys'}
        TYPE Mode : (Off, On);
        Part : STRUCT Name : STRING[8] := 'a$Nb'; Made : DT; END_STRUCT END_TYPE
        NAMESPACE Plant VAR_GLOBAL Parts : ARRAY[1..2, 0..1] OF Part; END_VAR END_NAMESPACE"""
    body = """
        INITIAL_STEP A: Work(L, T#25ms); END_STEP
        ACTION Work: N := N + 1; M := N; Count(CU := N.0, RESET := FALSE);
            Plant.Parts[N MOD 2 + 1, 1].Name := CONCAT(Plant.Parts[1, 0].Name, TO_STRING(N));
        END_ACTION"""
    source = program("N : INT; M : Mode; Count : CTU;", body, before)
    printed = save(print_unit(compile_project([source])[0]), ".il")
    for plc in (scanned(source, 9), scanned(printed, 9)):
        assert [plc[n] for n in ("N", "Count.CV", "Plant.Parts[2,1].Name")] == [4, 2, "a\nb3"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_block_and_function_of_the_library_checks(dialect):
    library = Namespace(library_sources(dialect), Memory(), report := Report())
    for name in list(library.pous.names()):
        for integer, real, string in (("SINT", "REAL", "STRING"), ("ULINT", "LREAL", "WSTRING")):
            own = name.replace("ANY_INT", integer).replace("ANY_REAL", real)
            assert library.routine(own.replace("ANY_STRING", string))
    assert report.diagnostics == []
