# Any scheduler with a submit command: pip install -c constraints.txt -e ".[cluster]"
# Copy this folder and keep only your scheduler's lines. `runtime` is in minutes.
executor: cluster-generic
jobs: 50
local-cores: 2
latency-wait: 60
retries: 2 # each retry asks for more memory and time
keep-going: true
rerun-incomplete: true

# Slurm
cluster-generic-submit-cmd: sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime} --output=.snakemake/log/job-%j.out
cluster-generic-cancel-cmd: scancel
cluster-generic-status-cmd: slurm-status.sh

# PBS
# cluster-generic-submit-cmd: qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60)) -j oe -o .snakemake/log/
# cluster-generic-cancel-cmd: qdel

# SGE, where memory is per slot and the parallel environment may not be called smp
# cluster-generic-submit-cmd: qsub -terse -V -cwd -pe smp {threads} -l h_vmem=$(({resources.mem_mb} / {threads}))M -l h_rt=$(({resources.runtime} * 60)) -j y -o .snakemake/log/
# cluster-generic-cancel-cmd: qdel

# Without a status command, a job that the scheduler kills is never noticed. Write one like
# slurm-status.sh, which takes a job id and prints running, success or failed.
