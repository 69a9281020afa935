"""Trains the guard's classifier, and writes its two files into the source tree."""

from multiprocessing import Pool

import numpy as np

from daimon.policy.classifier import LAYERS, VECTORS
from training import catalogues, lessons, network

MEMBERS = 4
CORPUS_PARTS = ("tuning", "catalogues", "development")


def write(members):
    vectors = np.stack([vectors for vectors, _ in members], axis=1)
    scale = np.abs(vectors).max(0) / 127
    np.round(vectors / scale).astype(np.int8).tofile(VECTORS)
    layers = {name: np.stack([layers[name] for _, layers in members]) for name in members[0][1]}
    np.savez(LAYERS, scale=scale, **layers)


if __name__ == "__main__":
    course = network.Course(lessons.gather(catalogues.packages(), CORPUS_PARTS))
    with Pool() as pool:
        write(pool.starmap(network.train, [(course, seed) for seed in range(MEMBERS)]))
