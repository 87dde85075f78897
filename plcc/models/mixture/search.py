"""Grows a mixture from one component, and decides when to stop."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from plcc.models.checks import Floats
from plcc.models.mixture import merging
from plcc.models.mixture.components import (
    floor_only,
    free_parameters,
    gaussian_of,
    joined,
    weighted,
    without,
)
from plcc.models.mixture.evidence import learn_prior, log_evidence
from plcc.models.mixture.insertion import Splitter, insert_kernel
from plcc.models.mixture.kernels import (
    GAUSSIAN,
    Components,
    Prior,
    Statistics,
    expect,
    maximise,
)
from plcc.models.mixture.profile import PARAMETERS, broad_profile, learn_profile

Expectation = Callable[[Components, Floats], Statistics]

_CLEAR_GAIN = 1.0  # of log evidence
_PATIENCE = 2  # insertions that may fail in a row


class Fit(NamedTuple):
    components: Components
    sums: Statistics  # at these components
    prior: Prior
    steps: int
    converged: bool
    score: float = math.nan

    @property
    def size(self) -> int:
        return len(self.components.weights)


def run_em(
    e_step: Expectation,
    components: Components,
    prior: Prior,
    tolerance: float,
    most_steps: int,
    learning: bool,
) -> Fit:
    """EM, until a step changes the mean log likelihood by less than `tolerance`."""
    sums = e_step(components, prior.profile)
    for step in range(1, most_steps + 1):
        if learning and step in (1, 4, 16, 64):  # the prior settles early, and is costly
            prior = learn_prior(components, sums, prior)
        components = maximise(components, sums, prior, 0)
        before, sums = sums.log_likelihood, e_step(components, prior.profile)
        if abs(sums.log_likelihood - before) < tolerance * sums.counts.sum():
            return Fit(components, sums, prior, step, True)
    return Fit(components, sums, prior, most_steps, False)


@dataclass(frozen=True)
class PlainSearch:
    """Inserts one component at a time, for as long as the BIC improves."""

    points: Floats
    floor: Floats
    random: np.random.Generator
    report: Callable[[int], object]  # of the count so far

    learning = False

    def first(self) -> Fit:
        alone = gaussian_of(self.points, np.ones(len(self.points)), floor_only(self.floor))
        return self.settle(alone, GAUSSIAN)

    def find(self, best: Fit, most: int) -> Fit:
        while best.size < most and (fit := self._grown(best, 1)).score > best.score:
            best = fit
        return best

    def exactly(self, count: int) -> Fit:
        return self._grown_to(self.first(), count)

    def clusters(self, fit: Fit) -> Components:
        return fit.components

    def settle(self, components: Components, profile: Floats) -> Fit:
        e_step = partial(expect, self.points, np.ones(len(self.points)))
        fit = run_em(e_step, components, floor_only(self.floor, profile), 1e-4, 60, self.learning)
        self.report(fit.size)
        return fit._replace(score=self._score(fit))

    def _score(self, fit: Fit) -> float:
        n, d = self.points.shape
        return fit.sums.log_likelihood - free_parameters(fit.size, d) * math.log(n) / 2

    def _grown(self, fit: Fit, room: int) -> Fit:
        """With at least one more component, and at most `room` more."""
        more = insert_kernel(self.points, fit.components, fit.prior, self.random)
        return self.settle(more, fit.prior.profile)

    def _grown_to(self, fit: Fit, count: int) -> Fit:
        while fit.size < count:
            fit = self._grown(fit, 1)
        return fit


class FullSearch(PlainSearch):
    """Inserts and removes by the evidence, and allows for peaks and heavy tails."""

    learning = True

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.points, self.random)

    def find(self, best: Fit, most: int) -> Fit:
        best = self._improved(best, most)
        lean = self.clusters(best)
        if len(lean.weights) == best.size and self._reshaped(best) is best:
            return best
        # Gaussians spend components on peaks and tails, often shared by several clusters.
        fit = self.settle(self.first().components, broad_profile(lean, self.floor))
        fit = self._improved(fit, most)
        fit = self._reshaped(self.settle(self.clusters(fit), fit.prior.profile))
        fit = self._reshaped(self._improved(self._pruned(fit), most))
        return fit if fit.score > best.score and fit.size <= best.size else best

    def exactly(self, count: int) -> Fit:
        fit = self.find(self.first(), min(2 * count + 4, len(self.points)))
        if len((lean := self.clusters(fit)).weights) >= count:
            fit = self.settle(lean, fit.prior.profile)
        while fit.size > count:
            fit = self._shrunk(fit)
        return self._grown_to(fit, count)

    def clusters(self, fit: Fit) -> Components:
        return merging.clusters(self.points, fit.components, fit.prior.profile)

    def _score(self, fit: Fit) -> float:
        cost = PARAMETERS * math.log(len(self.points)) / 2 if len(fit.prior.profile) else 0
        return log_evidence(fit.components, fit.sums, fit.prior) - cost

    def _grown(self, fit: Fit, room: int) -> Fit:
        """Insertions in different components hardly interact, so all the good ones are made."""
        weak = fit.prior._replace(strength=min(fit.prior.strength, float(len(self.floor))))
        splits = self._splitter.splits(fit.components, weak)
        best, *others = sorted(range(fit.size), key=lambda k: -splits[k].gain)[:room]
        cost = (fit.sums.log_likelihood - fit.score) / fit.size  # of a typical component
        worthwhile = max(1.5 * cost, splits[best].gain / 8)
        chosen = [best, *(k for k in others if splits[k].gain > worthwhile)]
        pairs = (weighted(splits[k].pair, fit.components.weights[k]) for k in chosen)
        return self.settle(joined(without(fit.components, chosen), *pairs), fit.prior.profile)

    def _improved(self, best: Fit, most: int) -> Fit:
        while (fit := self._expanded(best, most)) is not best:
            best = self._pruned(fit)
        return best

    def _expanded(self, best: Fit, most: int) -> Fit:
        fit, failures = best, 0
        while fit.size < most and failures <= _PATIENCE:
            fit = self._grown(fit, most - fit.size)
            gained = fit.score > best.score + _CLEAR_GAIN
            best, failures = (fit, 0) if gained else (best, failures + 1)
        return best

    def _pruned(self, best: Fit) -> Fit:
        """Looks one removal further, since three components may do no better than one."""
        fit = best
        while fit.size > max(1, best.size - 2):
            fit = self._shrunk(fit, best.score)
            best = max(best, fit, key=_score)
        return best

    def _shrunk(self, fit: Fit, enough: float = math.inf) -> Fit:
        """The best of the likeliest ways to do with one fewer, or the first to score `enough`."""
        profile = fit.prior.profile
        best = self.settle(merging.cheapest_removal(self.points, fit.components, profile), profile)
        if best.score <= enough:
            for merge in merging.merges(self.points, fit.components, profile)[:2]:
                best = max(best, self.settle(merge.apply(fit.components), profile), key=_score)
        return best

    def _reshaped(self, best: Fit) -> Fit:
        """Learns the profile for as long as that helps."""
        while True:
            profile = learn_profile(self.points, best.components, best.prior)
            fit = self.settle(best.components, profile)
            if not fit.score > best.score + _CLEAR_GAIN:
                return best
            best = fit


def _score(fit: Fit) -> float:
    return fit.score
