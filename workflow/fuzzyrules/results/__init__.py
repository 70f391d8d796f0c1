"""What a run's folder holds, and the numbers that are derived from it."""
