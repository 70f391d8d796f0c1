"""The rule table_or_figure."""

from fuzzyrules.pipeline.jobs import running
from fuzzyrules.pipeline.outdir import note_named
from fuzzyrules.report.write import write_named

with running(globals()["snakemake"]) as job:
    note_named(job.params.outdir, write_named(job.params.outdir, job.wildcards.name))
