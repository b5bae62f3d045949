"""Win checks: one file each, found by looking."""
