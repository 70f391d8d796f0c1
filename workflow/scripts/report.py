"""The rule report."""

from fuzzyrules.pipeline.jobs import logged
from fuzzyrules.report.write import write_all

snakemake = globals()["snakemake"]
with logged(snakemake.log[0]):
    write_all(snakemake.params.outdir, skip=snakemake.input.paper)
