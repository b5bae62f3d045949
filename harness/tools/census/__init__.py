"""Counting a game's games, positions and classes, and numbering its boards."""
