"""The rule table3."""

from fuzzyrules.pipeline.gather import grid_results
from fuzzyrules.pipeline.jobs import running
from fuzzyrules.pipeline.outdir import note_named
from fuzzyrules.report.paper import write_table3

with running(globals()["snakemake"]) as job:
    params = job.params
    results = grid_results(params.outdir, params.config, params.datasets, params.grid)
    note_named(params.outdir, write_table3(results))
