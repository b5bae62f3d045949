"""Finding strategies, and wrapping foreign files in their interface."""
