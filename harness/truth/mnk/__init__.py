"""Ground truth for m,n,k games."""
