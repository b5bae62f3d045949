"""Ground truth. It takes the dimensions of a game from `strategies`, and nothing else."""
