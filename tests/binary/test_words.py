from hypothesis import given
from hypothesis import strategies as st

from plcc.backend.meanings import MEANINGS
from plcc.binary.opcodes import BY_NUMBER, Opcode, Takes
from plcc.binary.words import MAX_OFFSET, MalformedError, Parameter, Step, decode, encode
from plcc.il.types import BOOL, ELEMENTARY, NUMBERED, Area

word = st.integers(0, 2**32 - 1)
parameters = st.builds(
    Parameter, st.sampled_from(Area), st.integers(0, MAX_OFFSET), st.none() | st.integers(0, 7)
)


@st.composite
def steps(draw):
    opcode = draw(st.sampled_from(Opcode))
    type = draw(st.sampled_from([type for type in NUMBERED if type.kind in opcode.kinds]))
    other = draw(st.sampled_from([BOOL, *ELEMENTARY.values()]))
    count = draw(st.integers(1, 9)) if opcode.immediates is None else opcode.immediates
    parameter = None if opcode.takes is Takes.NOTHING else draw(parameters)
    if opcode.takes is Takes.VALUE and draw(st.booleans()):
        parameter, count = None, (other.size + 3) // 4
    return Step(opcode, type, other, parameter, tuple(draw(word) for _ in range(count)))


@given(st.lists(steps(), max_size=20))
def test_words_round_trip(program):
    words = [word for step in program for word in encode(step)]
    assert all(0 <= word < 2**32 for word in words)
    assert [step for _, step in decode(words, 0, len(words))] == program


@given(st.lists(word | steps().map(lambda step: encode(step)[0]), min_size=1, max_size=8))
def test_any_words_decode_to_steps_that_round_trip_or_are_refused(words):
    try:
        program = [step for _, step in decode(words, 0, len(words))]
    except MalformedError as refusal:
        assert "word" in str(refusal)
    else:
        again = [word for step in program for word in encode(step)]
        assert [step for _, step in decode(again, 0, len(again))] == program


def test_a_bit_operation_on_a_direct_operand_is_one_word():
    assert encode(Step(Opcode.ANDN, BOOL, BOOL, Parameter(Area.OUTPUT, 5, 3))) == [0x13360005]


def test_every_opcode_has_its_own_number_and_a_meaning():
    assert set(BY_NUMBER.values()) == set(MEANINGS) == set(Opcode)
