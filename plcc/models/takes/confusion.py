"""How often each move is taken for each other, by cross-validation, and its plot."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from plcc.files import replacing

FOLDS = 5


def folds(labels: Sequence[str], people: Sequence[str] | None = None) -> list[NDArray[np.bool_]]:
    """The takes that each fold holds out: whole people, or a run of each move's takes.

    Runs keep neighbours in time together, which are more alike than takes of another day.
    There are no folds if one would leave a move with fewer than two takes to learn from.
    """
    moves = np.array(labels)
    if people:
        fold = np.unique(people, return_inverse=True)[1] % FOLDS
    else:
        fold = np.zeros(len(moves), int)
        for move, count in Counter(labels).items():
            fold[moves == move] = np.arange(count) * FOLDS // count
    held = [fold == n for n in np.unique(fold)]
    enough = all((moves[~out] == move).sum() >= 2 for out in held for move in set(labels))
    return held if enough else []


class Confusion:
    def __init__(self, true: Sequence[str], answers: Sequence[str]) -> None:
        self.pairs = Counter(zip(true, answers, strict=True))
        self.rows = sorted(set(true))
        self.columns = self.rows + sorted(set(answers) - set(true))

    def __str__(self) -> str:
        right, total = sum(self.pairs[move, move] for move in self.rows), self.pairs.total()
        return f"{right} of {total} right ({right / total:.1%})"

    def mistakes(self, move: str) -> str:
        wrong = ((b, n) for (a, b), n in self.pairs.most_common() if a == move != b)
        return ", ".join(f"{answer} ({count})" for answer, count in wrong)

    def plot(self, path: Path, title: str) -> None:
        counts = np.array([[self.pairs[a, b] for b in self.columns] for a in self.rows])
        shares, side = counts / counts.sum(1, keepdims=True), min(4 + 0.35 * len(self.columns), 30)
        figure = Figure(figsize=(side, side), layout="constrained")
        axes = figure.subplots()
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
        axes.set_xticks(
            range(len(self.columns)), self.columns, rotation=45, ha="right", parse_math=False
        )
        axes.set_yticks(range(len(self.rows)), self.rows, parse_math=False)
        axes.set(xlabel="answer", ylabel="true move", title=f"{title}: {self}")
        with replacing(path) as scratch:
            figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=120)
