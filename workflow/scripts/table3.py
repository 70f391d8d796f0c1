"""The rule table3."""

from fuzzyrules.pipeline.gather import grid_results
from fuzzyrules.pipeline.jobs import running
from fuzzyrules.report.paper import write_table3

with running(globals()["snakemake"]) as job:
    params = job.params
    write_table3(grid_results(params.outdir, params.config, params.datasets, params.grid))
