"""The rule accuracy_vs_n."""

from fuzzyrules.pipeline.gather import grid_results
from fuzzyrules.pipeline.jobs import logged
from fuzzyrules.report.paper import write_accuracy_vs_n

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    results = grid_results(params.outdir, params.config, params.datasets, params.grid)
    write_accuracy_vs_n(results, snakemake.wildcards.dataset)
