"""The cluster profiles against a real scheduler: `make test-slurm`."""

import os
import subprocess
import sys
import time

import pandas as pd
import pytest

from tests.cluster.one_node import PROGRAMS, ask, program, running_slurm
from tests.support import ROOT

pytestmark = pytest.mark.slurm

PROFILES = ROOT / "workflow/profiles"
CONFIG = """\
datasets: [wine]
seeds: 2
clustering: [km, gmm]
n_clusters: {min: 2, max: 4}
learners: [furia, {name: needy, import: needy.Needy, mem_mb: 700}]
"""
# The private Slurm enforces no limit, so this does what the kernel would.
NEEDY = """\
import os, signal
from sklearn.naive_bayes import GaussianNB
from fuzzyrules.memory import free_memory

class Needy(GaussianNB):
    def fit(self, X, y):
        if free_memory() < 700e6:
            open("starved", "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().fit(X, y)
"""


@pytest.fixture(autouse=True, scope="module")
def _slurm_is_installed():
    if missing := [name for name in PROGRAMS if not program(name)]:
        pytest.fail(f"No {missing[0]}: apt-get install slurmctld slurmd slurm-client munge")


def run(folder, environment, *options):
    (folder / "small.yaml").write_text(CONFIG)
    (folder / "needy.py").write_text(NEEDY)
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += [*options, "--configfile", "small.yaml"]
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=900)
    assert pd.read_csv(folder / "results/failures.csv").empty
    comparison = pd.read_csv(folder / "results/comparison.csv").drop(columns="fit_seconds")
    return (folder / "results/grid.csv").read_bytes(), comparison.to_csv()


@pytest.fixture(scope="module")
def local_results(tmp_path_factory):
    return run(tmp_path_factory.mktemp("local"), os.environ, "--cores", "2", "results/run.json")


@pytest.mark.parametrize(
    ("profile", "min_job_age", "target"),
    [
        ("slurm", 300, "all"),
        ("slurm", 60, "results/run.json"),
        ("generic", 2, "results/run.json"),
        ("site", 300, "results/run.json"),
    ],
)
def test_a_profile_gives_the_local_results_with_more_memory_where_needed(
    profile, min_job_age, target, local_results, tmp_path
):
    with running_slurm(min_job_age) as cluster:
        assert run(tmp_path, cluster, target, "--profile", PROFILES / profile) == local_results
    assert (tmp_path / "starved").exists()


def test_the_status_script_knows_a_job_that_runs_was_killed_or_is_forgotten():
    with running_slurm() as cluster:

        def status(job):
            return ask(cluster, PROFILES / "generic/slurm-status.sh", job)

        (job,) = ask(cluster, "sbatch", "--parsable", "--output=/dev/null", "--wrap=sleep 600")
        assert status(job) == ["running"]
        ask(cluster, "scancel", job)
        while ask(cluster, "squeue", "-h"):
            time.sleep(0.2)
        assert (status(job), status("999")) == (["failed"], ["success"])
