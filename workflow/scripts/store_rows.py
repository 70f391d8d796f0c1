"""The rules fetch and read."""

from fuzzyrules.pipeline.jobs import finish, logged
from fuzzyrules.pipeline.prepare import store_rows

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    for data in params.datasets:
        store_rows(data)
    missing = not all(data.is_stored() for data in params.datasets)
    finish(snakemake.output[0], params.work, unfinished=missing)
