"""A private one-node Slurm, bound to loopback, from the programs that Debian packages."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

SEARCH_PATH = os.environ["PATH"] + os.pathsep + "/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "srun")

SLURM_CONF = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MinJobAge={min_job_age}
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=debug Nodes=localhost Default=YES State=UP
"""


def program(name):
    return shutil.which(name, path=SEARCH_PATH)


@contextmanager
def running_slurm(min_job_age=300):
    """Yield the environment in which Slurm's commands talk to the private cluster."""
    with ExitStack() as stack:
        # Short, because the path of a Unix socket is limited to about 100 characters.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        environment = _configure(folder, min_job_age)

        def start(name, *arguments):
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            command = [program(name), *arguments]
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.callback(daemon.wait, timeout=30)
            stack.callback(daemon.terminate)

        files = {"socket": "sock", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        paths = (f"--{option}={folder}/munge.{suffix}" for option, suffix in files.items())
        start("munged", "--foreground", "--force", *paths)
        _wait_until((folder / "munge.sock").exists, folder)
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "localhost")
        _wait_until(lambda: ask(environment, "sinfo", "-h", "-o", "%t") == ["idle"], folder)
        try:
            yield environment
        finally:
            ask(environment, "scancel", "--partition=debug")
            _wait_until(lambda: not ask(environment, "squeue", "-h"), folder)


def ask(environment, *command):
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.split()


def _configure(folder, min_job_age):
    for name in ("state", "spool", "bin"):
        (folder / name).mkdir()
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        ports = {"controller_port": a.getsockname()[1], "node_port": b.getsockname()[1]}
    conf = folder / "slurm.conf"
    settings = ports | {"user": getpass.getuser(), "folder": folder, "min_job_age": min_job_age}
    conf.write_text(SLURM_CONF.format(**settings))
    # Snakemake's plugin drops SLURM_CONF before its inner srun, which would then search DNS.
    wrapper = folder / "bin" / "srun"
    wrapper.write_text(
        f'#!/bin/sh\nSLURM_CONF={shlex.quote(str(conf))} exec {shlex.quote(program("srun"))} "$@"\n'
    )
    wrapper.chmod(0o755)
    path = f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"SLURM_CONF": str(conf), "PATH": path}


def _wait_until(ready, folder):
    for _ in range(240):
        if ready():
            return
        time.sleep(0.25)
    logs = "\n".join(log.read_text() for log in folder.glob("*.log"))
    raise TimeoutError(f"The test cluster did not answer within a minute.\n{logs}")
