"""Synthetic videos with known boxes: a textured ball that turns and bends before a moving scene."""

from functools import cache

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from sklearn.datasets import load_sample_images

WIDTH, HEIGHT = 320, 240
KINDS = (
    *("turning", "deforming", "small", "scale", "blur", "lighting"),
    *("passing", "occlusion", "leaving", "look-alikes"),
)


@cache
def photographs():
    return [image[..., ::-1] for image in load_sample_images().images]


def texture(rng, width, height, grain):
    """A piece of a photograph, or shapes of all sizes that cover each other ("dead leaves")."""
    if rng.random() < 0.5:
        photograph, part = photographs()[rng.integers(2)], min(1, rng.uniform(3, 6) / grain * 0.5)
        rows, columns = int(420 * part), int(630 * part)
        y, x = rng.integers(min(120, 427 - rows), 428 - rows), rng.integers(0, 640 - columns)
        piece = photograph[y : y + rows, x : x + columns]
        if piece.std((0, 1)).mean() > 25:
            return cv2.resize(piece, (width, height), interpolation=cv2.INTER_AREA).astype("f4")
    tint = rng.normal(125, 20, 3)
    image = np.full((height, width, 3), tint, np.float32)
    for _ in range(width * height // grain**2 // 3):
        radius = min(grain / 2 / np.sqrt(rng.random()), width / 6)
        shape = rng.uniform(0, (width, height)), radius * rng.uniform(1, 4, 2), rng.uniform(0, 180)
        colour = tint + rng.normal(0, 40) + rng.normal(0, 12, 3)
        cv2.fillConvexPoly(image, cv2.boxPoints(shape).astype(np.int32), colour.tolist())
    return cv2.GaussianBlur(image, (0, 0), 0.9)


def wander(rng, length, frames, *shape):
    """Smooth noise within -1..1 that starts at 0, and changes course in about `frames`."""
    path = gaussian_filter1d(rng.normal(size=(length, *shape)), frames, axis=0)
    path -= path[0]
    return path / np.abs(path).max(0)


def ball(skin, centre, size, yaw=0.0, roll=0.0, bend=None):
    """The colours and the opacity, over the whole frame, of a squarish ball."""
    rows, columns = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32) + 0.5
    x, y = columns - float(centre[0]), rows - float(centre[1])
    cos, sin = float(np.cos(roll)), float(np.sin(roll))
    u, v = (cos * x + sin * y) * 2 / float(size[0]), (cos * y - sin * x) * 2 / float(size[1])
    if bend is not None:
        a, b, c, d = map(float, bend)
        u, v = u + a * np.sin(3 * v) + b * np.cos(4 * v), v + c * np.sin(3 * u) + d * np.cos(4 * u)
    opacity = np.clip((1 - np.abs(u) ** 3 - np.abs(v) ** 3) * float(min(size)) / 6 + 0.5, 0, 1)
    around = (np.arcsin(np.clip(0.9 * u, -1, 1)) + float(yaw)) / (2 * np.pi) + 0.5
    across, down = around * skin.shape[1], (v + 1) / 2 * skin.shape[0]
    colours = cv2.remap(skin, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return colours, opacity[..., None]


def smeared(image, motion):
    reach = int(np.abs(motion).max() / 2) + 1
    line = np.zeros((2 * reach + 1,) * 2, np.float32)
    ends = [tuple(np.rint(reach + side * motion / 2).astype(int)) for side in (-1, 1)]
    cv2.line(line, *ends, 1)
    return cv2.filter2D(image, -1, line / line.sum()).reshape(image.shape)


def scene(kind, seed=0, length=150, unrest=1.0):
    """Frames, true boxes, and the share of the target that shows. Odd seeds are grey.

    `unrest` scales how much the target turns, bends and shakes.
    """
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    time, view = np.linspace(0, 1, length), np.array([WIDTH, HEIGHT])

    def vary(frames, usual, shape=(), **special):
        return wander(rng, length, frames, *shape) * special.get(kind, usual)

    side = rng.uniform(13, 20) if kind == "small" else rng.uniform(30, 60)
    zoom = np.exp(vary(30, 0.15 * unrest, scale=0.75))
    sizes = side * np.exp(rng.uniform(-0.35, 0.15) * np.array([1, -1])) * zoom[:, None]
    shake = vary(2, 6, (2,), blur=35) * unrest
    centres = view / 2 + vary(12, 1, (2,)) * (90, 50) + shake + vary(3, 12, (2,)) * unrest
    pan = vary(25, 30, (2,)) - shake + (90, 70)
    yaw, roll = vary(10, 0.5, turning=1.6) * unrest, vary(8, 0.2, turning=0.6) * unrest
    bend = vary(2.5, 0.06, (4,), deforming=0.3) * unrest
    gain, shadow = np.exp(vary(5, 0.1, lighting=0.9)), vary(3, 0.1, lighting=0.7)
    if kind == "leaving":  # out on the right, and back in from the left
        centres[:, 0] += np.interp(time, [0.25, 0.5, 0.501, 0.75], [0, 330, -330, 0])
    if kind == "occlusion":  # behind a board, and out on its other side
        centres[:, 0] = np.interp(time, [0, 0.2, 0.8, 1], [45, 55, 265, 275]) + shake[:, 0]

    ground = texture(rng, WIDTH + 180, HEIGHT + 140, 5)
    skin = texture(rng, int(side * 3.5), int(side * 1.3), max(4, int(side / 7)))
    other = texture(rng, *skin.shape[1::-1], max(4, int(side / 7)))
    board = texture(rng, 300, 200, 12)
    twins = view / 2 + rng.choice([-1, 1], (2, 2)) * (70, 50) + vary(12, 90, (2, 2))

    frames, shown = [], []
    for k in range(length):
        frame = cv2.getRectSubPix(ground, (WIDTH, HEIGHT), tuple(pan[k] + view / 2))
        before = max(k - 1, 0)
        frame = smeared(frame, (pan[k] - pan[before]) * 0.8)
        for twin in twins[k] if kind == "look-alikes" else ():
            colours, opacity = ball(0.65 * skin + 0.35 * other, twin, sizes[k])
            frame += opacity * (colours - frame)
        colours, target = ball(skin, centres[k], sizes[k], yaw[k], roll[k], bend[k])
        motion = np.clip((centres[k] - centres[before]) * 0.8, -20, 20)
        frame += smeared(target, motion) * (smeared(colours, motion) - frame)
        if kind in ("occlusion", "passing"):
            sweep = centres[k] + sizes[k] * (1.8 * np.cos(9 * time[k]), 0.4)
            cover = (sweep, sizes[k] * 1.2) if kind == "passing" else (view / 2, (side * 2.2, 400))
            colours, opacity = ball(board, *cover)
            frame += opacity * (colours - frame)
            target = target * (1 - opacity)
        stripes = np.sin(np.arange(WIDTH) / 25 + k / 6)[:, None].astype(np.float32)
        frame *= float(gain[k]) * (1 + float(shadow[k]) * stripes)
        frame += 4 * rng.standard_normal((HEIGHT, WIDTH, 1), np.float32)
        frame = np.clip(frame, 0, 255).astype(np.uint8)
        frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) if seed % 2 else frame)
        shown.append(min(1, target.sum() / (0.88 * sizes[k].prod())))
    return frames, np.hstack([centres - sizes / 2, sizes]), np.array(shown)


def overlaps(boxes, truth):
    """Intersection over union, row by row."""
    far = np.minimum(boxes[:, :2] + boxes[:, 2:], truth[:, :2] + truth[:, 2:])
    shared = np.clip(far - np.maximum(boxes[:, :2], truth[:, :2]), 0, None).prod(1)
    return shared / (boxes[:, 2:].prod(1) + truth[:, 2:].prod(1) - shared)


def success(boxes, truth):
    """The area under the success plot of the Object Tracking Benchmark."""
    return float((overlaps(boxes, truth)[:, None] > np.linspace(0, 1, 21)).mean())


def follow(tracker, frames, box):
    """Whether the target was found in each frame, and its box: the last one found while lost."""
    found, boxes = [True], [tuple(round(value) for value in box)]
    tracker.init(frames[0], boxes[0])
    for frame in frames[1:]:
        seen, box = tracker.update(frame)
        found.append(seen)
        boxes.append(tuple(box) if seen else boxes[-1])
    return np.array(found), np.array(boxes, float)
