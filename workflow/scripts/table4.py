"""The rule table4."""

from fuzzyrules.pipeline.jobs import running
from fuzzyrules.pipeline.outdir import note_named
from fuzzyrules.report.paper import write_table4
from fuzzyrules.results.folder import Results

with running(globals()["snakemake"]) as job:
    note_named(job.params.outdir, write_table4(Results.load(job.params.outdir)))
