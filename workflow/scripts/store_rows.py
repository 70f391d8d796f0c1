"""The rules fetch and read."""

from fuzzyrules.pipeline.jobs import leave_note, running
from fuzzyrules.pipeline.prepare import store_rows

with running(globals()["snakemake"]) as job:
    for data in job.params.datasets:
        store_rows(data)
    missing = not all(data.is_stored() for data in job.params.datasets)
    leave_note(job, unfinished=missing)
