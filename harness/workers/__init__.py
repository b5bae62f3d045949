"""Running strategies in other processes, under limits."""
