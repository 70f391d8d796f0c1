"""The rule gather_grid."""

from pathlib import Path

from fuzzyrules.pipeline.gather import gather_grid
from fuzzyrules.pipeline.jobs import logged

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    gather_grid(params.outdir, params.grid, Path(snakemake.output.failures))
