#!/bin/sh
# Prints running, success or failed for a Slurm job id.
case $(squeue --noheader --states=all --format=%T --jobs="${1%%;*}" 2>&1) in
  # Slurm soon forgets a job that has ended. Snakemake then goes by whether its outputs exist.
  COMPLETED | "" | *"Invalid job id"*) echo success ;;
  BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT)
    echo failed ;;
  *) echo running ;; # or waiting, or the controller did not answer
esac
