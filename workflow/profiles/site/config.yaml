# A Slurm profile to make your own: copy this folder, fill it in, and pass it to --profile.
__use_yte__: true # what starts with ? is Python
__definitions__:
  - from fuzzyrules.pipeline import slurm
jobs: 50 # jobs in the queue at once; keep within your site's limit
local-cores: 2 # for the downloads, which run on the submitting host
latency-wait: 60 # seconds for a node's output to appear on the shared file system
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

# Account and partition. Leave memory and time out: each rule works out its own.
# default-resources:
#   slurm_account: my-project
#   slurm_partition: short

# Another partition for one rule, such as one that does the fitting.
# set-resources:
#   fit_learners:
#     slurm_partition: long

# Environment modules. Jobs inherit the shell that starts the run, so `module load` there is
# usually enough. If the nodes must load them themselves, this runs at the start of every job.
# precommand: module load python/3.11
