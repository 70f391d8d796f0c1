"""One small table, for tests to save in many ways."""

import numpy as np
import pandas as pd

from fuzzyrules.data.new_rows import read_like
from fuzzyrules.model import Feature

_rng = np.random.default_rng(0)
ROWS = 24
X = pd.DataFrame(
    {
        "größe": _rng.normal(5, 2, ROWS).round(2),
        "body mass": _rng.integers(900, 5000, ROWS).astype(float),
        "colour": pd.Categorical(["dark red", "blue", "green"] * (ROWS // 3)),
    }
)
X.loc[3, "größe"] = X.loc[7, "colour"] = np.nan
Y = pd.Series(["ill"] * (ROWS // 2) + ["well"] * (ROWS // 2), name="class")
FRAME = pd.concat([X, Y], axis=1)
CSV = FRAME.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)


def assert_is_sample(features, labels):
    pd.testing.assert_frame_equal(features, X, check_exact=True)
    pd.testing.assert_series_equal(labels, Y)


def read_for(path, categories, **settings):
    """A file read for a model whose features have these categories, or None for numbers."""
    features = [
        Feature(name, 0, len(each) - 1, 0, each) if each else Feature(name, 0, 1, 0)
        for name, each in categories.items()
    ]
    return read_like(path, features, **settings)


def with_column(cells, name="x"):
    """The sample as CSV with one more column first, whose cells repeat to fill it."""
    return pd.concat([pd.Series(np.resize(cells, ROWS), name=name), FRAME], axis=1).to_csv(
        index=False
    )
