"""Timing in rounds, for any task."""
