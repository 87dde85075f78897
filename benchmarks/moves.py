"""Move recognition beside its peers, on one thread: python -m benchmarks.moves [FOLDER]

Needs hmmlearn, sktime and torch. Without FOLDER, only the HMM timings run, on synthetic data.
FOLDER holds .npz files with `signals` (samples x channels), `offsets` (the takes' borders), and
`labels` and `is_test` for each take. A file with takes labelled "null" is one unbroken recording.
"""

import argparse
import logging
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from hmmlearn.hmm import GaussianHMM
from sklearn.linear_model import RidgeClassifierCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sktime.transformations.panel.rocket import MiniRocketMultivariate
from threadpoolctl import threadpool_limits

from plcc.models.assessment import resample
from plcc.models.moves import MoveRecognizer
from plcc.models.moves.chain import Array, Chain
from plcc.models.moves.hmm import Gaussians, Hmm

ITERATIONS = 10


def milliseconds(*actions: Callable[[], object], repeats: int = 7) -> list[float]:
    """Each action's least CPU time. They take turns, so that load hits all alike."""
    times = np.empty((repeats, len(actions)))
    for turn, which in np.ndindex(times.shape):
        started = time.process_time()
        actions[which]()
        times[turn, which] = time.process_time() - started
    return list(1000 * times.min(0))


def one_by_one(action: Callable[[Any], object], items: Any) -> Callable[[], object]:
    return lambda: [action(item) for item in items]


def hmm_timings(name: str, transitions: Array, takes: int, length: int) -> None:
    count, random = len(transitions), np.random.default_rng(0)
    start, means, variances = np.eye(count)[0], random.normal(size=(count, 6)), np.ones((count, 6))

    def peer(implementation: str) -> GaussianHMM:
        settings = {"n_iter": ITERATIONS, "tol": -np.inf, "implementation": implementation}
        model = GaussianHMM(count, "diag", init_params="", random_state=0, **settings)
        model.startprob_, model.transmat_ = start, transitions
        model.means_, model.covars_ = means, variances
        return model

    sequences = [peer("log").sample(length, random_state=n)[0] for n in range(takes)]
    frames, lengths = np.concatenate(sequences), [length] * takes
    ours = Hmm(Chain.of(start, transitions), Gaussians(means, variances))
    training = milliseconds(
        lambda: ours.baum_welch(sequences, 1e-3, ITERATIONS),
        lambda: peer("scaling").fit(frames, lengths),
        lambda: peer("log").fit(frames, lengths),
    )
    decoding = milliseconds(
        one_by_one(ours.viterbi, sequences),
        partial(peer("scaling").decode, frames, lengths),
        partial(peer("log").decode, frames, lengths),
    )
    for job, (mine, *theirs) in (("Baum-Welch", training), ("Viterbi", decoding)):
        case = f"{job}, {count} states {name}, {takes} x {length} frames"
        print(f"{case:56} {mine:7.2f} {min(theirs):9.2f} {min(theirs) / mine:6.1f}")


class SmallCnn:
    """Three convolutions and global average pooling."""

    def fit(self, takes: list[Array], labels: Array) -> "SmallCnn":
        torch.manual_seed(0)
        batch, nn = torch.from_numpy(stacked(takes)), torch.nn
        self.classes, targets = np.unique(labels, return_inverse=True)
        layers: list[Any] = [nn.BatchNorm1d(batch.shape[1])]
        for before, after in ((batch.shape[1], 32), (32, 64), (64, 64)):
            layers += [nn.Conv1d(before, after, 7, 2, 3), nn.BatchNorm1d(after), nn.ReLU()]
        head = [nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(64, len(self.classes))]
        self.net = nn.Sequential(*layers, *head)
        optimiser = torch.optim.AdamW(self.net.parameters(), 3e-3)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps := 800)
        for chosen in torch.randint(len(batch), (steps, 32)):
            optimiser.zero_grad()
            wanted = torch.from_numpy(targets)[chosen]
            nn.functional.cross_entropy(self.net(batch[chosen]), wanted).backward()
            optimiser.step()
            schedule.step()
        self.net.eval()
        return self

    def predict(self, takes: list[Array]) -> Array:
        with torch.no_grad():
            return self.classes[self.net(torch.from_numpy(stacked(takes))).argmax(1).numpy()]


class MiniRocket:
    """At its default size, with the ridge classifier that its authors advise."""

    def fit(self, takes: list[Array], labels: Array) -> "MiniRocket":
        self.kernels = MiniRocketMultivariate(random_state=0).fit(stacked(takes))
        self.kernels.set_config(input_conversion="off", output_conversion="off")  # its fastest
        ridge = RidgeClassifierCV(np.logspace(-3, 3, 10))
        self.head = make_pipeline(StandardScaler(with_mean=False), ridge)
        self.head.fit(self.transform(stacked(takes)), labels)
        return self

    def transform(self, batch: Array) -> Array:
        return np.asarray(self.kernels.transform(batch))

    def predict(self, takes: list[Array]) -> Array:
        return self.head.predict(self.transform(stacked(takes)))


def stacked(takes: list[Array]) -> Array:
    """Takes x channels x 100 points."""
    return np.array([resample(take, 100).T for take in takes], np.float32)


def contenders() -> Iterator[tuple[str, Any]]:
    flat = FunctionTransformer(lambda takes: stacked(takes).reshape(len(takes), -1))
    yield "default", MoveRecognizer()
    yield "gaussian", MoveRecognizer("gaussian")
    yield "plain", MoveRecognizer("plain")
    yield "plain, mean", MoveRecognizer("plain", training="mean")
    yield "plain, single", MoveRecognizer("plain", training="single")
    yield "MiniRocket", MiniRocket()
    yield "SVM", make_pipeline(flat, StandardScaler(), SVC(C=10))
    yield "MLP", make_pipeline(flat, StandardScaler(), MLPClassifier(max_iter=500, random_state=0))
    yield "CNN", SmallCnn()


def compare(data: dict[str, Array]) -> None:
    takes, labels = np.split(data["signals"], data["offsets"][1:-1]), data["labels"]
    train, test = split_takes(data)
    models = {
        name: model.fit([takes[at] for at in train], labels[train]) for name, model in contenders()
    }
    singles = [[takes[at]] for at in test[:25]]
    times = milliseconds(*(one_by_one(model.predict, singles) for model in models.values()))
    for (name, model), total in zip(models.items(), times, strict=True):
        accuracy = np.mean(model.predict([takes[at] for at in test]) == labels[test])
        print(f"  {name:14} accuracy {accuracy:.3f} {total / len(singles):6.2f} ms a move")
    rocket = one_by_one(models["MiniRocket"].transform, [stacked(take) for take in singles])
    ours, bare = milliseconds(one_by_one(models["default"].predict, singles), rocket)
    ratio = times[0] / times[list(models).index("MiniRocket")]
    print(f"  default's time over MiniRocket's: {ratio:.2f}")
    print(f"  over that of MiniRocket's transform alone: {ours / bare:.2f}")


def reject_untaught(data: dict[str, Array]) -> None:
    """Train without every third move, and ask for "unknown"."""
    takes, labels = np.split(data["signals"], data["offsets"][1:-1]), data["labels"]
    train, test = split_takes(data)
    taught = ~np.isin(labels, np.unique(labels[train])[2::3])
    train = train[taught[train]]
    model = MoveRecognizer().fit([takes[at] for at in train], labels[train])
    refused = model.predict([takes[at] for at in test], reject=True) == "unknown"
    right = model.predict([takes[at] for at in test]) == labels[test]
    rates = (refused[chosen].mean() for chosen in (~taught[test], taught[test], right))
    print("  unknown: {:.2f} of untaught takes, {:.2f} of taught, {:.2f} of right".format(*rates))


def split_takes(data: dict[str, Array]) -> tuple[Array, Array]:
    moves = data["labels"] != "null"
    return np.flatnonzero(moves & ~data["is_test"]), np.flatnonzero(moves & data["is_test"])


def find_events(data: dict[str, Array]) -> None:
    """An event is right if its name is, and it shares half its union with a true one."""
    edges, split = data["offsets"], data["offsets"][data["is_test"].argmax()]
    events = [e for e in zip(edges, edges[1:], data["labels"], strict=False) if e[2] != "null"]
    true = [(start - split, end - split, name) for start, end, name in events if start >= split]
    for settings in (
        {},
        {"segmentation": "event"},
        {"segmentation": "sliding"},
        {"method": "plain"},
    ):
        model = MoveRecognizer(**settings)
        model.fit_recording(data["signals"][:split], [e for e in events if e[1] <= split])
        started = time.process_time()
        found = model.find(data["signals"][split:])
        rate = (edges[-1] - split) / (time.process_time() - started)
        right = sum(any(agree(event, other) for other in found) for event in true)
        score = 2 * right / (len(found) + len(true))
        print(f"  stream {settings or 'default'}: F1 {score:.3f}, {rate:,.0f} samples a second")


def agree(one: Any, other: Any) -> bool:
    starts, ends, names = zip(one, other, strict=True)
    return bool(names[0] == names[1] and 2 * (min(ends) - max(starts)) >= max(ends) - min(starts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    torch.set_num_threads(1)
    print(f"{'':56} plcc ms  hmmlearn  ratio")
    for count in (6, 20):
        forward = 0.8 * np.eye(count) + 0.2 * np.eye(count, k=1)
        forward[-1, -1] = 1
        hmm_timings("left to right", forward, 40, 100)
        hmm_timings("all connected", 0.8 * np.eye(count) + 0.2 / count, 40, 100)
    for path in sorted(folder.glob("*.npz")) if folder else ():
        print(path.stem)
        compare(data := dict(np.load(path)))
        reject_untaught(data)
        if "null" in data["labels"]:
            find_events(data)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
