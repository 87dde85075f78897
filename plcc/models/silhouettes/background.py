"""Background subtraction for a fixed camera."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from plcc.models.checks import bad_data
from plcc.models.silhouettes.figure import MAX_FRAMES, Masks, boxes
from plcc.models.video import Frame

MOST_PIXELS = 320 * 240  # larger frames are scaled down
SAMPLES = 31  # frames that the background is made from
LEAST_CONTRAST = 22  # grey levels
NOISE_MARGIN = 5.0  # times the median difference
LEAST_AREA, MOST_STILL = 0.0005, 0.25  # shares of the frame
_SQUARE = np.ones((3, 3), np.uint8)


def silhouettes_of(frames: Iterable[ArrayLike], background: ArrayLike | None = None) -> Masks:
    """One person's mask in each frame (8 bits a value, grey or colour).

    `background` is a frame of the empty scene. Without it, the scene is worked out from the
    frames. Frames of more than 320 x 240 pixels give masks of about that size.
    """
    pictures: list[Frame] = []
    for number, frame in enumerate(frames):
        if number == MAX_FRAMES:
            raise bad_data(f"there are more than {MAX_FRAMES} frames", "cut the take to one move")
        pictures.append(_picture(frame, f"frame {number}", pictures[:1]))
    if len(pictures) < (2 if background is None else 1):
        raise bad_data(f"too few frames: {len(pictures)}", "record the whole move")
    if background is None:
        scene, hidden = _scene(pictures[:: -(-len(pictures) // SAMPLES)])
    else:
        scene = _picture(background, "the background", pictures[:1])
        hidden = np.zeros(scene.shape[:2], bool)
    return np.stack([_person(_changed(picture, scene) | hidden) for picture in pictures])


def _picture(frame: ArrayLike, what: str, like: list[Frame]) -> Frame:
    image = np.atleast_3d(frame)
    if image.dtype != np.uint8 or image.shape[2:] not in [(1,), (3,)] or min(image.shape[:2]) < 8:
        cause = f"{what} is not a picture: it is {image.dtype} of shape {np.shape(frame)}"
        raise bad_data(cause, "give rows x columns (x 3 colours) of uint8")
    if (scale := (MOST_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5) < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if like and image.shape[:2] != like[0].shape[:2]:
        raise bad_data(f"{what} differs in size from the first frame", "use one camera setting")
    grey = np.atleast_3d(image).shape[2] == 1
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if grey else image.copy()


def _scene(samples: list[Frame]) -> tuple[Frame, Masks]:
    """The empty scene, and the pixels of it that the person never uncovers."""
    scene = _median([_exposed_like(sample, samples[0]) for sample in samples])
    samples = [_exposed_like(sample, scene) for sample in samples]
    for sample in samples:
        _clear_ghosts(scene, sample)
    moving = np.stack([_person(_changed(sample, scene)) for sample in samples])
    moving = moving[moving.any((1, 2))]
    if not len(moving) or _travels(moving):
        return scene, np.zeros(scene.shape[:2], bool)
    swept = np.zeros(scene.shape[:2], np.uint8)
    cv2.fillConvexPoly(swept, cv2.convexHull(np.argwhere(moving.any(0).T).astype(np.int32)), 1)
    _, surely_body = _uncovered(scene, samples, swept.astype(bool), odds=3)
    body = _still_body(scene, moving, surely_body)
    if body.mean() > MOST_STILL:
        cause = "the person stays in one place, and cannot be told from the scene"
        raise bad_data(cause, "give a picture of the empty scene as the background")
    behind, uncovered = _uncovered(scene, samples, body, odds=1)
    scene[uncovered] = behind[uncovered]
    return scene, body & ~uncovered


def _travels(moving: Masks) -> bool:
    """Whether what moves covers more than its own size, through the middle as two arms do not."""
    left, _, width, height = boxes(moving).T
    centre, area = left + width / 2, moving.sum((1, 2))
    way = np.ptp(centre)
    midway = (abs(centre - centre.min() - way / 2) < way / 4) & (width < way)
    crosses = (area[midway] > np.percentile(area, 75) / 2).any()
    size = np.percentile(np.minimum(2 * width, np.maximum(width, height)), 90)
    return bool(crosses and way > 1.2 * size)


def _uncovered(scene: Frame, samples: list[Frame], area: Masks, odds: int) -> tuple[Frame, Masks]:
    """The colours seen that best fit the surroundings of `area`, and where they beat the scene."""
    guess = cv2.inpaint(scene, _grown(area, 2).view(np.uint8), 3, cv2.INPAINT_TELEA)
    misses = np.stack([_difference(sample, guess) for sample in samples])
    best = np.take_along_axis(np.stack(samples), misses.argmin(0)[None, :, :, None], 0)[0]
    better = misses.min(0) < _difference(scene, guess) / odds
    return best, area & better & _changed(best, scene)


def _clear_ghosts(scene: Frame, sample: Frame) -> None:
    """Where a patch differs and its outline shows in the scene, the scene holds the person."""
    count, patches, stats, _ = cv2.connectedComponentsWithStats(
        _changed(sample, scene).view(np.uint8)
    )
    in_scene, in_sample = (
        _brightest(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _SQUARE))
        for image in (scene, sample)
    )
    for number in range(1, count):
        if stats[number, cv2.CC_STAT_AREA] > LEAST_AREA * patches.size:
            patch = patches == number
            outline = patch & _grown(~patch, 1)
            if in_scene[outline].sum() > 1.5 * in_sample[outline].sum():
                scene[_grown(patch, 1)] = sample[_grown(patch, 1)]


def _still_body(scene: Frame, moving: Masks, surely_body: Masks) -> Masks:
    """What the median keeps of a person who stays in place: cut out by colour, around the limbs."""
    x, y, w, h = boxes(np.array([moving.any(0)]))[0]
    reach, marks = max(w, h, 8), np.full(scene.shape[:2], cv2.GC_BGD, np.uint8)
    # The body may stand beside one arm, but at least half of the room on each side is scene.
    left, right = (min(reach, room) // 2 for room in (x, scene.shape[1] - x - w))
    marks[y - min(reach, 3 * y // 4) : y + h + 3 * reach, x - left : x + w + right] = cv2.GC_PR_FGD
    marks[(moving.mean(0) > 0) & (moving.mean(0) < 0.2)] = cv2.GC_PR_BGD  # a limb passed in front
    marks[cv2.medianBlur(surely_body.view(np.uint8), 3) > 0] = cv2.GC_FGD
    marks[:, [0, 1, -2, -1]] = cv2.GC_BGD
    cv2.setRNGSeed(0)
    outside, inside = np.zeros((2, 1, 65))  # room for GrabCut's colour models
    cv2.grabCut(scene, marks, (0, 0, 0, 0), outside, inside, 5, cv2.GC_INIT_WITH_MASK)
    cut = np.isin(marks, [cv2.GC_FGD, cv2.GC_PR_FGD])
    pieces, count = ndimage.label(_grown(cut, 1))
    touched = sum(
        np.bincount(pieces[_grown(limbs, 1)], minlength=count + 1) > 0 for limbs in moving
    )
    return np.asarray(cut & np.asarray(touched > 0.7 * len(moving))[pieces])


def _changed(picture: Frame, scene: Frame) -> Masks:
    difference = cv2.medianBlur(_difference(_exposed_like(picture, scene), scene), 3)
    return np.asarray(
        difference > max(LEAST_CONTRAST, NOISE_MARGIN * np.median(difference[::4, ::4]))
    )


def _person(changed: Masks) -> Masks:
    """The large patches, and those near them, without specks and pinholes."""
    closed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, _SQUARE).astype(bool)
    groups, _ = ndimage.label(_grown(closed, len(closed) // 40))
    areas = np.bincount(groups[closed], minlength=1)
    large = areas > max(areas.max() / 4, LEAST_AREA * closed.size)
    return np.asarray(closed & large[groups])


def _exposed_like(picture: Frame, scene: Frame) -> Frame:
    """Undoes a change of light or of the camera's exposure."""
    gain = np.median((scene[::6, ::6] + 1.0) / (picture[::6, ::6] + 1.0), axis=(0, 1))
    return cv2.transform(picture, np.diag(gain))


def _median(pictures: list[Frame]) -> Frame:
    return np.array(np.sort(pictures, axis=0, kind="stable")[len(pictures) // 2])


def _difference(a: Frame, b: Frame) -> NDArray[Any]:
    return _brightest(cv2.absdiff(a, b))


def _brightest(image: Frame) -> NDArray[Any]:
    return np.asarray(np.maximum.reduce(cv2.split(image)))


def _grown(mask: Masks, pixels: int) -> Masks:
    return cv2.dilate(mask.view(np.uint8), _SQUARE, iterations=pixels).astype(bool)
