import numpy as np
import pytest

from plcc.models.assessment import PHASES, assess, most_typical, resample


def swing(seed, length=80, tempo=1.0):
    t = np.linspace(0, 1, length) ** tempo
    move = np.stack([np.sin(2 * np.pi * t), np.cos(3 * np.pi * t), t], axis=1)
    random = np.random.default_rng(seed)
    return move * random.normal(1, 0.1, 3) + random.normal(0, 0.05, move.shape)


SHOWN = [swing(seed, 70 + 3 * seed) for seed in range(8)]


def test_a_take_like_the_demonstrators_scores_high_at_any_speed():
    assert assess("swing", swing(20, 200, tempo=1.15), SHOWN).score > 80


@pytest.mark.parametrize("fifth", range(5))
def test_a_fault_is_placed_in_its_phase_and_channel(fifth):
    take = swing(21, 100)
    take[20 * fifth + 3 : 20 * fifth + 17, 2] += 1
    found = assess("swing", take, SHOWN, parts=["x", "y", "z"], start=7)
    assert (found.phase, found.worst.part) == (PHASES[fifth], "z")
    assert (found.worst.start, found.worst.end) == (7 + 20 * fifth, 27 + 20 * fifth)
    assert f"the {PHASES[fifth]} differs most (z)" in str(found)


@pytest.mark.parametrize("shown", [SHOWN, SHOWN[:1], SHOWN[:1] * 3])
def test_the_score_falls_as_the_fault_grows(shown):
    scores = [assess("swing", swing(0) + fault, shown).score for fault in (0, 0.3, 0.6, 2)]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > 80 and scores[-1] < 5


def test_a_move_done_backwards_scores_low():
    assert assess("swing", swing(22)[::-1], SHOWN).score < 10


def test_the_typical_take_is_the_middle_one():
    assert most_typical([swing(0) * size for size in (0.5, 1.6, 1.0, 0.8, 1.2)]) == 2


def test_resampling_averages_when_shrinking_and_interpolates_when_stretching():
    assert resample(np.arange(6.0), 3) == pytest.approx([0.5, 2.5, 4.5])
    assert resample(np.array([0.0, 4.0]), 4) == pytest.approx([0, 1, 3, 4])


def test_standing_still_scores_low_even_when_demonstrators_differ_widely():
    shown = [swing(seed) + np.random.default_rng(seed).normal(0, 1, 3) for seed in range(8)]
    assert assess("swing", np.random.default_rng(0).normal(0, 0.05, (80, 3)), shown).score < 5
