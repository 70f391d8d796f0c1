"""The time and memory that users' tables take to read, beside pandas told the format in advance."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from fuzzyrules.data.tables import read_table
from tests.benchmarks.common import cpu_seconds

CASES = (
    ("clean numbers", 100_000, 50, {}),
    ("text and missing values", 100_000, 50, {}),
    ("the same, with decimal commas", 100_000, 50, {"sep": ";", "decimal": ","}),
    ("clean numbers", 100, 20_000, {}),
)
# Linux's own record of the peak; getrusage would count the parent's as well.
PEAK = """
import re, sys
from fuzzyrules.data.tables import read_table
peak = lambda: int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
before = peak()
read_table(sys.argv[1])
print(1024 * (peak() - before))
"""


def table(rows, columns, is_clean):
    """Numbers and a label; unless clean, with missing values and one column of text in ten."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 20, (rows, columns)).round(4)).add_prefix("x")
    if not is_clean:
        frame = frame.mask(rng.random(frame.shape) < 0.02)
        for name in frame.columns[::10]:
            frame[name] = rng.choice(["red", "green", "blue"], rows)
    return frame.assign(label=rng.choice(["ill", "well"], rows))


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        print("| rows × columns | holding | read_table (s) | pandas.read_csv (s) | ratio |")
        print("|---|---|---|---|---|")
        for name, rows, columns, dialect in CASES:
            table(rows, columns, name == "clean numbers").to_csv(path, index=False, **dialect)
            readers = read_table, partial(pd.read_csv, **dialect)
            ours, plain = np.min([[cpu_seconds(f, path) for f in readers] for _ in range(3)], 0)
            size = f"{rows:,} × {columns:,}"
            print(f"| {size} | {name} | {ours:.2f} | {plain:.2f} | {ours / plain:.1f} |")
        print("\n| rows × columns | peak memory (MB) | bytes a cell |\n|---|---|---|")
        header, body = table(100_000, 50, True).to_csv(index=False).split("\n", 1)
        for times in (1, 10):
            path.write_text(f"{header}\n{body * times}")
            peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
            print(f"| {100_000 * times:,} × 50 | {peak / 1e6:.0f} | {peak / times / 5.1e6:.0f} |")


if __name__ == "__main__":
    main()
