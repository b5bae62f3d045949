"""Position encodings: one file each, found by looking."""
