"""The rule table_or_figure."""

from fuzzyrules.pipeline.jobs import running
from fuzzyrules.report.write import write_named

with running(globals()["snakemake"]) as job:
    write_named(job.params.outdir, job.wildcards.name)
