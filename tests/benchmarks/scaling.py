"""Time and peak memory of every learner on tables whose classes overlap.

Each fit has a process of its own. A model's digest tells whether two versions learn the same rules.
"""

import argparse
import hashlib
import json
import resource
import signal
import subprocess
import sys
import time

from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

import fuzzyrules
from tests.benchmarks.common import print_header, print_row

ROWS = (5_000, 50_000)
THREADED = ("gmm-de", "compact")


def table(rows):
    """Twenty features, ten of them informative; three classes of three clusters; 5% relabelled."""
    settings = {"n_informative": 10, "n_classes": 3, "n_clusters_per_class": 3, "flip_y": 0.05}
    return make_classification(rows, 20, random_state=0, **settings)


def fit_here(name, rows, threads, cpu_limit, parameters):
    X, y = table(rows)
    fuzzyrules.make_learner(name, random_state=0).fit(X[:60, :6], y[:60])  # loads the kernels
    # The operating system's timer stops compiled code too.
    signal.setitimer(signal.ITIMER_PROF, cpu_limit)
    with threadpool_limits(threads):
        cpu, wall = time.process_time(), time.perf_counter()
        base = fuzzyrules.make_learner(name, random_state=0, **parameters).fit(X, y).rule_base_
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    signal.setitimer(signal.ITIMER_PROF, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    rules = [(rule.conditions, rule.consequent, rule.weight) for rule in base.rules]
    digest = hashlib.sha256(repr(rules).encode()).hexdigest()[:8]
    return {"cpu": cpu, "wall": wall, "mb": megabytes, "rules": base.n_rules, "digest": digest}


def fit_apart(name, rows, cpu_limit, threads=1, **parameters):
    """A fit's figures, or a line that says why there are none."""
    job = json.dumps([name, rows, threads, cpu_limit, parameters])
    command = [sys.executable, "-m", "tests.benchmarks.scaling", "--job", job]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == -signal.SIGPROF:
        return f"over {cpu_limit} s"
    return done.stderr.splitlines()[-1] if done.returncode else json.loads(done.stdout)


def growth(names, cpu_limit):
    print_header("learner", *(f"{rows:,} rows" for rows in ROWS))
    summary = "{cpu:.1f} s, {mb:.0f} MB, {rules:,} rules ({digest})"
    for name in names:
        fits = (fit_apart(name, rows, cpu_limit) for rows in ROWS)
        print_row(name, *(fit if isinstance(fit, str) else summary.format(**fit) for fit in fits))


def choice(names, cpu_limit):
    """What choosing N adds to one fit at the N that is chosen."""
    print_header("learner", "N", '"auto"', "that N", "ratio", "same model")
    for name in (name for name in names if name == "gmm-de"):
        auto = fit_apart(name, ROWS[-1], cpu_limit)
        fixed = fit_apart(name, ROWS[-1], cpu_limit, n_clusters=auto["rules"])
        print_row(name, str(auto["rules"]), *compared(auto, fixed, "cpu"))


def threads(names, cpu_limit):
    print_header("learner", "1 thread", "2 threads", "speed-up", "same model")
    for name in (name for name in names if name in THREADED):
        one, two = (fit_apart(name, ROWS[-1], cpu_limit, count) for count in (1, 2))
        print_row(name, *compared(one, two, "wall"))


def compared(first, second, clock):
    same = "yes" if first["digest"] == second["digest"] else "no"
    ratio = first[clock] / second[clock]
    return f"{first[clock]:.1f} s", f"{second[clock]:.1f} s", f"{ratio:.2f}×", same


def main():
    parts = {part.__name__: part for part in (growth, choice, threads)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learners", nargs="*", default=fuzzyrules.learner_names())
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--limit", type=int, default=300, help="CPU seconds for each fit")
    parser.add_argument("--job", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job:
        print(json.dumps(fit_here(*json.loads(arguments.job))))
        return
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.learners, arguments.limit)
        print()


if __name__ == "__main__":
    main()
