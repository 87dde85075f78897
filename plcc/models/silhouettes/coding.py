"""Kernel PCA, and sparse coding over one sub-dictionary for each class."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from plcc.models.assessment import Floats, spaced
from plcc.models.storage import stored

LANDMARKS = 600
RIDGE = 1.0  # makes like atoms share a frame, so that like frames get like codes
TINY = 1e-9


def squared_distances(a: Floats, b: Floats) -> Floats:
    return np.asarray((a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T).clip(0)


def evenly(rows: Floats, most: int) -> Floats:
    return rows.take(spaced(len(rows), most), 0)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + TINY))


@stored
@dataclass(frozen=True)
class KernelPca:
    """With a Gaussian kernel, on a sample of the frames."""

    landmarks: Floats
    gamma: float
    mean: Floats
    axes: Floats

    @classmethod
    def fit(cls, frames: Floats, components: int) -> Self:
        landmarks = evenly(frames, LANDMARKS)
        squares = squared_distances(landmarks, landmarks).astype(float)
        gamma = float(0.5 / (squares.mean() + TINY))
        kernel = np.exp(-gamma * squares)
        mean = kernel.mean(0)
        values, vectors = np.linalg.eigh(kernel - mean - mean[:, None] + mean.mean())
        axes = (vectors - vectors.mean(0)) / np.sqrt(values.clip(1e-4))
        largest = axes[:, ::-1][:, :components]
        return cls(landmarks, gamma, mean.astype(np.float32), largest.astype(np.float32))

    def __call__(self, frames: Floats) -> Floats:
        kernel = np.exp(-self.gamma * squared_distances(frames, self.landmarks))
        return np.asarray((kernel - self.mean) @ self.axes)


def dictionary(frames_by_class: Iterable[Floats], atoms: int) -> Floats:
    """The classes' sub-dictionaries, one after another, each learned from its class alone."""
    return np.concatenate([_learn(evenly(f, 40 * atoms), atoms) for f in frames_by_class])


def sparse_codes(frames: Floats, atoms: Floats, sparsity: int) -> Floats:
    """Orthogonal matching pursuit of all frames at once. Atoms are chosen to add, not cancel."""
    each, chosen = np.arange(len(frames))[:, None], np.empty((len(frames), 0), np.intp)
    residual, codes = frames, np.zeros((len(frames), len(atoms)), frames.dtype)
    for count in range(1, min(sparsity, len(atoms)) + 1):
        likeness = residual @ atoms.T
        likeness[each, chosen] = -np.inf
        chosen = np.column_stack([chosen, likeness.argmax(1)])
        used = atoms[chosen]
        gram = used @ used.mT + RIDGE * np.eye(count, dtype=frames.dtype)
        weights = np.linalg.solve(gram, used @ frames[:, :, None])
        residual = frames - (weights.mT @ used)[:, 0]
    codes[each, chosen] = weights[:, :, 0]
    return codes


def _learn(frames: Floats, count: int) -> Floats:
    """The method of optimal directions: code the frames, fit the atoms to the codes, repeat."""
    atoms = unit(evenly(frames, count))
    for _ in range(4):
        codes = sparse_codes(frames, atoms, 2)
        gram = codes.T @ codes
        damping = 1e-3 * gram.diagonal().mean() + TINY  # an unused atom stays as it is
        gram[np.diag_indices_from(gram)] += damping
        atoms = unit(np.linalg.solve(gram, codes.T @ frames + damping * atoms))
    return atoms
