import numpy as np


def grid(count, each, d=2, apart=7.0, draw=None, seed=0):
    """Synthetic clusters of random shapes on a square grid, and their labels."""
    random, side = np.random.default_rng(seed), int(np.ceil(count**0.5))
    parts = []
    for k in range(count):
        turn = np.linalg.qr(random.normal(size=(d, d)))[0]
        unit = draw(random, (each, d)) if draw else random.normal(size=(each, d))
        centre = np.pad(apart * np.array(divmod(k, side)), (0, d - 2))
        parts.append(unit * random.uniform(0.6, 1.2, d) @ turn + centre)
    return np.concatenate(parts), np.repeat(np.arange(count), each)


def write_csv(path, points, header="x,y"):
    np.savetxt(path, points, "%.6f", ",", header=header, comments="")
    return path
