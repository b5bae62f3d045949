"""Finding the contestants of a run."""
