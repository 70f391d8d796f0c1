"""The rule gather."""

from pathlib import Path

from fuzzyrules.pipeline.gather import gather
from fuzzyrules.pipeline.jobs import logged

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    scores, grid_failures = Path(snakemake.input.scores), Path(snakemake.input.grid_failures)
    gather(params.outdir, params.run, params.inputs, scores, grid_failures)
