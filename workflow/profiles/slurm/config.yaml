# Slurm, through Snakemake's executor plugin: pip install -c constraints.txt -e ".[slurm]"
# For an account, a partition or environment modules, start from ../site/config.yaml.
__use_yte__: true # what starts with ? is Python
__definitions__:
  - from fuzzyrules.pipeline import slurm
jobs: 50
local-cores: 2
latency-wait: 60
retries: 2 # each retry asks for more memory and time
keep-going: true
rerun-incomplete: true

?if slurm.status_command():
  executor: slurm
  slurm-status-command: ?slurm.status_command()
  slurm-init-seconds-before-status-checks: 10
?else: # a cluster that soon forgets its jobs and keeps no accounts, where the plugin would hang
  executor: cluster-generic
  cluster-generic-submit-cmd: sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime} --output=.snakemake/log/job-%j.out
  cluster-generic-cancel-cmd: scancel
  cluster-generic-status-cmd: ?slurm.status_script()
