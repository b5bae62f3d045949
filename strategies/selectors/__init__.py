"""Move selectors: one file each, found by looking."""
