"""How the Slurm profiles follow jobs, by what the cluster says of itself."""

import subprocess

import pytest
from snakemake.profiles import ProfileConfigFileParser

from tests.support import ROOT


@pytest.mark.parametrize("profile", ["slurm", "site"])
@pytest.mark.parametrize(
    ("min_job_age", "accounts", "executor", "command"),
    [
        (300, "none", "slurm", "squeue"),
        (60, "slurmdbd", "slurm", "sacct"),
        (150, "slurmdbd", "slurm", "sacct"),
        (60, "none", "cluster-generic", None),
    ],
)
def test_no_job_can_be_forgotten_unseen(
    monkeypatch, profile, min_job_age, accounts, executor, command
):
    said = (
        f"AccountingStorageType = accounting_storage/{accounts}\nMinJobAge  = {min_job_age} sec\n"
    )
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: said)
    with (ROOT / "workflow/profiles" / profile / "config.yaml").open() as file:
        settings = ProfileConfigFileParser().parse(file)
    assert (settings["executor"], settings.get("slurm-status-command")) == (executor, command)
    assert ("cluster-generic-status-cmd" in settings) == (command is None)
    assert settings["retries"] == "2"
