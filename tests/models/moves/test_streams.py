import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plcc.diagnostics import PlccError
from plcc.models import MoveRecognizer
from tests.models.moves.performers import GRAVITY, IN_METRES, MOVES, recording, rest, session

ROUND = ["jab", "jab", "hook", "uppercut", "hook", "jab"]


def assert_found(found, events):
    assert [event.label for event in found] == [label for *_, label in events]
    for (start, end, _), (a, b, _) in zip(found, events, strict=True):
        assert min(end, b) - max(start, a) >= 0.6 * (max(end, b) - min(start, a))


@pytest.fixture(scope="module", params=["model", "event", "sliding"])
def segmenting(request):
    return MoveRecognizer(segmentation=request.param).fit_recording(*recording(MOVES * 6, seed=0))


def test_each_segmentation_finds_and_names_the_moves(segmenting):
    signal, events = recording(ROUND, seed=1)
    assert_found(segmenting.find(signal), events)


@settings(max_examples=6)
@given(st.integers(1, 300))
def test_how_the_samples_are_grouped_changes_nothing(segmenting, size):
    signal, stream = recording(ROUND, seed=2)[0], segmenting.stream()
    live = [e for at in range(0, len(signal), size) for e in stream.push(signal[at : at + size])]
    assert live + stream.finish() == segmenting.find(signal)


def test_moves_at_the_very_ends_of_a_recording_are_found(segmenting):
    signal, events = recording(MOVES, seed=3)
    first, last = events[0][0], events[-1][1]
    shifted = [(start - first, end - first, label) for start, end, label in events]
    assert_found(segmenting.find(signal[first:last]), shifted)


def test_a_sensor_at_rest_in_any_posture_gives_no_move(segmenting):
    still = rest(600, np.random.default_rng(0))
    postures = [still, still[:, [2, 0, 1, 3, 4, 5]], -still, np.zeros((600, 6))]
    assert segmenting.find(np.concatenate(postures)) == []


def test_a_live_move_is_reported_within_a_third_of_its_length(model):
    (signal, events), stream = recording(ROUND, seed=4), model.stream()
    heard = [now for now, sample in enumerate(signal) for _ in stream.push(sample)]
    assert all(now - end < 80 / 3 for now, (_, end, _) in zip(heard, events, strict=True))


def test_moves_with_no_pause_between_them_are_told_apart(model):
    signal, events = recording(ROUND, seed=5, pause=(0, 1))
    assert_found(model.find(signal), events)


@pytest.mark.parametrize("length", [20, 80, 700])
def test_takes_alone_teach_enough_for_a_stream_at_any_rate(length):
    model = MoveRecognizer().fit(*session(3, seed=0, length=length, channels=3))
    signal, events = recording(ROUND, 6, (length // 2, 3 * length), length=length, channels=3)
    assert_found(model.find(signal), events)


def test_motion_left_unmarked_in_training_is_background():
    signal, events = recording(["jab", "wave", "hook"] * 6, seed=0)
    model = MoveRecognizer().fit_recording(signal, [e for e in events if e[2] != "wave"])
    signal, events = recording(["wave", "hook", "wave", "jab"], seed=1)
    assert_found(model.find(signal), events[1::2])


def test_an_untaught_move_is_left_out_or_given_as_unknown():
    model = MoveRecognizer(segmentation="event").fit(*session(6, seed=0))
    signal, _ = recording(["jab", "kick", "hook"], seed=7)
    assert [event.label for event in model.find(signal)] == ["jab", "hook"]
    assert [event.label for event in model.find(signal, unknown=True)] == ["jab", "unknown", "hook"]


def test_a_refused_sample_or_an_empty_poll_leaves_the_stream_as_it_was(model):
    signal, stream = recording(ROUND, seed=8)[0], model.stream()
    found = stream.push(signal[:150]) + stream.push([])
    for bad, cause in (([np.nan] * 6, "has nan"), ([0, 0, 1], "3 columns, but 6")):
        with pytest.raises(PlccError, match=cause):
            stream.push(bad)
    assert found + stream.push(signal[150:]) + stream.finish() == model.find(signal)
    with pytest.raises(PlccError, match="finished"):
        stream.push(signal)


@pytest.mark.parametrize(("unit", "cause"), [(IN_METRES, "larger"), (1 / IN_METRES, "smaller")])
def test_a_signal_in_another_unit_is_refused_live_or_recorded(model, unit, cause):
    signal = np.vstack([np.zeros((500, 6)), recording(ROUND, seed=1)[0] * unit])
    with pytest.raises(PlccError, match=f"times {cause} than in training"):
        model.find(signal)
    stream = model.stream()
    with pytest.raises(PlccError, match="another unit"):
        for sample in signal:
            stream.push(sample)


def test_rest_is_no_other_unit_if_the_sensor_takes_gravity_out():
    model = MoveRecognizer().fit([take - GRAVITY for take in session(3, seed=0)[0]], MOVES * 3)
    signal, events = recording(MOVES, seed=1, pause=(400, 401))
    assert_found(model.find(signal - GRAVITY), events)


@pytest.mark.parametrize(("length", "cause"), [(16, "fewer"), (400, "more")])
def test_a_recording_at_another_rate_is_refused_without_a_clock(model, length, cause):
    signal, _ = recording(ROUND, seed=1, pause=(length, 2 * length), length=length)
    with pytest.raises(PlccError, match=f"times {cause} samples"):
        model.find(signal)


def test_a_long_stream_holds_no_more_memory_than_a_short_one(model):
    stream, still = model.stream(), rest(1000, np.random.default_rng(0))
    stream.push(still)
    tracemalloc.start()
    for _ in range(15):
        stream.push(still)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 5 * still.nbytes
