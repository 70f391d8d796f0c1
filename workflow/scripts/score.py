"""The rule score."""

from pathlib import Path

from fuzzyrules.pipeline.jobs import logged
from fuzzyrules.pipeline.score import score

snakemake = globals()["snakemake"]
params = snakemake.params
with logged(snakemake.log[0]):
    params.metric_code.make_importable()
    rest = Path(snakemake.output.rest)
    score(params.outdir, params.datasets, params.learners, params.recorded, params.metrics, rest)
