"""The estimator that learns, names, finds and assesses moves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from plcc.models import assessment
from plcc.models.checks import bad_data, in_range, one_of
from plcc.models.labels import UNKNOWN, index_of, or_unknown
from plcc.models.moves import inputs, pace, signals
from plcc.models.moves.chain import Array
from plcc.models.moves.classifiers import Combined, Gaussian, Lesson, Plain, batches
from plcc.models.moves.hmm import Training
from plcc.models.moves.signals import MIN_SAMPLES, POINTS, Scale
from plcc.models.moves.spotter import Spotter
from plcc.models.moves.stream import Event, MoveStream
from plcc.models.moves.units import Units
from plcc.models.moves.windows import Windows
from plcc.models.storage import Model

Method = Literal["combined", "gaussian", "plain"]
Segmentation = Literal["model", "event", "sliding"]

METHODS: dict[str, type[Combined | Gaussian | Plain]] = {
    "combined": Combined,
    "gaussian": Gaussian,
    "plain": Plain,
}
CHANNELS = [f"{sensor} {axis}" for sensor in ("acceleration", "gyro") for axis in "xyz"]
# A take that is this many times weaker or stronger than all those of its move has no confidence,
# and at the second figure it is never named: the sensor is stuck, or its unit is another.
DOUBTFUL_FORCE, ABSURD_FORCE = 3.0, 12.0
MOST_BACKGROUND = 400  # stretches that the classifier learns from


class MoveRecognizer(ClassifierMixin, Model):  # type: ignore[misc]
    """Names moves from a worn sensor. A take is samples x 3 (acceleration) or x 6 (then gyro).

    Any unit and rate will do, if they stay those of the training takes.

    method: "combined" (Gaussian HMMs and a discriminative stage), "gaussian" (those HMMs alone)
        or "plain" (discrete HMMs on quantised meta-actions).
    training: "pooled", "single", "mean" or "frequency"; see `Hmm.train`.
    segmentation: "model" (HMMs against a learned background), or "event" or "sliding" windows
        on net acceleration.
    denoise: whether takes pass through the wavelet filter first.
    min_confidence: below it, a move is "unknown". A new person's good takes have about 0.5.

    Settings left at None follow the method. "plain" has frequency-weighted training, event
    windows and denoising; the others have pooled training, the model and no denoising.
    """

    def __init__(
        self,
        method: Method = "combined",
        *,
        training: Training | None = None,
        segmentation: Segmentation | None = None,
        denoise: bool | None = None,
        min_confidence: float = 0.25,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.training = training
        self.segmentation = segmentation
        self.denoise = denoise
        self.min_confidence = min_confidence
        self.random_state = random_state

    def fit(
        self,
        takes: Iterable[ArrayLike],
        labels: Iterable[Any],
        background: Iterable[ArrayLike] = (),
    ) -> Self:
        """Learn from takes of one move each. `background` is stretches that hold no move."""
        self._check_settings()
        moves = inputs.takes(takes)
        names, classes = inputs.classes(labels, len(moves))
        gaps = [
            inputs.signal(gap, f"background stretch {number}", moves[0].shape[1], shortest=1)
            for number, gap in enumerate(background, 1)
        ]
        if not any(np.ptp(move[:, :3], axis=0).any() for move in moves):
            raise bad_data("the acceleration never changes", "check the sensor and the columns")
        plain, random = self.method == "plain", np.random.default_rng(self.random_state)
        scale, denoises = Scale.of_sensors(moves), plain if self.denoise is None else self.denoise
        groups = [[moves[at] for at in np.flatnonzero(classes == n)] for n in range(len(names))]

        batch = _batch(moves, scale, denoises)
        others = _batch(_stretches(gaps, moves, random), scale, denoises)
        training = self.training or ("frequency" if plain else "pooled")
        classifier = METHODS[self.method].fit(Lesson(batch, classes, others, training, random))
        finder: Spotter | Windows
        if (segmentation := self.segmentation or ("event" if plain else "model")) == "model":
            scaled = [list(map(scale, group)) for group in groups]
            finder = Spotter.fit(scaled, list(map(scale, gaps)), random)
        else:
            finder = Windows.fit(list(map(scale, moves)), segmentation == "sliding")

        self.__dict__.pop("units", None)  # of an earlier fit
        self.classes_, self.n_channels_ = names, moves[0].shape[1]
        self.scale_, self.denoises_ = scale, denoises
        self.classifier_, self.finder_ = classifier, finder
        forces = [_force(batch[classes == n]) for n in range(len(names))]
        self.forces_ = np.array([(force.min(0), force.max(0)) for force in forces])
        self.demonstrations_ = [_spread_over(group) for group in groups]
        figures = [(each.snr_db, each.mse) for each in map(signals.denoise, moves)]
        self.snr_db_, self.mse_ = map(float, np.mean(figures, axis=0))
        return self

    def fit_recording(self, recording: ArrayLike, events: Iterable[tuple[int, int, Any]]) -> Self:
        """Learn from one recording whose moves are all marked. The rest of it is background."""
        samples = inputs.signal(recording, "the recording", None)
        starts, ends, labels = zip(*inputs.events(events, len(samples)), strict=True)
        gaps = zip((0, *np.maximum.accumulate(ends)), (*starts, len(samples)), strict=True)
        takes = [samples[start:end] for start, end in zip(starts, ends, strict=True)]
        return self.fit(takes, labels, [samples[start:end] for start, end in gaps if start < end])

    @cached_property
    def units(self) -> Units:
        """Those of the training takes, to check a signal against."""
        self.require_fitted()
        return Units.of([take for shown in self.demonstrations_ for take in shown])

    def predict(self, takes: Iterable[ArrayLike], reject: bool = False) -> Array:
        """Each take's likeliest move, or "unknown" if its unit or its force is absurd for it.

        With `reject`, the answer is also "unknown" below `min_confidence`.
        """
        self.require_fitted()
        return self._named(inputs.takes(takes, self.n_channels_), reject)

    def confidence(self, takes: Iterable[ArrayLike]) -> Array:
        """From 0 to 1: how much each take is like the move that `predict` names."""
        self.require_fitted()
        return self._judge(inputs.takes(takes, self.n_channels_))[1]

    def stream(self, unknown: bool = False) -> MoveStream:
        """A live signal to push samples into. With `unknown`, rejected stretches are given too."""
        self.require_fitted()

        def name(stretch: Array) -> Any:
            (label,) = self._named([stretch], reject=True).tolist()
            return label if unknown or label != UNKNOWN else None

        return MoveStream(self.finder_, self.scale_, self.units, name)

    def find(self, recording: ArrayLike, unknown: bool = False) -> list[Event]:
        """The moves in a recording, as a stream would report them."""
        return self._found(self.checked(recording), unknown)

    def checked(self, recording: ArrayLike) -> Array:
        """Its samples. It is an error if they are clearly in another unit or at another rate."""
        self.require_fitted()
        samples = inputs.signal(recording, "the recording", self.n_channels_)
        self.units.check(samples)

        def search(part: Array) -> Array:
            moves = [part[start:end] for start, end, _ in self._found(part)]
            return self._judge(moves)[1] if moves else np.empty(0)

        length = np.median([len(take) for shown in self.demonstrations_ for take in shown])
        pace.check_rate(samples, int(length), search)
        return samples

    def assess(self, take: ArrayLike, label: Any = None) -> assessment.Assessment:
        """Score a learner's take against the demonstrations of `label`, or of the likeliest."""
        self.require_fitted()
        samples = inputs.take(take, "the take", self.n_channels_)
        label = self.classes_[self._judge([samples])[0][0]] if label is None else label
        shown = [self.scale_(each) for each in self._demonstrations(label)]
        return assessment.assess(label, self.scale_(samples), shown, CHANNELS[: self.n_channels_])

    def demonstration(self, label: Any) -> Array:
        """The most typical training take of a move, in its own units and length."""
        self.require_fitted()
        shown = self._demonstrations(label)
        return shown[assessment.most_typical([self.scale_(each) for each in shown])].copy()

    def check_loaded(self) -> None:
        self._check_settings()
        self.stream()
        self._judge(self.demonstrations_[0][:1])
        scores, _ = self.classifier_.judge(np.ones((1, POINTS, self.n_channels_)))
        if not scores.size == len(self.classes_) == len(self.forces_) == len(self.demonstrations_):
            raise ValueError("the parts disagree about the number of moves")

    def _check_settings(self) -> None:
        one_of("method", self.method, METHODS)
        one_of("training", self.training, (*get_args(Training), None))
        one_of("segmentation", self.segmentation, (*get_args(Segmentation), None))
        one_of("denoise", self.denoise, (True, False, None))
        in_range("min_confidence", self.min_confidence, 0, 1)
        in_range("random_state", self.random_state, 0, whole=True)

    def _demonstrations(self, label: Any) -> list[Array]:
        return self.demonstrations_[index_of(label, self.classes_)]

    def _found(self, samples: Array, unknown: bool = False) -> list[Event]:
        stream = self.stream(unknown)
        return stream.push(samples) + stream.finish()

    def _named(self, moves: Sequence[Array], reject: bool) -> Array:
        best, confidence, excess = self._judge(moves)
        known = (excess < ABSURD_FORCE) & (confidence >= (self.min_confidence if reject else 0))
        return or_unknown(self.classes_[best], known)

    def _judge(self, moves: Sequence[Array]) -> tuple[Array, Array, Array]:
        """Each move's best class, the confidence, and by what factor its force is out of range."""
        batch = _batch(moves, self.scale_, self.denoises_)
        parts = [self.classifier_.judge(part) for part in batches(batch)]
        scores, confidences = map(np.concatenate, zip(*parts, strict=True))
        best, force = scores.argmax(1), _force(batch)
        excess = np.maximum(self.forces_[best, 0] / force, force / self.forces_[best, 1]).max(1)
        excess[[not self.units.match(move) for move in moves]] = np.inf
        confidence = confidences[np.arange(len(best)), best].clip(0, 1)
        return best, confidence * (excess < DOUBTFUL_FORCE), excess


def _batch(moves: Sequence[Array], scale: Scale, denoises: bool) -> Array:
    cleaned = [signals.denoise(move).signal for move in moves] if denoises else moves
    resampled = [assessment.resample(move, POINTS) for move in cleaned]
    return scale(np.reshape(resampled, (len(moves), POINTS, len(scale.unit))))


def _force(batch: Array) -> Array:
    """How much each sensor varies in each move. Below a hundredth of the usual, all is noise."""
    return np.asarray(np.sqrt(signals.by_sensor(batch.var(1)).mean(2)) + 0.01)


def _stretches(
    gaps: Sequence[Array], moves: Sequence[Array], random: np.random.Generator
) -> list[Array]:
    """Pieces of the background, about as long as moves."""
    pieces, shortest = [], max(min(map(len, moves)) // 2, MIN_SAMPLES)
    for gap in gaps:
        start = 0
        while len(gap) - start >= shortest:
            length = len(moves[int(random.integers(len(moves)))])
            pieces.append(gap[start : start + length])
            start += length // 2
    return [pieces[at] for at in random.permutation(len(pieces))[:MOST_BACKGROUND]]


def _spread_over(takes: Sequence[Array]) -> list[Array]:
    return [takes[at].copy() for at in assessment.spaced(len(takes))]
