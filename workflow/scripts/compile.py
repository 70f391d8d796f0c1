"""The rule compile."""

from fuzzyrules.pipeline.jobs import leave_note, running
from fuzzyrules.pipeline.kernels import compile_kernels

with running(globals()["snakemake"]) as job:
    params = job.params
    compile_kernels(params.learners)
    if params.cached:
        params.cached.touch()
    leave_note(job)
