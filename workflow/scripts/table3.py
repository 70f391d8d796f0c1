"""The rule table3."""

from fuzzyrules.pipeline.gather import grid_results
from fuzzyrules.pipeline.jobs import logged
from fuzzyrules.report.paper import write_table3

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    write_table3(grid_results(params.outdir, params.config, params.datasets, params.grid))
