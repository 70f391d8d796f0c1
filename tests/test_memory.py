import pytest

from fuzzyrules import InputError, memory

GB = 10**9


@pytest.fixture(autouse=True)
def _large_machine(monkeypatch, tmp_path):
    """With 100 GB free, no limit, and a cgroup file system in `tmp_path`."""
    machine = memory.psutil.virtual_memory()._replace(available=100 * GB)
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: machine)
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(memory, "_cgroup_limits", memory._cgroup_limits.__wrapped__)
    for name in ("MEM_PER_NODE", "MEM_PER_CPU", "CPUS_ON_NODE"):
        monkeypatch.delenv(f"SLURM_{name}", raising=False)


def test_with_no_limit_the_machine_decides():
    assert memory.free_memory() == 100 * GB


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": 10 * GB}),
        ("0::/", {"memory.max": 10 * GB}),
        ("3:cpu:/x\n4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": 10 * GB}),
        ("4:memory:/docker/unseen", {"memory/memory.limit_in_bytes": 10 * GB}),
    ],
)
def test_a_control_group_limits_what_is_free(tmp_path, own, files):
    for name, content in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert 5 * GB < memory.free_memory() < 10 * GB
    with pytest.raises(InputError, match="can be spared"):
        memory.require_memory(6 * GB, "This", "")


@pytest.mark.parametrize(
    "asked", [{"MEM_PER_NODE": "9000"}, {"MEM_PER_CPU": "3000", "CPUS_ON_NODE": "3"}]
)
def test_what_a_slurm_job_asked_for_limits_what_is_free(monkeypatch, asked):
    for name, value in asked.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert 5 * GB < memory.free_memory() < 10 * GB
