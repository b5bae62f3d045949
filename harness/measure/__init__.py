"""Workloads, rounds and statistics."""
