"""The judge for callers in Python. The public names are those of `harness` itself."""
