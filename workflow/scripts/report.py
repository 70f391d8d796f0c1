"""The rule report."""

from fuzzyrules.pipeline.jobs import running
from fuzzyrules.pipeline.outdir import remove_outdated
from fuzzyrules.report.write import write_all

with running(globals()["snakemake"]) as job:
    write_all(job.params.outdir, skip=job.input.paper)
    remove_outdated(job.params.outdir)
