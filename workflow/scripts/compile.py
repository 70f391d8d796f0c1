"""The rule compile."""

from fuzzyrules.pipeline.jobs import finish, logged
from fuzzyrules.pipeline.warm_up import compile_kernels

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    compile_kernels(params.learners)
    if params.cached:
        params.cached.touch()
    finish(snakemake.output[0], params.work)
