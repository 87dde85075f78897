"""Accuracy and rejection of SilhouetteRecognizer's methods beside a peer, one actor left out.

    python benchmarks/silhouettes.py FOLDER

FOLDER has an .npz for each data set: `masks` (all frames, packed by numpy.packbits along each
row), `width`, `offsets` (where each take starts, and the end), `labels` and `subjects`.
A video named SUBJECT_LABEL.mp4 is compared with that take's masks.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from plcc.models import SilhouetteRecognizer, silhouettes_of
from plcc.models.silhouettes.figure import checked, steadied
from plcc.models.video import read_frames


def energy_images(takes: Any) -> Any:
    pictures = [steadied(checked(take, "a take")[0]).pictures for take in takes]
    return [np.ravel([p.mean(0), p.std(0), np.diff(p, axis=0).std(0)]) for p in pictures]


METHODS: dict[str, Callable[[], Any]] = {
    "default": SilhouetteRecognizer,
    "plain": lambda: SilhouetteRecognizer("plain"),
    "mean and motion images, ridge": lambda: make_pipeline(
        FunctionTransformer(energy_images), RidgeClassifierCV(np.logspace(-2, 3, 6))
    ),
}


def accuracy(make: Callable[[], Any], takes: Any, labels: Any, actors: Any) -> str:
    right, seconds = np.zeros(len(takes), bool), 0.0
    for actor in np.unique(actors):
        out = actors == actor
        model, started = make().fit(takes[~out], labels[~out]), time.process_time()
        right[out] = model.predict(takes[out]) == labels[out]
        seconds += time.process_time() - started
    return f"accuracy {right.mean():.3f}, {1000 * seconds / len(takes):.1f} ms a take"


def rejection(make: Callable[[], Any], takes: Any, labels: Any, actors: Any) -> str:
    """For each actor, another third of the moves is left out of training."""
    untaught, reach = np.zeros(len(takes), bool), np.zeros(len(takes))
    for turn, actor in enumerate(np.unique(actors)):
        out, unseen = actors == actor, np.isin(labels, np.unique(labels)[turn % 3 :: 3])
        model = make().fit(takes[~out & ~unseen], labels[~out & ~unseen])
        untaught[out], reach[out] = unseen[out], model.nearest(takes[out])[1] / model.radius_
    refused = reach > 1
    return (
        f"rejects {refused[untaught].mean():.0%} of untaught and {refused[~untaught].mean():.0%} "
        f"of taught moves, AUROC {roc_auc_score(untaught, reach.clip(max=1e9)):.3f}"
    )


def overlap(video: Path, true: Any) -> str:
    frames = np.array(read_frames(video))
    by_median = abs(frames - np.median(frames, 0)).max(3) > 25
    ours, peer = ((m & true).sum() / (m | true).sum() for m in (silhouettes_of(frames), by_median))
    return f"IoU {ours:.3f}; difference from the median {peer:.3f}"


def main(folder: Path) -> None:
    cv2.setNumThreads(1)
    for path in sorted(folder.glob("*.npz")):
        data = dict(np.load(path))
        masks = np.unpackbits(data["masks"], axis=2, count=int(data["width"])).astype(bool)
        takes = np.fromiter(np.split(masks, data["offsets"][1:-1]), object)
        labelled = takes, data["labels"], data["subjects"]
        for name, make in METHODS.items():
            print(f"{path.stem}, {name}: {accuracy(make, *labelled)}", flush=True)
            if isinstance(make(), SilhouetteRecognizer):
                print(f"{path.stem}, {name}: {rejection(make, *labelled)}", flush=True)
        for take, label, actor in zip(*labelled, strict=True):
            if (video := folder / f"{actor}_{label}.mp4").exists():
                print(f"{video.name}: {overlap(video, take)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
