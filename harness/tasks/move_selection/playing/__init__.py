"""Who plays best? Games between selectors, which `tournament` and `compare` both rate them by."""
