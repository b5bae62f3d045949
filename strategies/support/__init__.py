"""What the built-in strategies share."""
