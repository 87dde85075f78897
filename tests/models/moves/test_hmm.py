import itertools

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from plcc.models.moves.chain import Chain
from plcc.models.moves.hmm import Gaussians, Hmm, Symbols, left_to_right


def chain_of(count, ordered, random):
    transitions = random.uniform(0.1, 1, (count, count))
    if ordered:
        transitions *= np.eye(count) + np.eye(count, k=1)
    start = np.eye(count)[0] if ordered else random.dirichlet(np.ones(count))
    return start, transitions / transitions.sum(1, keepdims=True)


def gaussian_twins(count, ordered, random, spacing=1.0):
    peer = GaussianHMM(count, "diag", init_params="", n_iter=3, tol=-np.inf, covars_prior=0)
    peer.startprob_, peer.transmat_ = chain_of(count, ordered, random)
    peer.means_ = random.normal(0, spacing, (count, 3))
    peer.covars_ = variances = random.uniform(0.3, 2, (count, 3))
    return Hmm(Chain.of(peer.startprob_, peer.transmat_), Gaussians(peer.means_, variances)), peer


@settings(max_examples=60)
@given(st.integers(1, 9), st.booleans(), st.integers(1, 200), st.sampled_from([1, 8, 60]))
def test_gaussian_likelihoods_paths_and_posteriors_agree_with_hmmlearn(
    count, ordered, length, spacing
):
    random = np.random.default_rng(length)
    ours, peer = gaussian_twins(count, ordered, random, spacing)
    frames = random.normal(0, spacing, (length, 3))  # wide spacing underflows plain probabilities
    likelihood, posteriors = peer.score_samples(frames)
    score, path = peer.decode(frames)
    assert ours.log_likelihood(frames) == pytest.approx(likelihood, rel=1e-10)
    assert ours.viterbi(frames)[0] == pytest.approx(score, rel=1e-10)
    assert_array_equal(ours.viterbi(frames)[1], path)
    _, occupancy, counts = ours.chain.expect(ours.states.log_density(frames), np.array([0, length]))
    assert_allclose(occupancy, posteriors, atol=1e-7)
    assert_allclose(np.bincount(ours.chain.source, counts), posteriors[:-1].sum(0), atol=1e-6)


@pytest.mark.parametrize("ordered", [False, True])
def test_baum_welch_reaches_hmmlearns_gaussian_parameters(ordered):
    ours, peer = gaussian_twins(4, ordered, np.random.default_rng(1))
    sequences = [peer.sample(30 + n, random_state=n)[0] for n in range(8)]
    ours = ours.baum_welch(sequences, floor=0, iterations=3, pseudo_count=0)
    peer.fit(np.concatenate(sequences), list(map(len, sequences)))
    assert_allclose(ours.states.means, peer.means_, atol=1e-7)
    assert_allclose(ours.states.variances, peer.covars_.diagonal(axis1=1, axis2=2), atol=1e-7)
    assert_allclose(np.exp(ours.chain.weight), peer.transmat_[ours.chain.source, ours.chain.target])
    assert_allclose(np.exp(ours.chain.start), peer.startprob_, atol=1e-9)


def test_discrete_training_and_likelihoods_agree_with_hmmlearn():
    random = np.random.default_rng(2)
    peer = CategoricalHMM(3, n_features=5, init_params="", n_iter=4, tol=-np.inf)
    peer.startprob_, peer.transmat_ = chain_of(3, False, random)
    peer.emissionprob_ = random.dirichlet(np.ones(5), 3)
    ours = Hmm(Chain.of(peer.startprob_, peer.transmat_), Symbols(peer.emissionprob_))
    symbols = random.integers(5, size=(6, 25))
    frames, column = np.eye(5)[symbols], symbols[0][:, None]
    ours = ours.baum_welch(list(frames), floor=0, iterations=4, pseudo_count=0)
    peer.fit(symbols.reshape(-1, 1), [25] * 6)
    assert_allclose(ours.states.probabilities, peer.emissionprob_)
    assert ours.log_likelihood(frames[0]) == pytest.approx(peer.score(column))
    assert ours.viterbi(frames[0])[0] == pytest.approx(peer.decode(column)[0])


def test_a_forced_last_state_sums_only_the_paths_that_end_there():
    random = np.random.default_rng(3)
    start, transitions = chain_of(3, False, random)
    emitted = random.normal(size=(5, 3))
    chances = [
        start[path[0]]
        * transitions[path[:-1], path[1:]].prod()
        * np.exp(emitted[range(5), path].sum())
        for path in itertools.product(range(3), repeat=5)
        if path[-1] == 2
    ]
    chain = Chain.of(start, transitions, np.eye(3)[2])
    assert chain.expect(emitted, np.array([0, 5]))[0] == pytest.approx(np.log(sum(chances)))
    assert chain.decode(emitted)[0] == pytest.approx(np.log(max(chances)))


def test_models_side_by_side_score_as_each_does_alone():
    takes = np.random.default_rng(4).normal(size=(3, 4, 30, 2))
    models = [left_to_right(list(group), 4, Gaussians, 0.1, "pooled") for group in takes]
    alone = [model.viterbi(takes[0, 0])[0] for model in models]
    assert_allclose(Hmm.side_by_side(models).viterbi_of_parts(takes[0, 0]), alone)


@pytest.mark.parametrize(
    ("training", "first_mean"),
    [("single", 5), ("mean", (0 + 1 + 5) / 3), ("frequency", (0 * 10 + 1 * 10 + 5 * 30) / 50)],
)
def test_each_way_of_training_weighs_the_takes_as_described(training, first_mean):
    stays = [(0, 10), (1, 10), (5, 30)]  # each take's first level, and for how many frames
    takes = [np.repeat([[level], [100.0]], [frames, 20], axis=0) for level, frames in stays]
    model = left_to_right(takes, 2, Gaussians, 1.0, "pooled").train(takes, 10.0, training)
    assert model.states.means[0, 0] == pytest.approx(first_mean, abs=1e-6)
