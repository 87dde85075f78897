"""Synthetic stick figures, and videos of them."""

import cv2
import numpy as np

SIZE = (96, 160)
MOVES = ("wave", "jack", "squat", "walk")


def perform(move, seed=0, frames=48, period=16, leftwards=False, fault=None):
    """Masks of a person whose build and place come from `seed`. `fault` maps frames to a kick."""
    random = np.random.default_rng(seed)
    tall, x, thick = random.uniform(48, 60), random.uniform(60, 100), random.integers(4, 6)
    masks = np.zeros((frames, *SIZE), np.uint8)
    for n, mask in enumerate(masks):
        swing, done = (1 - np.cos(2 * np.pi * n / period)) / 2, n / (frames - 1)
        early, late = (np.sin(np.pi * np.clip(2 * done - half, 0, 1)) for half in (0, 1))
        left, right, legs, crouch = {
            "wave": (0.2, 0.2 + 1.3 * swing, 0.1, 0),
            "jack": (0.2 + 1.3 * swing, 0.2 + 1.3 * swing, 0.1 + 0.4 * swing, 0),
            "squat": (0.2, 0.2, 0.1, 0.3 * np.sin(np.pi * done)),
            "walk": (0.1, 0.1, 0.5 * swing, 0),
            "left then right": (0.2 + 2 * early, 0.2 + 2 * late, 0.1, 0),
            "right then left": (0.2 + 2 * late, 0.2 + 2 * early, 0.1, 0),
        }[move]
        hip = np.array([25 + 110 * done if move == "walk" else x, 88 - tall * (0.45 - crouch)])
        neck = hip - [0, 0.4 * tall]
        kick = 1.2 * (n in (fault or ()))
        leg = 0.45 - crouch
        limbs = [
            (neck, -left, 0.35),
            (neck, right, 0.35),
            (hip, -legs, leg),
            (hip, legs + kick, leg),
        ]
        for joint, angle, length in limbs:
            end = joint + tall * length * np.array([np.sin(angle), np.cos(angle)])
            cv2.line(mask, joint.astype(int), end.astype(int), 1, int(thick))
        cv2.line(mask, hip.astype(int), neck.astype(int), 1, int(2 * thick))
        cv2.circle(mask, (neck - [0, 0.12 * tall]).astype(int), int(0.08 * tall), 1, -1)
    return masks[:, :, :: -1 if leftwards else 1].astype(bool)


def troupe(moves=MOVES, people=range(4)):
    takes = [
        perform(move, seed, 44 + 2 * (seed % 5), 14 + seed % 5) for move in moves for seed in people
    ]
    return takes, [move for move in moves for _ in people]


def film(masks, dimming=0.0):
    """Colour frames of the masks before a mottled wall, with sensor noise."""
    random = np.random.default_rng(0)
    wall = cv2.resize(random.uniform(140, 200, (12, 20, 3)), SIZE[::-1])
    clothes = np.where(np.arange(SIZE[0])[:, None, None] < 62, [40, 40, 150], [80, 50, 30])
    light = 1 - dimming * np.linspace(0, 1, len(masks))[:, None, None, None]
    frames = np.where(masks[..., None], clothes, wall) * light
    return (frames + random.integers(-4, 5, frames.shape)).clip(0, 255).astype(np.uint8)
