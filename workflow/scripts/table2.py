"""The rule table2."""

from fuzzyrules.pipeline.gather import grid_results
from fuzzyrules.pipeline.jobs import running
from fuzzyrules.report.paper import write_table2

with running(globals()["snakemake"]) as job:
    write_table2(grid_results(job.params.outdir, job.params.config, job.params.datasets))
