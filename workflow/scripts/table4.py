"""The rule table4."""

from fuzzyrules.pipeline.jobs import logged
from fuzzyrules.report.paper import write_table4
from fuzzyrules.results.folder import Results

snakemake = globals()["snakemake"]
with logged(snakemake.log[0]):
    write_table4(Results.load(snakemake.params.outdir))
