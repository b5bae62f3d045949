"""Teaching a network to check for wins."""
