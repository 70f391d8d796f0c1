# Loaded by every run. These keys override --profile, so cores and resources do not belong here.
rerun-triggers: mtime # settings and code are in the hashes that name the fits and the plan
rerun-incomplete: true # after a kill, redo the jobs that were cut short
nolock: true # the run locks its outdir instead, and that lock dies with it
scheduler: greedy # the default solver starts a program for each decision, and jobs here are short
quiet: [reason, host] # show progress; `--quiet host` shows each job and its reason instead
# All but Snakemake's cache of scripts, which would need a home folder that can be written.
shared-fs-usage:
  - input-output
  - persistence
  - software-deployment
  - software-deployment-cache
  - sources
  - storage-local-copies
