# Every learner of the default run on the suite keel, in the folds of the recorded scores:
#   snakemake --cores 12 --configfile experiments/wide.yaml

datasets: [keel]
outdir: results-wide
protocol: kfold
folds: 5
seeds: 1
clustering: []
metrics: [roc_auc, log_loss]
