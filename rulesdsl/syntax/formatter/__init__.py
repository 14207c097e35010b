"""The formatter. It changes the space between tokens and nothing else."""
