"""The rules fit_grid and fit_learners."""

from fuzzyrules.pipeline.fit_job import make_fits
from fuzzyrules.pipeline.jobs import finish, logged

if __name__ == "__main__":  # on macOS and Windows the worker imports this file again
    snakemake = globals()["snakemake"]
    params = snakemake.params
    with logged(snakemake.log[0]):
        lacked_memory = make_fits(params.fits, params.work, snakemake.resources.attempt)
        finish(snakemake.output[0], params.work, unfinished=lacked_memory)
