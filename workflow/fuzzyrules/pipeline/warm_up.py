"""A tiny fit that compiles a family's kernels, before its jobs would all do so side by side."""

from pkgutil import resolve_name

import numpy as np


def compile_kernels(learners: list[str]) -> None:
    y = np.arange(45) % 3
    X = y[:, None] + np.random.default_rng(0).normal(0, 0.5, (len(y), 2))
    for path in learners:
        resolve_name(path)(random_state=0).fit(X, y).predict(X)
