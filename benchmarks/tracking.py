"""The tracking figures in docs/models.md: accuracy and frame rate beside OpenCV's trackers.

The peers need opencv-contrib-python-headless in place of opencv-python-headless.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from plcc.cli.outputs import print_table
from plcc.models import BoostingTracker
from plcc.models.video import read_frames
from tests.models.tracking.scenes import KINDS, follow, scene, success

TRACKERS = {
    "default": BoostingTracker,
    "plain": lambda: BoostingTracker("plain"),
    "CSRT": lambda: cv2.TrackerCSRT.create(),
    "MIL": lambda: cv2.TrackerMIL.create(),
    "TLD": lambda: cv2.legacy.TrackerTLD_create(),
}


def recorded(folder, names):
    """Success and frames a CPU second on each video, with decoding left out."""
    results = {name: [] for name in names}
    paths = sorted(folder.glob("*/video.mp4"))
    for path in paths:
        frames = read_frames(path)
        truth = np.loadtxt(path.with_name("groundtruth.csv"), delimiter=",", skiprows=1)
        for name in names:
            start = time.process_time()
            _, boxes = follow(TRACKERS[name](), frames, truth[0, 1:])
            rate = len(frames) / (time.process_time() - start)
            results[name].append((success(boxes[truth[1:, 0].astype(int)], truth[1:, 1:]), rate))
    rows = [["success, frames/s", *(path.parent.name for path in paths), "mean"]]
    for name, pairs in results.items():
        rows.append([name, *(f"{a:.3f}, {b:.0f}" for a, b in [*pairs, np.mean(pairs, 0)])])
    print_table(rows)
    if {"default", "CSRT"} <= set(names):
        ratios = np.array(results["default"])[:, 1] / np.array(results["CSRT"])[:, 1]
        print(f"default runs at {ratios.min():.1f} to {ratios.max():.1f} times CSRT's frame rate")


def synthetic(seeds, names):
    """Success while most of the target shows, and how often `found` is wrong."""
    scores = {name: {kind: [] for kind in KINDS} for name in names}
    missed, imagined = ({name: [] for name in names} for _ in range(2))
    for kind in KINDS:
        for seed in seeds:
            frames, truth, shown = scene(kind, seed)
            frames = [cv2.cvtColor(f, cv2.COLOR_GRAY2BGR) if f.ndim == 2 else f for f in frames]
            for name in names:
                found, boxes = follow(TRACKERS[name](), frames, truth[0])
                scores[name][kind].append(success(boxes[shown > 0.5], truth[shown > 0.5]))
                missed[name].extend(~found[shown > 0.8])
                imagined[name].extend(found[shown < 0.05])
    rows = [["success", *KINDS, "mean", "lost in view", "found while gone"]]
    for name in names:
        means = [np.mean(values) for values in scores[name].values()]
        errors = [f"{np.mean(wrong[name]):.1%}" for wrong in (missed, imagined)]
        rows.append([name, *(f"{mean:.2f}" for mean in [*means, np.mean(means)]), *errors])
    print_table(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument("--videos", type=Path, help="NAME/video.mp4 and NAME/groundtruth.csv")
    data.add_argument("--seeds", type=int, nargs="+", help="of synthetic scenes")
    parser.add_argument("--trackers", nargs="+", choices=TRACKERS, default=list(TRACKERS))
    args = parser.parse_args()
    if args.videos and not any(args.videos.glob("*/video.mp4")):
        parser.error(f"{args.videos} holds no NAME/video.mp4")

    cv2.setNumThreads(1)
    warm_up, boxes, _ = scene("small", length=5)
    follow(BoostingTracker(), warm_up, boxes[0])  # compiles, or loads the compiled code
    with threadpool_limits(1):
        if args.videos:
            recorded(args.videos, args.trackers)
        else:
            synthetic(args.seeds, args.trackers)
