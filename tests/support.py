"""Data and settings that many tests share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fuzzyrules import make_learner
from fuzzyrules.data.builtin import fetch

ROOT = Path(__file__).parent.parent
PACKAGED_SETS = ("iris", "wine", "breast_cancer_wisconsin", "pima")
PAPER_SETS = (*PACKAGED_SETS, "cryotherapy")

# Short searches, for tests that ask whether a learner works rather than how well.
_QUICK_TWO_STAGE = {"population": 20, "generations": 40}
QUICK = {f"{method}-de": _QUICK_TWO_STAGE for method in ("km", "bkm", "gmm", "agg", "fcm")} | {
    "farc-hd": {"evaluations": 1500},
    "adaboost": {"islands": 3, "steps": 100},
    "fh-gbml": {"population": 30, "generations": 30},
}


def quick_learner(name, **parameters):
    return make_learner(name, **{"random_state": 0, **QUICK.get(name, {}), **parameters})


def shared_file(relative):
    """A file of the outside test data, which is not distributed; skips the test without it."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"the outside test file {relative} is not beside the checkout")
    return path


def paper_set(name):
    """One of the paper's five sets, in its publisher's row order. Packages hold four of them."""
    if name in PACKAGED_SETS:
        fetched = fetch(name, offline=True)
        return fetched.X, fetched.y
    table = pd.read_csv(shared_file(f"data/{name}.csv"))
    return table.drop(columns="class"), table["class"]


def mixed_table(rows=150, seed=0):
    """Three classes, told apart by a number and a category, with noise, a constant and blanks."""
    rng = np.random.default_rng(seed)
    kind = np.arange(rows) % 3
    X = pd.DataFrame(
        {
            "weight (g)": np.array([20.0, 150.0, 150.0])[kind] + rng.normal(0, 12, rows),
            "colour": np.array(["red", "red", "yellow"], dtype=object)[kind],
            "noise": rng.normal(size=rows),
            "year": 2020,
        }
    )
    for column in ("weight (g)", "colour", "noise"):
        X.loc[rng.random(rows) < 0.04, column] = np.nan
    return X, pd.Series(np.array(["cherry", "apple", "lemon"])[kind], name="fruit")
